// Rewrites that keep each element's order, and show the analyses what it carries.
#pragma once

#include "ir/stmt.h"

namespace narabi::optimize {

/// Dissolves groups; saves bounds that the loop could change; swaps a pair of loops of which only the inner
/// is independent; keeps in scalars the elements that a loop accumulates into, and the best value of a search
/// that only records a position.
ir::Block prepare(const ir::Block& block, const ir::VarSet& liveAfter);

/// Dissolves groups and saves bounds, which is the least that the analyses need.
ir::Block flatten(const ir::Block& block);

} // namespace narabi::optimize
