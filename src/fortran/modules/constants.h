// gfortran's stored constants as Fortran text.
#pragma once

#include "fortran/modules/sexpr.h"

#include <optional>
#include <string>

namespace narabi::fortran::modules {

/// Text that Flang folds to exactly the value of a (CONSTANT ...) record, if there is such text.
std::optional<std::string> literalText(const Sexpr& constant);

} // namespace narabi::fortran::modules
