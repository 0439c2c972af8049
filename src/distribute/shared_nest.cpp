#include "distribute/shared_nest.h"

#include "distribute/request.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/partials.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

class SharedNest {
public:
  SharedNest(const Nest& nest, const Partition& partition) : nest(nest), partition(partition) {
    for (const int level : dealtLevels(partition)) {
      const std::string name = nest.levels[level].loop().index->name;
      own[level] = {read(temporary(name + "_least", indexType)),
                    read(temporary(name + "_greatest", indexType))};
    }
  }

  Block write(const VarSet& liveAfter, std::int64_t site) const {
    Block code = {beginNest(nest, partition, site, strips)};
    append(code, partition.relays ? withRelay() : withShares());
    Expr runs = logical(true);
    for (const auto& [level, range] : own)
      if (const auto& indices = nest.levels[level].indices)
        runs = both(runs, binary(Op::LessEqual, indices->least, indices->greatest));
    code = {ifThen(runs, code)};
    append(code, finalIndices(0, liveAfter));
    return code;
  }

private:
  /// The loop over this rank's indices.
  Block cut(int level, Loop loop) const {
    if (own.contains(level)) {
      const auto& [least, greatest] = own.at(level);
      const std::int64_t step = loop.step->integer;
      Expr first = convert(loop.first, indexType);
      Expr skipped =
          maximum(normalized(step > 0 ? subtract(least, first) : subtract(first, greatest)), integer(0));
      Expr start = std::abs(step) > 1
                       ? add(first, multiply(integer(step), divide(add(skipped, std::abs(step) - 1),
                                                                   integer(std::abs(step)))))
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
    }
    return {replaceKind(nest.levels[level].statement, std::move(loop))};
  }

  Stmt loops(const Block& body) const {
    return nest.rebuilt(body, [&](int level, Loop loop) { return cut(level, std::move(loop)); });
  }

  /// Computes into scratch arrays, and then stores.
  Block readsFirst() const {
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
    Expr chosen = stores(body.back())
                      ? nullptr
                      : element(scratchArray("chosen", logicalType, dimensions, code), indices);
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

  Block eachStrip(const Block& work) const {
    Var ranges = temporaryArray("ranges", indexType, 0, std::max<std::int64_t>(2 * std::ssize(own) - 1, 0));
    Block body = {call("narabi_next_strip", {read(ranges)})};
    for (const auto& [level, range] : own)
      for (Expr end : {range.least, range.greatest})
        body.push_back(assign(end, element(ranges, {integer(std::ssize(body) - 1)})));
    append(body, work);
    return {partition.stripped < 0 ? ifThen(greater(read(strips), integer(0)), body)
                                   : doLoop(temporary("strip", indexType), integer(1), read(strips), body),
            call("narabi_end_nest", {})};
  }

  Block ownPart() const {
    return partition.order == Partition::Order::ReadsFirst ? readsFirst()
                                                           : Block{loops(nest.levels.back().loop().body)};
  }

  static Stmt withScalars(const std::string& name, const std::vector<Expr>& places, Expr last = nullptr) {
    std::vector<Expr> arguments = scalarArguments(places);
    if (last)
      arguments.push_back(last);
    return call(name, arguments);
  }

  Block withShares() const {
    const optimize::Partials partials(partition.scalars, nullptr, 1);
    if (partials.results().empty())
      return eachStrip(ownPart());
    // The loop works on the scalars themselves, while the shares keep the incoming values.
    std::vector<Expr> places;
    Block swap;
    for (Var scalar : partials.results()) {
      Var held = temporary(scalar->name + "_held", scalar->type);
      places.push_back(partials.share(scalar, integer(0)));
      append(swap,
             {assign(held, read(scalar)), assign(scalar, places.back()), assign(places.back(), read(held))});
    }
    Var share = temporary("share", indexType);
    Block merge = {withScalars("narabi_take_share", places, read(share))};
    append(merge, partials.merge(integer(0)));
    Block code;
    for (const Block& part : {partials.clearFlags(),
                              partials.start(integer(0)),
                              swap,
                              eachStrip(partials.noteAssignments(ownPart())),
                              swap,
                              {withScalars("narabi_share", places, read(shares)),
                               doLoop(share, integer(0), add(read(shares), -1), merge)}})
      append(code, part);
    return code;
  }

  Block withRelay() const {
    VarSet scalars;
    for (const analysis::Fold& fold : partition.scalars.folds) {
      scalars.insert(fold.state.begin(), fold.state.end());
      for (const auto& [variable, value] : fold.payloads)
        scalars.insert(variable);
    }
    for (const auto& [variable, value] : partition.scalars.lastValues)
      scalars.insert(variable);
    std::vector<Expr> places;
    Block save;
    Block restore;
    for (Var scalar : scalars) {
      places.push_back(read(temporary(scalar->name + "_passed", scalar->type)));
      save.push_back(assign(places.back(), read(scalar)));
      restore.push_back(assign(scalar, places.back()));
    }
    const auto ifShared = [&](const char* name) {
      return Block{ifThen(logical(!own.empty()), {withScalars(name, places)})};
    };
    Block work;
    for (const Block& part :
         {ifShared("narabi_receive_scalars"), restore, ownPart(), save, ifShared("narabi_pass_scalars")})
      append(work, part);
    Block code;
    for (const Block& part : {save,
                              eachStrip(work),
                              {withScalars("narabi_share", places, read(shares)),
                               withScalars("narabi_take_share", places, add(read(shares), -1))},
                              restore})
      append(code, part);
    return code;
  }

  /// The values that the serial loops leave in their indices.
  Block finalIndices(std::size_t level, const VarSet& liveAfter) const {
    if (level == nest.levels.size())
      return {};
    const Loop& loop = nest.levels[level].loop();
    Block code = finalIndices(level + 1, liveAfter);
    if (!code.empty())
      code = {ifThen(greater(tripCount(loop), integer(0)), code)};
    if (liveAfter.contains(loop.index))
      code.push_back(assign(loop.index, indexAt(loop, maximum(tripCount(loop), integer(0)))));
    return code;
  }

  const Nest& nest;
  const Partition& partition;
  std::map<int, analysis::Range> own; ///< This rank's indices, by level.
  Var strips = temporary("strips", indexType);
  Var shares = temporary("shares", indexType);
};

} // namespace

Block shareNest(const Nest& nest, const Partition& partition, const VarSet& liveAfter, std::int64_t site) {
  return SharedNest(nest, partition).write(liveAfter, site);
}

Var scratchArray(const std::string& name, Type type, std::vector<Dimension> dimensions, Block& allocation) {
  Var array =
      makeVariable({.name = name, .type = type, .dimensions = std::move(dimensions), .isScratch = true});
  allocation.push_back(call("allocate", {read(array)}));
  return array;
}

} // namespace narabi::distribute
