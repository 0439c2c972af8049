// From data flow back to statements.
#pragma once

#include "analysis/iteration.h"

namespace narabi::optimize {

/// Statements that evaluate all of `stores` and then carry them out. A target may be a scalar. Shared values
/// are computed once, and an arm of a select only where it is chosen, unless that is harmless: `safeLoads`
/// may be loaded at any time.
ir::Block evaluate(const std::vector<analysis::Store>& stores, const ir::ExprSet& safeLoads = {});

/// An unconditional store.
analysis::Store always(ir::Expr target, ir::Expr value);

/// A loop of constant step whose body is one loop over independent lanes, with four of its iterations in each
/// pass over the lanes. Each lane keeps its order.
ir::Block jamByFour(const ir::Stmt& loop);

/// Replaces each loop over `lane` by copies of its body, and each of `arrays` by one scalar for each element.
ir::Block unrollLanes(const ir::Block& block, ir::Var lane, const ir::VarSet& arrays);

} // namespace narabi::optimize
