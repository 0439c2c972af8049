#include "analysis/dependences.h"

#include "analysis/conflict.h"
#include "analysis/ranges.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::analysis {

using namespace ir;

namespace {

/// For one loop. Past that, accesses are taken to conflict.
constexpr int mostQuestions = 2000;

class Analyser {
public:
  explicit Analyser(const Stmt& loop)
      : iteration(iterationOf(loop)), step(loop->as<Loop>()->step), assertion(loop->as<Loop>()->assertion) {}

  Dependences run() {
    VarMap<std::vector<const Access*>> byArray;
    for (const Access& access : iteration.accesses) {
      auto& seen = byArray[access.array()];
      const bool repeats = std::ranges::any_of(seen, [&](const Access* other) {
        return other->element == access.element && other->isWrite == access.isWrite &&
               innermost(*other) == innermost(access);
      });
      if (iteration.varying.contains(access.array()) && !repeats)
        seen.push_back(&access);
    }
    for (const auto& [array, accesses] : byArray)
      for (const Access* earlier : accesses)
        for (const Access* later : accesses)
          if (earlier->isWrite || later->isWrite)
            examine(*earlier, *later);
    return std::move(result);
  }

private:
  static Var innermost(const Access& access) {
    return access.loops.empty() ? nullptr : access.loops.back().variable;
  }

  /// How one subscript of each access moves, if both move alike from iteration to iteration.
  struct Lockstep {
    Polynomial stride;
    Polynomial first; ///< The subscripts in iteration 0.
    Polynomial second;
  };

  std::optional<Lockstep> lockstep(Expr a, Expr b) const {
    Var counter = iteration.counter.variable;
    const auto stride = Polynomial(a).slope(counter);
    if (!stride || stride->constant() == 0 || stride != Polynomial(b).slope(counter) ||
        !isSafeEarly(stride->expr()))
      return std::nullopt;
    const Polynomial travel = *stride * Polynomial(read(counter));
    return Lockstep{*stride, Polynomial(a) - travel, Polynomial(b) - travel};
  }

  bool isSafeEarly(Expr value) const { return rangeOf(value, {}, iteration).has_value(); }

  Expr isNotZero(const Polynomial& stride) const {
    const bool surely = stride == Polynomial(step) || stride == Polynomial(step) * -1;
    return surely ? logical(true) : notEqual(stride.expr(), integer(0));
  }

  /// The one distance at which the subscripts can be equal; 0 if at none.
  std::optional<std::int64_t> distanceOf(const Lockstep& moves) const {
    const Polynomial gap = moves.first - moves.second;
    if (!iteration.isInvariant(moves.first.expr()) || !iteration.isInvariant(moves.second.expr()))
      return std::nullopt;
    if (gap.terms().empty())
      return 0;
    const auto& [monomial, coefficient] = *moves.stride.terms().begin();
    const std::int64_t distance = gap.terms().contains(monomial) ? gap.terms().at(monomial) / coefficient : 0;
    if (gap == moves.stride * distance)
      return distance;
    return gap.constant() && moves.stride.constant() ? std::optional<std::int64_t>(0) : std::nullopt;
  }

  void examine(const Access& earlier, const Access& later) {
    Dependence dependence{&earlier, &later};
    Expr needs = nullptr;
    for (int d = 0; d < earlier.array()->rank(); ++d) {
      const auto moves = lockstep((*earlier.element)[d], (*later.element)[d]);
      const auto distance = moves ? distanceOf(*moves) : std::nullopt;
      if (distance && (!needs || isLogical(isNotZero(moves->stride), true))) {
        if (dependence.distance && dependence.distance != distance && isLogical(needs, true))
          return;
        dependence.distance = distance;
        needs = isNotZero(moves->stride);
      }
    }
    const bool excluded = dependence.distance && *dependence.distance <= 0;
    if ((excluded && isLogical(needs, true)) ||
        (++questions <= mostQuestions && !mayConflict(iteration, earlier, later, When::InLaterIteration)) ||
        isRuledOut(earlier, later))
      return;
    if (needs)
      assume(needs);
    if (excluded)
      return;
    if (Expr apart = separation(earlier, later))
      assume(apart);
    else
      result.carried.push_back(dependence);
  }

