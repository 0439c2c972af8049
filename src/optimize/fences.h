// Keeps the back end from loop transformations that it gets wrong or that lose time.
#pragma once

#include "ir/stmt.h"

namespace narabi::optimize {

/// The loop whose body holds this statement is neither vectorised nor unrolled and jammed. The loops inside
/// it still are.
ir::Stmt fence();

/// gfortran 12 gives one mask to all the vectors of a group of conditional loads, such as `a(2*i)` and
/// `a(2*i+1)`. This fences each loop in which it might form such a group.
ir::Block fenceMaskedGroups(const ir::Block& kernel);

} // namespace narabi::optimize
