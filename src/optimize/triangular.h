// A recurrence of unbounded order, such as `w(i) = w(i) + b(i,k)*w(i-k)` for all k < i, or a substitution by
// rows. For a block of rows, most terms need only rows from before the block. Those are summed first, with
// the rows as vector lanes, and each row then adds the few that are left.
#pragma once

#include "optimize/context.h"

#include <optional>

namespace narabi::optimize {

std::optional<ir::Block> blockRows(const ir::Stmt& outer, const ir::VarSet& liveAfter, Context& context);

} // namespace narabi::optimize
