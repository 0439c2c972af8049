#include "distribute/nest.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

bool continuesInwards(const Block& body) {
  return !body.empty() && body.back()->as<Loop>() &&
         std::all_of(body.begin(), body.end() - 1, [](const Stmt& statement) {
           return statement->as<Assign>() && !statement->as<Assign>()->target->variable->isArray();
         });
}

} // namespace

std::vector<Placement::Axis> possibleAxesOf(Var array) {
  Placement placement = array->placement.value_or(Placement{});
  placement.axes.insert(placement.axes.end(), placement.otherAxes.begin(), placement.otherAxes.end());
  return placement.axes;
}

Nest::Nest(const Stmt& outermost) : written(writtenBy({outermost})) {
  VarSet indices;
  for (Stmt statement = outermost; statement;) {
    const Loop& loop = *statement->as<Loop>();
    const auto step = integerValue(loop.step);
    Expr least = withoutIndices(step ? (*step > 0 ? loop.first : loop.last) : minimum(loop.first, loop.last),
                                false, -1);
    Expr greatest = withoutIndices(
        step ? (*step > 0 ? loop.last : loop.first) : maximum(loop.first, loop.last), true, -1);
    levels.push_back(
        {statement, least && greatest ? std::optional(analysis::Range{least, greatest}) : std::nullopt});
    indices.insert(loop.index);
    statement = continuesInwards(loop.body) ? loop.body.back() : nullptr;
  }
  Block once;
  for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
    once.insert(once.end(), levels[level].loop().body.begin(), levels[level].loop().body.end() - 1);
    // What an inner loop changes has, in most iterations, no longer the value given here.
    for (Var variable : writtenBy(levels[level + 1].loop().body))
      if (!variable->isArray() && !indices.contains(variable))
        once.push_back(assign(variable, unknown(variable->type)));
  }
  append(once, levels.back().loop().body);
  const analysis::Iteration& iteration =
      analysis::iterationOf(doLoop(temporary("once", indexType), integer(0), integer(0), once));
  for (const analysis::Access& access : iteration.accesses) {
    Reference& reference = references.emplace_back(
        Reference{access.asWritten, access.isWrite, !access.isConditional && access.loops.empty()});
    for (Expr subscript : access.element->operands)
      reference.subscripts.push_back(analysis::rangeOf(subscript, access.loops, iteration));
  }
}

Block Nest::before(int level) const {
  Block statements;
  for (int outer = 0; outer < level; ++outer)
    statements.insert(statements.end(), levels[outer].loop().body.begin(),
                      levels[outer].loop().body.end() - 1);
  return statements;
}

bool Nest::isKnownBefore(Expr value) const {
  return !mentionsAny(value, written) && arraysOf(variablesOf(value)).empty() && !mayDivideByZero(value);
}

/// A bound over all indices but that of level `kept`, which is taken as 0. Null if there is none.
Expr Nest::withoutIndices(Expr value, bool greatest, int kept) const {
  Polynomial result(value);
  for (int level = 0; level < std::ssize(levels); ++level) {
    Var index = levels[level].loop().index;
    const auto slope = result.constantSlope(index);
    const auto& indices = levels[level].indices;
    if (!slope || (*slope != 0 && level != kept && !indices))
      return nullptr;
    result = result - Polynomial(read(index)) * *slope;
    if (*slope != 0 && level != kept)
      result = result + Polynomial((*slope > 0) == greatest ? indices->greatest : indices->least) * *slope;
  }
  return isKnownBefore(result.expr()) ? result.expr() : nullptr;
}

Span Nest::spanOf(const Reference& reference, int dimension, const std::set<int>& kept) const {
  const Dimension& declared = reference.array()->dimensions[dimension];
  return knownSpanOf(reference, dimension, kept).value_or(Span{-1, 0, declared.lower, declared.upper});
}

bool Nest::isIrregular(const Reference& reference, const std::set<int>& kept) const {
  const auto& placement = reference.array()->placement;
  const std::vector<Placement::Axis> axes = possibleAxesOf(reference.array());
  for (int d = 0; placement && d < reference.array()->rank(); ++d)
    if ((axes.empty() || std::ranges::count(axes, d, &Placement::Axis::dimension) != 0) &&
        !knownSpanOf(reference, d, kept))
      return true;
  return false;
}

bool Nest::fillsSpans(const Reference& reference, const std::set<int>& kept) const {
  std::multiset<int> stepping;
  for (int d = 0; d < reference.array()->rank(); ++d) {
    const auto span = knownSpanOf(reference, d, kept);
    if (!span || reference.subscripts[d]->least != reference.subscripts[d]->greatest)
      return false;
    std::vector<int> movers;
    for (int level = 0; level < std::ssize(levels); ++level) {
      const auto slope = Polynomial(reference.subscripts[d]->least).constantSlope(levels[level].loop().index);
      if (slope != 0 && (!movers.empty() || (span->level != level && std::abs(slope.value_or(0)) != 1)))
        return false;
      if (slope != 0)
        movers.push_back(level);
    }
    stepping.insert(movers.begin(), movers.end());
  }
  for (int level = 0; level < std::ssize(levels); ++level)
    if (const Loop& loop = levels[level].loop(); stepping.count(level) != 1 || loop.settled ||
                                                 std::abs(integerValue(loop.step).value_or(0)) != 1 ||
                                                 !isKnownBefore(loop.first) || !isKnownBefore(loop.last))
      return false;
  return reference.isSure;
}

std::optional<Span> Nest::knownSpanOf(const Reference& reference, int dimension,
                                      const std::set<int>& kept) const {
  const auto& range = reference.subscripts[dimension];
  Span span;
  for (const int level : range ? kept : std::set<int>{}) {
    Var index = levels[level].loop().index;
    const auto slope = Polynomial(range->least).constantSlope(index);
    if (span.level < 0 && slope.value_or(0) != 0 && slope == Polynomial(range->greatest).constantSlope(index))
      span = {level, *slope};
  }
  span.least = range ? withoutIndices(range->least, false, span.level) : nullptr;
  span.greatest = range ? withoutIndices(range->greatest, true, span.level) : nullptr;
  return span.least && span.greatest ? std::optional(span) : std::nullopt;
}

Stmt Nest::rebuilt(const Block& body, const std::function<Block(int, Loop)>& change) const {
  Block inner = body;
  for (int level = static_cast<int>(levels.size()) - 1; level >= 0; --level) {
    Loop loop = levels[level].loop();
    loop.settled = nullptr;
    if (level + 1 == std::ssize(levels))
      loop.body.clear();
    else
      loop.body.pop_back();
    append(loop.body, inner);
    inner = change(level, std::move(loop));
  }
  return inner.size() == 1 ? inner[0] : ifThen(logical(true), inner);
}

} // namespace narabi::distribute
