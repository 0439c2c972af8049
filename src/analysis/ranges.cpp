#include "analysis/ranges.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <ranges>

namespace narabi::analysis {

using namespace ir;

namespace {

Expr bound(Expr value, const std::vector<Counter>& loops, const Iteration& iteration, bool greatest) {
  Polynomial result(value);
  for (const Counter& loop : std::views::reverse(loops)) {
    const auto slope = result.slope(loop.variable);
    if (!slope)
      return nullptr;
    const Polynomial travel = *slope * (Polynomial(loop.trips) - 1);
    result = result - *slope * Polynomial(read(loop.variable));
    if (const auto constant = slope->constant())
      result = (*constant > 0) == greatest ? result + travel : result;
    else
      result = result + Polynomial((greatest ? maximum : minimum)(travel.expr(), integer(0)));
  }
  Expr expr = result.expr();
  return iteration.isInvariant(expr) && iteration.isSafeEarly(expr) ? expr : nullptr;
}

Expr further(Expr a, Expr b, bool greatest) {
  if (const auto difference = (Polynomial(a) - Polynomial(b)).constant())
    return (*difference > 0) == greatest ? a : b;
  // Of a chain of comparisons, one may be with a neighbour of `b`.
  if (isIntrinsic(a, greatest ? "max" : "min")) {
    if ((Polynomial((*a)[1]) - Polynomial(b)).constant())
      return rebuild(a, {(*a)[0], further((*a)[1], b, greatest)});
    return rebuild(a, {further((*a)[0], b, greatest), (*a)[1]});
  }
  return (greatest ? maximum : minimum)(a, b);
}

} // namespace

std::optional<Range> rangeOf(Expr value, const std::vector<Counter>& loops, const Iteration& iteration) {
  const Range range{bound(value, loops, iteration, false), bound(value, loops, iteration, true)};
  return range.least && range.greatest ? std::optional(range) : std::nullopt;
}

std::vector<Counter> loopsAround(const Access& access, const Iteration& iteration) {
  std::vector<Counter> loops = {iteration.counter};
  loops.insert(loops.end(), access.loops.begin(), access.loops.end());
  return loops;
}

Range hull(const Range& a, const Range& b) {
  return {further(a.least, b.least, false), further(a.greatest, b.greatest, true)};
}

} // namespace narabi::analysis
