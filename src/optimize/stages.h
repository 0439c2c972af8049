// A loop with recurrences, split into stages that each run over a strip of iterations: vector loops that
// compute coefficients, scans, and a last vector loop that stores.
#pragma once

#include "analysis/dataflow.h"
#include "optimize/context.h"

namespace narabi::optimize {

struct Stages {
  ir::Block setup; ///< Runs once, if the loop has any iterations.
  ir::Block body;
  ir::Block finish;
  bool mayThread = false;
  std::int64_t breakEven = 0; ///< Shorter loops are better off as they were.
};

/// `body` runs iterations `from` to `to` - 1. With a `ticket`, threads may run it on different chunks at
/// once. Fails where stages would not pay.
std::optional<Stages> splitIntoStages(const ir::Stmt& loop, const analysis::Dataflow& flow, ir::Expr from,
                                      ir::Expr to, ir::Var ticket, Context& context);

} // namespace narabi::optimize
