// The scans and scatters of HPF_LIBRARY, as the loops that a person would write. Any other call of them is
// served by runtime/library.
#pragma once

#include "fortran/storing.h"

namespace narabi::fortran {

/// The generic name of one of the library's specific procedures, such as "sum_prefix". Empty for any other.
std::string libraryRoutineOf(const std::string& specific);

/// Whether that specific procedure asks how its first argument is mapped, and so must get it spread.
bool isMappingInquiry(const std::string& specific);

ir::Block lowerLibraryCall(const Storing& call);

} // namespace narabi::fortran
