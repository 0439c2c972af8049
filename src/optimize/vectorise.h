// Chooses and applies, for each loop of a kernel, the way in which one core runs it.
#pragma once

#include "analysis/dataflow.h"
#include "optimize/context.h"
#include "optimize/lanes.h"

namespace narabi::optimize {

ir::Block vectorise(const ir::Block& block, const ir::VarSet& liveAfter, Context& context);

/// The whole of a loop as one job for lanes, if it carries nothing but reductions that they can hold.
std::optional<LaneJob> asLaneJob(const analysis::Dataflow& flow, const Context& context);

/// Gives the index and the induction variables the values that the loop leaves in them, where those are live.
ir::Block finalValues(const ir::Stmt& loop, const ir::VarSet& liveAfter);

/// An innermost loop with each recent element that it reads, such as `x(i-1)`, kept in a scalar. Empty if it
/// reads none, or cannot be so rewritten.
ir::Block withHistoryInScalars(const ir::Stmt& loop, const ir::VarSet& liveAfter);

} // namespace narabi::optimize
