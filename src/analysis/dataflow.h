// An innermost loop as streams of values: what it stores, and what it carries in scalars.
#pragma once

#include "analysis/dependences.h"
#include "analysis/folds.h"

namespace narabi::analysis {

/// A store at the position of a counter that goes up by one with each store.
struct Compaction {
  Store store;
  ir::Var counter;
};

/// Running the loop equals evaluating these for each iteration, provided that a load comes before the stores
/// of its own and later iterations, and that stores stay in order. Expressions are as in Iteration.
struct Dataflow {
  const Iteration* iteration = nullptr;
  std::vector<Store> stores;
  std::vector<Compaction> compactions;
  /// Also holds scalars that stand for recently stored elements, such as `x(i-1)`.
  ir::VarMap<ir::Expr> next;
  ir::VarMap<ir::Expr> elementsBehind; ///< For each of those, the element as the source wrote it, or null.
  ir::Block initial;                   ///< Loads them. Runs only if the loop does.
  Recurrences recurrences;
  std::vector<ir::Expr> conditions; ///< All this holds only if these do.
  /// Dependences that only order loads before stores, or stores among themselves.
  std::vector<Dependence> ordering;
};

/// Fails if the loop is not exact, or reads what it has written other than at a short fixed distance.
std::optional<Dataflow> dataflowOf(const ir::Stmt& loop, const ir::VarSet& liveAfter);

} // namespace narabi::analysis
