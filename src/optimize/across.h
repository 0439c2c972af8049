// Running the inner loops of several outer iterations side by side. Each keeps its own order, so what they
// store has the same bits.
#pragma once

#include "analysis/iteration.h"
#include "optimize/context.h"

#include <optional>

namespace narabi::optimize {

/// How many more of the innermost accesses are contiguous along the outer loop than along their own.
int preferenceForOuter(const analysis::Iteration& iteration);

/// For a nest whose arrays are contiguous along the outer index: the outer iterations become vector lanes.
std::optional<ir::Block> vectoriseAcross(const ir::Stmt& outer, const ir::VarSet& liveAfter,
                                         Context& context);

/// For a nest whose inner loop waits on a recurrence: a few outer iterations are interleaved, in scalars.
/// They may depend on one another as those of a Gauss-Seidel sweep do.
std::optional<ir::Block> interleave(const ir::Stmt& outer, const ir::VarSet& liveAfter, Context& context);

} // namespace narabi::optimize
