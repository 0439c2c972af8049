#include "distribute/own_part.h"

#include "distribute/request.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/polynomial.h"
#include "ir/scratch.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

/// The first of `from`, `from + direction * gap` and so on that is not before `first`.
Expr firstMember(Expr first, Expr from, std::int64_t direction, Expr gap) {
  Expr behind = maximum(multiply(integer(direction), subtract(first, from)), integer(0));
  return add(from, multiply(multiply(integer(direction), gap), divide(add(add(behind, gap), -1), gap)));
}

} // namespace

OwnPart::OwnPart(const Nest& nest, const Partition& partition) : nest(nest), partition(partition) {
  for (const int level : dealtLevels(partition)) {
    const std::string name = nest.levels[level].loop().index->name;
    own[level] = {read(temporary(name + "_least", indexType)),
                  read(temporary(name + "_greatest", indexType))};
    if (partition.stepping.contains(level))
      steps[level] = read(temporary(name + "_step", indexType));
  }
}

Expr OwnPart::runs() const {
  Expr all = logical(true);
  for (const auto& [level, range] : own)
    if (const auto& indices = nest.levels[level].indices)
      all = both(all, binary(Op::LessEqual, indices->least, indices->greatest));
  return all;
}

Block OwnPart::locally(const Block& work) {
  return makesCalls(work) ? joined({{call("narabi_begin_local", {})}, work, {call("narabi_end_local", {})}})
                          : work;
}

Stmt OwnPart::ifActive(const Block& work) const {
  return ifThen(greater(read(strips), integer(0)), work);
}

Block OwnPart::nextStrip() const {
  Var ranges = temporaryArray("ranges", indexType, 0, std::max<std::int64_t>(3 * std::ssize(own) - 1, 0));
  Block code = {call("narabi_next_strip", {read(ranges)})};
  for (std::int64_t word = 0; const auto& [level, range] : own) {
    for (Expr value : {range.least, range.greatest, steps.contains(level) ? steps.at(level) : nullptr}) {
      if (value)
        code.push_back(assign(value, element(ranges, {integer(word)})));
      ++word;
    }
  }
  return code;
}

Block OwnPart::strip() const {
  return partition.order == Partition::Order::ReadsFirst ? readsFirst() : Block{loops()};
}

Block OwnPart::eachStrip(const Block& work) const {
  Block body = nextStrip();
  append(body, work);
  const bool maybeSeveral = partition.stripped >= 0 || partition.inAnyOrder;
  return {maybeSeveral ? doLoop(temporary("strip", indexType), integer(1), read(strips), body)
                       : ifActive(body),
          call("narabi_end_nest", {})};
}

Block OwnPart::finalIndices(const VarSet& liveAfter, std::size_t level) const {
  if (level == nest.levels.size())
    return {};
  const Loop& loop = nest.levels[level].loop();
  Block code = finalIndices(liveAfter, level + 1);
  if (!code.empty())
    code = {ifThen(greater(tripCount(loop), integer(0)), code)};
  if (liveAfter.contains(loop.index))
    code.push_back(assign(loop.index, indexAt(loop, maximum(tripCount(loop), integer(0)))));
  return code;
}

Block OwnPart::cut(int level, Loop loop) const {
  if (own.contains(level)) {
    const auto& [least, greatest] = own.at(level);
    const std::int64_t step = loop.step->integer;
    Expr first = convert(loop.first, indexType);
    Expr skipped =
        maximum(normalized(step > 0 ? subtract(least, first) : subtract(first, greatest)), integer(0));
    Expr start =
        steps.contains(level) ? firstMember(first, step > 0 ? least : greatest, step, steps.at(level))
        : std::abs(step) > 1
            ? add(first,
                  multiply(integer(step), divide(add(skipped, std::abs(step) - 1), integer(std::abs(step)))))
        : step > 0 ? maximum(first, least)
                   : minimum(first, greatest);
    // A rank's range lies within bounds that never change, and plain bounds keep subscripts easy to
    // compare.
    const bool steady =
        std::abs(step) == 1 && nest.isKnownBefore(loop.first) && nest.isKnownBefore(loop.last);
    loop.first = convert(steady ? (step > 0 ? least : greatest) : start, loop.index->type);
    loop.last = convert(steady     ? (step > 0 ? greatest : least)
                        : step > 0 ? minimum(loop.last, greatest)
                                   : maximum(loop.last, least),
                        loop.index->type);
    if (steps.contains(level))
      loop.step = convert(multiply(integer(step), steps.at(level)), loop.index->type);
  }
  return {replaceKind(nest.levels[level].statement, std::move(loop))};
}

Stmt OwnPart::loops(const Block& body) const {
  return nest.rebuilt(body, [&](int level, Loop loop) { return cut(level, std::move(loop)); });
}

Block OwnPart::readsFirst() const {
  std::vector<Dimension> dimensions;
  std::vector<Expr> indices;
  for (int level = static_cast<int>(nest.levels.size()) - 1; level >= 0; --level) {
    const analysis::Range range = own.contains(level) ? own.at(level) : *nest.levels[level].indices;
    dimensions.push_back({range.least, range.greatest});
    indices.push_back(read(nest.levels[level].loop().index));
  }
  const Block& body = nest.levels.back().loop().body;
  Expr target = std::ranges::find_if(nest.references, &Reference::isWrite)->asWritten;
  const auto stores = [&](const Stmt& statement) {
    return statement->as<Assign>() && statement->as<Assign>()->target == target;
  };
  Block code;
  Expr value = element(scratchArray("values", target->type, dimensions, code), indices);
  Expr chosen =
      stores(body.back()) ? nullptr : element(scratchArray("chosen", logicalType, dimensions, code), indices);
  Block compute = rewriteStmts(body, [&](const Stmt& statement) -> Block {
    if (!stores(statement))
      return {statement};
    const Stmt keep = assign(value, statement->as<Assign>()->value, statement->location);
    return chosen ? Block{keep, assign(chosen, logical(true))} : Block{keep};
  });
  if (chosen)
    compute.insert(compute.begin(), assign(chosen, logical(false)));
  append(code, {loops(compute), loops({ifThen(chosen ? chosen : logical(true), {assign(target, value)})})});
  return code;
}

} // namespace narabi::distribute
