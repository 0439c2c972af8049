#include "distribute/request.h"

#include "ir/build.h"
#include "ir/print.h"

#include "cluster/narabi_cluster.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

/// Stands for the ends of a range that is not known.
constexpr std::int64_t farIndex = std::int64_t{1} << 40;

using Words = std::vector<Expr>;

Expr addressOf(Expr place) {
  return intrinsic("narabi_address", indexType, {place});
}

Expr startOf(Var array) {
  std::vector<Expr> lower;
  std::ranges::transform(array->dimensions, std::back_inserter(lower), &Dimension::lower);
  return addressOf(array->isArray() ? element(array, lower) : read(array));
}

Expr inUsersScope(const std::string& text, Type type = indexType) {
  return read(makeVariable(
      {.name = "text", .type = type, .origin = Variable::Origin::Captured, .spelling = {{text}}}));
}

void describe(Var array, Words& words) {
  static_assert(static_cast<int>(Placement::Lifetime::Borrowed) == NarabiBorrowed);
  const Placement placement = array->placement.value_or(Placement{});
  words.insert(words.end(),
               {startOf(array), integer(array->type.bytes()), integer(static_cast<int>(placement.lifetime)),
                integer(array->rank()), integer(std::ssize(placement.axes))});
  for (const Dimension& dimension : array->dimensions)
    words.insert(words.end(), {dimension.lower, dimension.upper});
  for (const auto& [dimension, stride, offset, lower, upper, blockSize, ranks] : placement.axes)
    words.insert(words.end(), {integer(dimension), inUsersScope(stride), inUsersScope(offset),
                               lower.empty() ? array->dimensions[dimension].lower : inUsersScope(lower),
                               upper.empty() ? array->dimensions[dimension].upper : inUsersScope(upper),
                               inUsersScope(blockSize), inUsersScope(ranks)});
}

class Request {
public:
  Request(const Nest& nest, std::vector<int> levels) : nest(nest), levels(std::move(levels)) {}

  void add(const Reference& reference, NarabiMode mode) {
    add(reference, mode, {levels.begin(), levels.end()});
  }

  void add(const Reference& reference, NarabiMode mode, const std::set<int>& kept) {
    Var array = reference.array();
    if (std::ranges::count(arrays, array) == 0)
      arrays.push_back(array);
    Words access = {integer(std::ranges::find(arrays, array) - arrays.begin()), integer(mode)};
    for (int d = 0; d < array->rank(); ++d) {
      const Span span = nest.spanOf(reference, d, kept);
      access.insert(access.end(),
                    {integer(span.level < 0 ? -1 : std::ranges::find(levels, span.level) - levels.begin()),
                     integer(span.coefficient), span.least, span.greatest});
    }
    if (std::ranges::count(accesses, access) == 0)
      accesses.push_back(access);
  }

  bool isEmpty() const { return accesses.empty(); }

  Stmt call(std::int64_t site, NarabiRunning running, int stripped, Var strips) const {
    Words words = {integer(site),
                   integer(std::ssize(levels)),
                   integer(std::ssize(arrays)),
                   integer(std::ssize(accesses)),
                   integer(running),
                   integer(stripped < 0 ? -1 : std::ranges::find(levels, stripped) - levels.begin())};
    for (const int level : levels) {
      const auto range =
          nest.levels[level].indices.value_or(analysis::Range{integer(-farIndex), integer(farIndex)});
      words.insert(words.end(), {range.least, range.greatest,
                                 integer(nest.levels[level].loop().step->integer > 0 ? 1 : -1)});
    }
    for (Var array : arrays)
      describe(array, words);
    for (const Words& access : accesses)
      words.insert(words.end(), access.begin(), access.end());
    return ir::call("narabi_begin_nest", {wordList(words), read(strips)});
  }

private:
  const Nest& nest;
  std::vector<int> levels;
  std::vector<Var> arrays;
  std::vector<Words> accesses;
};

NarabiMode modeOf(const Nest& nest, const Partition& partition, const Reference& reference) {
  Var array = reference.array();
  if (partition.accumulated.contains(array))
    return array->type.isInteger() ? NarabiAddInteger
           : array->type.kind == 4 ? NarabiAddReal4
                                   : NarabiAddReal8;
  if (partition.inTurn.contains(array))
    return NarabiUpdateInTurn;
  if (reference.isWrite)
    return NarabiWrite;
  const bool changes = std::ranges::any_of(
      nest.references, [&](const Reference& other) { return other.isWrite && other.array() == array; });
  return changes && partition.order == Partition::Order::Pipeline ? NarabiReadNew : NarabiRead;
}

} // namespace

std::vector<int> dealtLevels(const Partition& partition) {
  std::set<int> levels = partition.levels;
  if (partition.stripped >= 0)
    levels.insert(partition.stripped);
  return {levels.begin(), levels.end()};
}

Stmt beginNest(const Nest& nest, const Partition& partition, std::int64_t site, Var strips) {
  Request request(nest, dealtLevels(partition));
  // A level that is only cut into strips must not be split among ranks, whoever owns the home.
  const bool isSplit = partition.stripped < 0 || partition.levels.contains(partition.stripped);
  request.add(partition.home, isSplit ? modeOf(nest, partition, partition.home) : NarabiRead,
              partition.levels);
  for (const Reference& reference : nest.references) {
    const NarabiMode mode = modeOf(nest, partition, reference);
    if (!partition.fresh.contains(reference.array()) && (reference.array()->placement || mode != NarabiRead))
      request.add(reference, mode);
  }
  return request.call(site, partition.inAnyOrder ? NarabiInAnyOrder : NarabiInOrder, partition.stripped,
                      strips);
}

Block fetchForAll(const Nest& nest, std::int64_t site) {
  Request request(nest, {});
  for (const Reference& reference : nest.references)
    if (!reference.isWrite && reference.array()->placement)
      request.add(reference, NarabiRead);
  return request.isEmpty() ? Block{}
                           : Block{request.call(site, NarabiEverywhere, -1, temporary("strips", indexType))};
}

Stmt satisfy(const Need& need) {
  if (need.kind == Need::Kind::Whole)
    return call("narabi_make_whole", {startOf(need.array)});
  if (need.kind == Need::Kind::Element)
    return call("narabi_fetch_element",
                {startOf(need.array), addressOf(inUsersScope(need.element, need.array->type)),
                 integer(need.array->type.bytes())});
  Words words;
  describe(need.array, words);
  return call("narabi_spread", {wordList(words)});
}

std::vector<std::string> guardsFor(Var array, bool described) {
  std::vector<std::string> guards = array->availability;
  if (described && array->layout != Variable::Layout::Contiguous)
    guards.push_back("is_contiguous(" + userSpelling(array, {}) + ")");
  return guards;
}

Stmt callWithScalars(const std::string& name, const std::vector<Expr>& places, Expr last) {
  Words words;
  for (Expr place : places)
    words.insert(words.end(), {addressOf(place), integer(place->type.bytes())});
  std::vector<Expr> arguments = {integer(std::ssize(places)), wordList(words)};
  if (last)
    arguments.push_back(last);
  return call(name, arguments);
}

Parcel::Parcel(const VarSet& scalars) {
  for (Var scalar : scalars) {
    places.push_back(read(temporary(scalar->name + "_passed", scalar->type)));
    pack.push_back(assign(places.back(), read(scalar)));
    unpack.push_back(assign(scalar, places.back()));
  }
}

Block Parcel::through(const std::string& entry, Expr last) const {
  Block code = pack;
  code.push_back(callWithScalars(entry, places, last));
  append(code, unpack);
  return code;
}

} // namespace narabi::distribute
