// Rough costs, in operations: half a cycle of one core running scalar code.
#pragma once

#include "analysis/iteration.h"

namespace narabi::optimize {

/// Of one node, without its operands.
int operationsOf(ir::Expr node);
int operationsOf(const std::vector<ir::Expr>& values);
/// Of one iteration, without its inner loops.
int operationsOf(const ir::Loop& loop);

/// Cycles from `state` to `value`, along the slowest path.
int latencyOf(ir::Expr value, const ir::VarSet& state);

/// `operations` times the product of `trips`.
struct Work {
  std::int64_t operations;
  std::vector<ir::Expr> trips;
};

/// The inner loops' work in one iteration, from bounds that hold for every iteration.
std::vector<Work> innerWork(const analysis::Iteration& iteration);
/// Whether some iterations do more than others.
bool isUneven(const analysis::Iteration& iteration);

/// How far the first subscript moves for each step of `counter`, if no other subscript moves; else nothing.
std::optional<std::int64_t> strideOf(ir::Expr element, ir::Var counter);
bool isContiguousAlong(ir::Expr element, ir::Var counter);

/// Whether vector instructions exist for it.
inline bool isVectorType(ir::Type type) {
  return type.kind <= 8;
}

} // namespace narabi::optimize
