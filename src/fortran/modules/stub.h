// The module or submodule that shows one gfortran module's names.
#pragma once

#include "fortran/modules/entities.h"

#include <string>

namespace narabi::fortran::modules {

/// The files of one module or submodule. Either may be missing.
struct StubSources {
  const GfortranModule* forUsers = nullptr;      ///< The .mod file: public names.
  const GfortranModule* forSubmodules = nullptr; ///< The .smod file: all names.
};

/// The specification part.
std::string stubDeclarations(const StubSources& sources, Entities& entities);

} // namespace narabi::fortran::modules
