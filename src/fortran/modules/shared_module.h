// The one module that declares every entity.
#pragma once

#include "fortran/modules/entities.h"

#include <string>

namespace narabi::fortran::modules {

/// Declares the entities named so far, and all that their declarations need.
std::string sharedModuleText(Entities& entities);

} // namespace narabi::fortran::modules
