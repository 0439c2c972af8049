#include "optimize/cost.h"

#include "analysis/ranges.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

constexpr int guessedTrips = 16;

int plainOperations(Expr node) {
  static const std::set<std::string> library = {
      "exp",  "log",  "log10", "sin",   "cos",   "tan", "asin", "acos",  "atan",      "atan2", "sinh",
      "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "gamma", "log_gamma", "hypot"};
  switch (node->op) {
  case Op::Constant:
  case Op::Read:
  case Op::Parentheses: return 0;
  case Op::Divide: return node->type.isInteger() && (*node)[1]->op == Op::Constant ? 2 : 9;
  case Op::Power: return (*node)[1]->op == Op::Constant && (*node)[1]->type.isInteger() ? 2 : 90;
  case Op::Intrinsic:
    if (library.contains(node->text) || (node->text == "abs" && (*node)[0]->type.isComplex()))
      return 50;
    return node->text == "sqrt" ? 16 : node->text.starts_with("mod") ? 8 : 1;
  default: return 1;
  }
}

int operationsOf(const Block& block) {
  int total = 0;
  for (const Stmt& statement : block) {
    if (statement->as<Loop>())
      continue;
    total += optimize::operationsOf(expressionsOf(*statement));
    if (const auto* branch = statement->as<If>())
      total += std::max(operationsOf(branch->whenTrue), operationsOf(branch->whenFalse));
  }
  return total;
}

} // namespace

int operationsOf(Expr node) {
  const bool inSoftware = node->type.isFloating() && node->type.kind == 16;
  return plainOperations(node) * (node->type.isComplex() ? 3 : 1) * (inSoftware ? 40 : 1);
}

int operationsOf(const std::vector<Expr>& values) {
  // Subscripts become increments of addresses.
  ExprSet inSubscripts;
  int total = 0;
  forEachNode(values, [&](Expr node) {
    if (node->op == Op::Element)
      forEachNode(node->operands, [&](Expr part) { inSubscripts.insert(part); });
  });
  forEachNode(values, [&](Expr node) {
    total += node->op == Op::Element || !inSubscripts.contains(node) ? operationsOf(node) : 0;
  });
  return total;
}

int operationsOf(const Loop& loop) {
  return std::max(2, operationsOf(loop.body));
}

int latencyOf(Expr value, const VarSet& state) {
  ExprMap<int> latency;
  forEachNode({value}, [&](Expr node) {
    if (!mentionsAny(node, state))
      return;
    int slowest = 0;
    for (Expr operand : node->operands)
      slowest = std::max(slowest, latency[operand]);
    const int own = operationsOf(node);
    latency[node] = slowest + (own == 1 && node->type.isFloating() ? 3 : own * 3 / 2);
  });
  return latency[value];
}

std::vector<Work> innerWork(const analysis::Iteration& iteration) {
  std::vector<Work> result;
  for (const analysis::InnerLoop& inner : iteration.innerLoops) {
    if (inner.loop->cold)
      continue;
    Work work{operationsOf(*inner.loop)};
    std::vector<analysis::Counter> around = {iteration.counter};
    for (const analysis::Counter& counter : inner.nest) {
      const auto range = analysis::rangeOf(counter.trips, around, iteration);
      Expr trips = range ? range->greatest : integer(guessedTrips);
      if (const auto constant = integerValue(trips))
        work.operations = std::min<std::int64_t>(
            work.operations * std::clamp<std::int64_t>(*constant, 0, 1 << 30), 1 << 30);
      else
        work.trips.push_back(trips);
      around.push_back(counter);
    }
    const auto same = std::ranges::find(result, work.trips, &Work::trips);
    if (same == result.end())
      result.push_back(work);
    else
      same->operations += work.operations;
  }
  return result;
}

bool isUneven(const analysis::Iteration& iteration) {
  return std::ranges::any_of(iteration.innerLoops, [&](const analysis::InnerLoop& inner) {
    return inner.nest.size() == 1 && !iteration.isInvariant(inner.nest[0].trips);
  });
}

std::optional<std::int64_t> strideOf(Expr element, Var counter) {
  if (element->variable->layout == Variable::Layout::Interleaved && mentions(element, counter))
    return std::nullopt;
  for (std::size_t d = 1; d < element->operands.size(); ++d)
    if (mentions((*element)[d], counter))
      return std::nullopt;
  return Polynomial((*element)[0]).constantSlope(counter);
}

bool isContiguousAlong(Expr element, Var counter) {
  return std::abs(strideOf(element, counter).value_or(0)) == 1;
}

} // namespace narabi::optimize
