// Rewrites that keep a loop's order, and show the analyses what it carries.
#pragma once

#include "ir/stmt.h"

namespace narabi::optimize {

/// Dissolves groups; saves bounds that the loop could change; keeps in scalars the elements that a loop
/// accumulates into, and the best value of a search that only records a position.
ir::Block prepare(const ir::Block& block);

/// Dissolves groups and saves bounds, which is the least that the analyses need.
ir::Block flatten(const ir::Block& block);

} // namespace narabi::optimize
