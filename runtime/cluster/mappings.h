// The mapping that an array has at this moment.
#pragma once

#include "ownership.h"

namespace narabi::cluster {

/// Null if it has none. `present` is that by which it is spread, or null.
std::shared_ptr<const Ownership> mappingOf(const ArrayWords& array,
                                           const std::shared_ptr<const Ownership>& present);

/// Of the array that starts at `address`: what narabi_remap gave it, or else that by which it is spread. It
/// may be null.
std::shared_ptr<const Ownership> mappingAt(int64_t address);

} // namespace narabi::cluster
