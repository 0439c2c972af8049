// Keeps the back end from loop transformations that it gets wrong or that lose time.
#pragma once

#include "ir/stmt.h"

namespace narabi::optimize {

/// The loop whose body holds this statement is neither vectorised nor unrolled and jammed. The loops inside
/// it still are.
ir::Stmt fence();

/// Fences each loop that gfortran 12 might miscompile:
/// - It gives one mask to all the vectors of a group of conditional loads, such as `a(2*i)` and `a(2*i+1)`.
/// - When it unrolls and jams, it overlooks that a store such as `a(k(i+j))` may overwrite its own results.
ir::Block fenceRiskyLoops(const ir::Block& kernel);

} // namespace narabi::optimize
