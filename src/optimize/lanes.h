// Reductions in vector lanes: lane l folds iterations l, l + width, ..., and the lanes are merged at the end.
#pragma once

#include "analysis/dataflow.h"

namespace narabi::optimize {

struct LaneJob {
  ir::Var counter;
  ir::Expr from; ///< The iterations are `from` to `to` - 1.
  ir::Expr to;
  std::vector<analysis::Fold> folds;
  ir::VarMap<ir::Expr> next;
  std::vector<analysis::Store> stores; ///< What else each iteration does.
  ir::ExprSet safeLoads;
  ir::Var doubt = nullptr; ///< As in Context. Without it, doubtful folds are done again in order.
  bool unrolled = false;   ///< A few lanes in scalars, for a short loop in the user's own text.
};

/// Whether lanes can hold `fold` at all.
bool fitsLanes(const analysis::Fold& fold);
/// Whether lanes may need to evaluate the fold's inputs a second time, after the loop.
bool revisitsInputs(const analysis::Fold& fold);

ir::Block emitLanes(const LaneJob& job);

/// One iteration of `fold`, as the source has it.
std::vector<analysis::Store> stepOf(const analysis::Fold& fold, const ir::VarMap<ir::Expr>& next);

/// True if a product has reached a size from which it may not come back as the serial product would.
ir::Expr isOutOfRange(ir::Expr product);

} // namespace narabi::optimize
