#include "distribute/trends.h"

#include "analysis/signs.h"
#include "distribute/shared_nest.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

bool addsNothingNegative(const Nest& nest, Var sum) {
  const bool onlyInnermost = !writtenBy(nest.before(static_cast<int>(nest.levels.size()) - 1)).contains(sum);
  const analysis::Iteration& iteration = analysis::iterationOf(nest.levels.back().statement);
  return onlyInnermost && !sum->type.isComplex() &&
         std::ranges::any_of(analysis::findRecurrences(iteration.next, iteration.observed, {sum}).folds,
                             [&](const Fold& fold) {
                               return fold.state[0] == sum && fold.kind == Fold::Kind::Sum &&
                                      analysis::isNonNegative(fold.term);
                             });
}

Op mirrored(Op op) {
  return op == Op::Less           ? Op::Greater
         : op == Op::Greater      ? Op::Less
         : op == Op::LessEqual    ? Op::GreaterEqual
         : op == Op::GreaterEqual ? Op::LessEqual
                                  : op;
}

} // namespace

Trends::Trends(const Nest& nest, const Partition& partition) : results(resultsOf(partition)) {
  for (const Fold& fold : partition.scalars.folds) {
    Var state = fold.state[0];
    const bool isFlag =
        fold.type().isLogical() && (fold.kind == Fold::Kind::Or || fold.kind == Fold::Kind::And);
    if (fold.isExtremum() || isFlag)
      trends[state] = {fold.kind == Fold::Kind::Max || fold.kind == Fold::Kind::Or, false, logical(true)};
    else if (fold.kind == Fold::Kind::Sum && addsNothingNegative(nest, state))
      trends[state] = {true, fold.rounds(), logical(true)};
  }
}

bool Trends::isFinal(Expr value) const {
  return !mentionsAny(value, results) && !hasUnknown(value);
}

std::optional<Trends::Trend> Trends::trendOf(Expr value) const {
  if (value->op == Op::Read)
    return trends.contains(value->variable) ? std::optional(trends.at(value->variable)) : std::nullopt;
  if (value->op == Op::Parentheses || (value->op == Op::Convert && value->type.isReal()))
    return trendOf((*value)[0]);
  if (isIntrinsic(value, "sqrt") && value->type.isReal()) {
    auto trend = trendOf((*value)[0]);
    return trend && trend->rises ? trend : std::nullopt;
  }
  if ((value->op != Op::Multiply && value->op != Op::Divide) || !value->type.isReal())
    return std::nullopt;
  const int moving = value->op == Op::Multiply && isFinal((*value)[0]) ? 1 : 0;
  Expr scale = (*value)[1 - moving];
  auto trend = isFinal(scale) ? trendOf((*value)[moving]) : std::nullopt;
  if (trend)
    trend->provided =
        both(trend->provided, both(greater(scale, number(0, scale->type)), logicalNot(notFinite(scale))));
  return trend;
}

Trends::Outcome Trends::compare(Expr comparison) const {
  const bool onLeft = isFinal((*comparison)[1]);
  Expr moving = (*comparison)[onLeft ? 0 : 1];
  Expr bound = (*comparison)[onLeft ? 1 : 0];
  const auto trend = isFinal(bound) ? trendOf(moving) : std::nullopt;
  Outcome outcome{logical(false), logical(false)};
  if (!trend)
    return outcome;
  // As `high op low`, where the gap between them can only grow.
  const Op op = onLeft == trend->rises ? comparison->op : mirrored(comparison->op);
  Expr isPast = binary(op == Op::Less || op == Op::GreaterEqual ? Op::GreaterEqual : Op::Greater,
                       trend->rises ? moving : bound, trend->rises ? bound : moving);
  const bool holdsPast = op == Op::Greater || op == Op::GreaterEqual || op == Op::NotEqual;
  if (!trend->mayBecomeNaN || holdsPast == (op == Op::NotEqual))
    (holdsPast ? outcome.isTrue : outcome.isFalse) = both(trend->provided, isPast);
  return outcome;
}

Trends::Outcome Trends::outcomeOf(Expr condition) const {
  if (isFinal(condition))
    return {condition, logicalNot(condition)};
  if (isComparison(condition->op))
    return compare(condition);
  if (condition->op == Op::Parentheses || condition->op == Op::Not) {
    const Outcome inner = outcomeOf((*condition)[0]);
    return condition->op == Op::Not ? Outcome{inner.isFalse, inner.isTrue} : inner;
  }
  if (condition->op == Op::And || condition->op == Op::Or) {
    const Outcome a = outcomeOf((*condition)[0]);
    const Outcome b = outcomeOf((*condition)[1]);
    return condition->op == Op::And ? Outcome{both(a.isTrue, b.isTrue), either(a.isFalse, b.isFalse)}
                                    : Outcome{either(a.isTrue, b.isTrue), both(a.isFalse, b.isFalse)};
  }
  const auto trend = trendOf(condition);
  return {trend && trend->rises ? condition : logical(false),
          trend && !trend->rises ? logicalNot(condition) : logical(false)};
}

} // namespace narabi::distribute
