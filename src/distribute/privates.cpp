#include "distribute/privates.h"

#include "analysis/iteration.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/prepare.h"

#include <algorithm>
#include <utility>

namespace narabi::distribute {

using namespace ir;
using analysis::Access;

namespace {

using Box = std::vector<std::pair<Polynomial, Polynomial>>;

/// What an access touches in one iteration of its first `shared` loops. If `exactly`, it must fill that.
std::optional<Box> boxOf(const Access& access, std::size_t shared, bool exactly) {
  Box box;
  std::multiset<Var> stepping;
  for (Expr subscript : access.element->operands) {
    std::pair<Polynomial, Polynomial> ends{Polynomial(subscript), Polynomial(subscript)};
    const std::size_t before = stepping.size();
    for (std::size_t loop = access.loops.size(); loop-- > shared;) {
      const auto& [counter, trips] = access.loops[loop];
      for (const bool greatest : {false, true}) {
        Polynomial& end = greatest ? ends.second : ends.first;
        const auto slope = end.constantSlope(counter);
        if (!slope ||
            (exactly && (std::abs(*slope) > 1 || slope != Polynomial(subscript).constantSlope(counter))))
          return std::nullopt;
        end = end - Polynomial(read(counter)) * *slope +
              ((*slope > 0) == greatest ? (Polynomial(trips) - 1) * *slope : 0);
      }
      if (mentions(subscript, counter))
        stepping.insert(counter);
    }
    if (exactly && stepping.size() > before + 1)
      return std::nullopt;
    box.push_back(ends);
  }
  for (std::size_t loop = shared; exactly && loop < access.loops.size(); ++loop)
    if (const auto& [counter, trips] = access.loops[loop];
        stepping.count(counter) > 1 || (!stepping.contains(counter) && integerValue(trips).value_or(0) <= 0))
      return std::nullopt;
  return box;
}

/// What is left of `wanted` once `set` is taken out, as far as constants tell.
std::vector<Box> without(Box wanted, const Box& set) {
  std::vector<Box> rest;
  const Box original = wanted;
  for (std::size_t d = 0; d < set.size(); ++d) {
    auto& [least, greatest] = wanted[d];
    const auto below = (set[d].first - least).constant();
    const auto above = (greatest - set[d].second).constant();
    const auto length = (greatest - least).constant();
    if (!below || !above || ((*below > 0 || *above > 0) && (!length || *below > *length || *above > *length)))
      return {original};
    if (*below > 0) {
      rest.emplace_back(wanted)[d].second = set[d].first - 1;
      least = set[d].first;
    }
    if (*above > 0) {
      rest.emplace_back(wanted)[d].first = set[d].second + 1;
      greatest = set[d].second;
    }
  }
  return rest;
}

bool isCovered(const Access& load, const std::vector<const Access*>& earlierStores) {
  constexpr std::size_t mostPieces = 64;
  for (std::size_t shared = 0; shared <= load.loops.size(); ++shared) {
    const auto wanted = boxOf(load, shared, false);
    if (!wanted)
      continue;
    std::vector<Box> rest = {*wanted};
    for (const Access* store : earlierStores) {
      const auto common = static_cast<std::size_t>(std::ranges::mismatch(store->loops, load.loops, {},
                                                                         &analysis::Counter::variable,
                                                                         &analysis::Counter::variable)
                                                       .in1 -
                                                   store->loops.begin());
      const auto set = common <= shared ? boxOf(*store, common, true) : std::nullopt;
      for (const Box& piece : set&& rest.size() < mostPieces ? std::exchange(rest, {}) : std::vector<Box>{})
        std::ranges::copy(without(piece, *set), std::back_inserter(rest));
    }
    if (rest.empty())
      return true;
  }
  return false;
}

bool setsWhatItReads(const Stmt& loop, Var array) {
  std::vector<const Access*> stores;
  for (const Access& access : analysis::iterationOf(loop).accesses) {
    if (access.array() != array)
      continue;
    if (!access.isWrite && !isCovered(access, stores))
      return false;
    if (access.isWrite && !access.isConditional)
      stores.push_back(&access);
  }
  return true;
}

/// Whether INDEPENDENT is true only if `array` is NEW, since all iterations start by writing the same
/// elements.
bool isImpliedNew(Var array, const Nest& nest, int level) {
  const analysis::Iteration& iteration = analysis::iterationOf(nest.levels[level].statement);
  const auto first = std::ranges::find(iteration.accesses, array, &Access::array);
  const auto isIndependent = [](const Level& outer) {
    return outer.loop().assertion && outer.loop().assertion->independent;
  };
  if (first == iteration.accesses.end() || !first->isWrite || first->isConditional ||
      !std::all_of(nest.levels.begin(), nest.levels.begin() + level + 1, isIndependent))
    return false;
  std::vector<Expr> deciding = first->element->operands;
  VarSet steady = variablesOf({nest.levels[0].statement});
  std::erase_if(steady,
                [written = writtenBy({nest.levels[0].statement})](Var v) { return written.contains(v); });
  for (const auto& [counter, trips] : first->loops) {
    steady.insert(counter);
    deciding.push_back(trips);
  }
  return std::ranges::all_of(
      deciding, [&](Expr value) { return std::ranges::includes(steady, variablesOf(value), ById()); });
}

/// Whether nothing in `block` but the nest itself may read what the nest leaves.
bool ignoresLeavings(const Block& block, Var array, const Extent& nest) {
  return std::ranges::all_of(block, [&](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    const auto* assignment = statement->as<Assign>();
    const auto& extent = statement->extent;
    const bool holdsNest = extent && extent->begin <= nest.begin && nest.end <= extent->end;
    if (loop && holdsNest && extent->begin == nest.begin)
      return true;
    for (Expr value : expressionsOf(*statement))
      for (Expr part : assignment&& value == assignment->target && value != assignment->value
                           ? value->operands
                           : std::vector{value})
        if (mentions(part, array))
          return false;
    if (statement->as<Opaque>() && statement->as<Opaque>()->mentions.contains(array))
      return false;
    if (loop && !holdsNest && variablesOf(loop->body).contains(array) &&
        !optimize::obstacleToAnalysis(statement, {}) &&
        ((loop->assertion && isListed(loop->assertion->fresh, array)) ||
         setsWhatItReads(optimize::flatten({statement}).back(), array)))
      return true;
    return std::ranges::all_of(childrenOf(*statement),
                               [&](const Block* child) { return ignoresLeavings(*child, array, nest); });
  });
}

} // namespace

bool isScratch(Var array, const Nest& nest, int level, const Block& body) {
  const Stmt& outermost = nest.levels[0].statement;
  return array->local && !array->placement && outermost->extent &&
         !variablesOf(nest.before(level)).contains(array) &&
         (setsWhatItReads(nest.levels[level].statement, array) || isImpliedNew(array, nest, level)) &&
         ignoresLeavings(body, array, *outermost->extent);
}

} // namespace narabi::distribute
