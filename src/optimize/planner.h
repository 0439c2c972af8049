// Decides, from the outermost loops inwards, which statements of a program become kernels.
#pragma once

#include "ir/kernel.h"
#include "optimize/settings.h"

namespace narabi::optimize {

struct Plan {
  std::vector<ir::Outline> outlines;
  std::vector<ir::Decision> decisions; ///< One for each loop and array statement, in the source's order.
};

/// The names of generated routines start with `namePrefix`.
Plan plan(const ir::Program& program, const Settings& settings, const std::string& namePrefix);

} // namespace narabi::optimize
