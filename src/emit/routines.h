// Entries and kernels as free-form Fortran files.
#pragma once

#include "ir/kernel.h"

namespace narabi::emit {

/// `externalSuffix` is what the user's compilation appends to an entry's name.
std::string entriesFile(const std::vector<ir::Outline>& outlines, const std::string& externalSuffix,
                        bool kernelsHaveVersions);

/// `suffix` tells one version of the kernels from another. Where `exactProducts` is set, complex products
/// are written out in reals, because the back end fuses them even when told not to contract.
std::string kernelsFile(const std::vector<ir::Outline>& outlines, const std::string& suffix,
                        bool exactProducts);

} // namespace narabi::emit