  /// INDEPENDENT is believed only where it may be true as it stands: not of scratch arrays or sums, which NEW
  /// and REDUCTION may have left out, and not where a subscript is the same in all iterations.
  bool isRuledOut(const Access& a, const Access& b) const {
    const auto isOwnPlace = [&](const Access& access) {
      return mentions(access.element, iteration.counter.variable) &&
             std::ranges::none_of(iteration.accesses, [&](const Access& other) {
               return other.element == access.element && other.isWrite != access.isWrite &&
                      std::ranges::any_of(access.element->operands, [](Expr subscript) {
                        return !arraysOf(variablesOf(subscript)).empty();
                      });
             });
    };
    // Where isl could compare the subscripts, it has found that they meet.
    const auto isOpaque = [&](const Access& access) {
      return std::ranges::any_of(access.element->operands, [&](Expr subscript) {
        return hasUnknown(subscript) || anyNode(subscript, [&](Expr node) {
                 return (node->op == Op::Element || node->op == Op::Intrinsic || node->op == Op::Divide) &&
                        !iteration.isInvariant(node);
               });
      });
    };
    return assertion && assertion->independent && isOwnPlace(a) && isOwnPlace(b) &&
           (isOpaque(a) || isOpaque(b)) && !isListed(assertion->fresh, a.array()) &&
           !isListed(assertion->reductions, a.array());
  }

  void assume(Expr condition) {
    if (!isLogical(condition, true) &&
        std::ranges::find(result.conditions, condition) == result.conditions.end())
      result.conditions.push_back(condition);
  }

  /// A condition that keeps the accesses apart, and that programs of this shape are likely to meet.
  Expr separation(const Access& a, const Access& b) const {
    if (a.element->id > b.element->id)
      return separation(b, a);
    Expr any = logical(false);
    for (int d = 0; d < a.array()->rank(); ++d) {
      if (Expr rows = ownRows(a, b, d))
        any = either(any, rows);
      if (Expr parts = ownParts(a, b, d))
        any = either(any, parts);
    }
    return any->op == Op::Constant && !isLogical(any, true) ? nullptr : any;
  }

  /// `a(i + n*j)`: all that one iteration touches spans less than the stride.
  Expr ownRows(const Access& a, const Access& b, int d) const {
    const auto moves = lockstep((*a.element)[d], (*b.element)[d]);
    if (!moves || moves->stride.constant() || a.loops.empty() || b.loops.empty())
      return nullptr;
    const auto first = rangeOf(moves->first.expr(), a.loops, iteration);
    const auto second = rangeOf(moves->second.expr(), b.loops, iteration);
    if (!first || !second)
      return nullptr;
    // An offset of whole strides is a true dependence.
    const Polynomial gap = Polynomial(first->least) - Polynomial(second->least);
    if (gap.terms().contains(moves->stride.terms().begin()->first))
      return nullptr;
    const Range all = hull(*first, *second);
    return less(normalized(subtract(all.greatest, all.least)), absolute(moves->stride.expr()));
  }

  /// `w(out + i) = w(in + i)`, or `u(i,new) = u(i-1,old)`: offsets that have nothing to do with the bounds.
  Expr ownParts(const Access& a, const Access& b, int d) const {
    VarSet offsets = variablesOf(normalized(subtract((*a.element)[d], (*b.element)[d])));
    for (const Access* access : {&a, &b})
      for (const Counter& loop : loopsAround(*access, iteration))
        std::erase_if(offsets, [&](Var variable) {
          return variable == loop.variable || mentions(loop.trips, variable);
        });
    const auto first = rangeOf((*a.element)[d], loopsAround(a, iteration), iteration);
    const auto second = rangeOf((*b.element)[d], loopsAround(b, iteration), iteration);
    if (offsets.empty() || !first || !second)
      return nullptr;
    Expr apart = either(less(first->greatest, second->least), less(second->greatest, first->least));
    const auto moves = lockstep((*a.element)[d], (*b.element)[d]);
    if (moves && iteration.isInvariant(moves->first.expr()) && iteration.isInvariant(moves->second.expr()))
      apart = either(apart, both(equal(moves->first.expr(), moves->second.expr()), isNotZero(moves->stride)));
    return apart;
  }

  const Iteration& iteration;
  Expr step;
  std::shared_ptr<const Assertion> assertion;
  int questions = 0;
  Dependences result;
};

} // namespace

const Dependences& dependencesOf(const Stmt& loop) {
  static auto& known = *new std::map<Stmt, Dependences>;
  if (!known.contains(loop))
    known[loop] = Analyser(loop).run();
  return known.at(loop);
}

} // namespace narabi::analysis
