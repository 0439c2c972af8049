#include "distribute/request.h"

#include "cluster/narabi_cluster.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

/// Stands for the ends of a range that is not known.
constexpr std::int64_t farIndex = std::int64_t{1} << 40;

NarabiNumbers numbersOf(Type type) {
  return type.isInteger()   ? NarabiIntegers
         : type.isLogical() ? NarabiLogicals
         : type.kind == 4   ? NarabiReals4
                            : NarabiReals8;
}

struct Access {
  Var array;
  NarabiMode mode;
  int stage;
  std::vector<Span> spans;

  bool operator==(const Access&) const = default;

  /// Grows by the other, if the two together are one box.
  bool absorb(const Access& other) {
    if (array != other.array || mode != other.mode || stage != other.stage)
      return false;
    const auto [own, theirs] = std::ranges::mismatch(spans, other.spans);
    if (own == spans.end())
      return true;
    const auto gap = [](Expr from, Expr to) { return (Polynomial(to) - Polynomial(from)).constant(); };
    const auto before = gap(theirs->greatest, own->least);
    const auto after = gap(own->greatest, theirs->least);
    if (own->level >= 0 || theirs->level >= 0 || !std::equal(own + 1, spans.end(), theirs + 1) ||
        before.value_or(2) > 1 || after.value_or(2) > 1 || !gap(own->least, theirs->least))
      return false;
    own->least = *gap(own->least, theirs->least) < 0 ? theirs->least : own->least;
    own->greatest = *gap(own->greatest, theirs->greatest) > 0 ? theirs->greatest : own->greatest;
    return true;
  }
};

class Request {
public:
  /// With no partition, every rank runs all of it.
  Request(const Nest& nest, const Partition* partition)
      : nest(nest), partition(partition), levels(partition ? dealtLevels(*partition) : std::vector<int>{}) {}

  void add(const Reference& reference, NarabiMode mode) {
    add(reference, mode, {levels.begin(), levels.end()});
  }

  void add(const Reference& reference, NarabiMode mode, const std::set<int>& kept) {
    std::vector<Span> spans;
    spans.reserve(reference.array()->rank());
    for (int d = 0; d < reference.array()->rank(); ++d)
      spans.push_back(nest.spanOf(reference, d, kept));
    add(reference.array(), mode, 0, spans);
  }

  void addAll(Var array, NarabiMode mode, int stage) {
    std::vector<Span> spans;
    spans.reserve(array->rank());
    for (const auto& [lower, upper] : array->dimensions)
      spans.push_back({-1, 0, lower, upper});
    add(array, mode, stage, spans);
  }

  bool isEmpty() const { return accesses.empty(); }

  Block tables() const {
    Block code;
    for (Var array : arrays)
      append(code, ensureTables(array));
    return code;
  }

  Expr words(std::int64_t site) const {
    const NarabiRunning running = !partition              ? NarabiEverywhere
                                  : partition->overlaps   ? NarabiOverlapping
                                  : partition->inAnyOrder ? NarabiInAnyOrder
                                                          : NarabiInOrder;
    Words words = {integer(site),
                   integer(std::ssize(levels)),
                   integer(std::ssize(arrays)),
                   integer(std::ssize(accesses)),
                   integer(running),
                   placeOf(partition ? partition->stripped : -1)};
    for (const int level : levels) {
      const auto range =
          nest.levels[level].indices.value_or(analysis::Range{integer(-farIndex), integer(farIndex)});
      words.insert(words.end(), {range.least, range.greatest,
                                 integer(nest.levels[level].loop().step->integer > 0 ? 1 : -1),
                                 integer(partition->stepping.contains(level) ? 1 : 0)});
    }
    for (Var array : arrays)
      describe(array, words);
    for (const auto& [array, mode, stage, spans] : accesses) {
      static_assert(static_cast<int>(Fold::Kind::Xor) + NarabiAdd == NarabiXor);
      const std::int64_t operation =
          mode == NarabiCombine ? static_cast<int>(partition->folded.at(array)) + std::int64_t{NarabiAdd} : 0;
      words.insert(words.end(), {integer(std::ranges::find(arrays, array) - arrays.begin()), integer(mode),
                                 integer(operation), integer(numbersOf(array->type)), integer(stage)});
      for (const Span& span : spans)
        words.insert(words.end(),
                     {placeOf(span.level), integer(span.coefficient), span.least, span.greatest});
    }
    return wordList(words);
  }

private:
  Expr placeOf(int level) const {
    return integer(level < 0 ? -1 : std::ranges::find(levels, level) - levels.begin());
  }

  void add(Var array, NarabiMode mode, int stage, const std::vector<Span>& spans) {
    if (std::ranges::count(arrays, array) == 0)
      arrays.push_back(array);
    Access access{array, mode, stage, spans};
    if (std::ranges::count(accesses, access) != 0)
      return;
    // Each plan costs time for each access. The first may be the home, and stays as it is.
    for (std::size_t other = 1; other < accesses.size() && stage == 0;)
      if (access.absorb(accesses[other])) {
        accesses.erase(accesses.begin() + static_cast<std::ptrdiff_t>(other));
        other = 1;
      } else {
        ++other;
      }
    accesses.push_back(access);
  }

  const Nest& nest;
  const Partition* partition;
  std::vector<int> levels;
  std::vector<Var> arrays;
  std::vector<Access> accesses;
};

NarabiMode modeOf(const Nest& nest, const Partition& partition, const Reference& reference) {
  Var array = reference.array();
  const auto isTouched = [&](bool byWrite) {
    return std::ranges::any_of(nest.references, [&](const Reference& other) {
      return other.isWrite == byWrite && other.array() == array;
    });
  };
  if (partition.folded.contains(array))
    return NarabiCombine;
  if (partition.inTurn.contains(array))
    return NarabiUpdateInTurn;
  if (!reference.isWrite)
    return isTouched(true) && partition.order == Partition::Order::Pipeline ? NarabiReadNew : NarabiRead;
  const std::vector<int> dealt = dealtLevels(partition);
  const bool overwrites = !isTouched(false) && !makesCalls({nest.levels[0].statement}) &&
                          nest.fillsSpans(reference, {dealt.begin(), dealt.end()});
  return overwrites ? NarabiOverwrite : NarabiWrite;
}

/// Whether an array is folded into at several places, which one access must cover.
bool hasSeveralPlaces(const Nest& nest, Var array) {
  const auto first = std::ranges::find(nest.references, array, &Reference::array);
  return std::ranges::any_of(nest.references, [&](const Reference& other) {
    return other.array() == array && other.subscripts != first->subscripts;
  });
}

Request requestFor(const Nest& nest, const Partition& partition, bool writes) {
  Request request(nest, &partition);
  const Inspection& inspection = partition.inspection;
  // A level that is only cut into strips must not be split among ranks, whoever owns the home.
  const bool isSplit = partition.stripped < 0 || partition.levels.contains(partition.stripped);
  if (partition.home)
    request.add(*partition.home, isSplit && writes ? modeOf(nest, partition, *partition.home) : NarabiRead,
                partition.levels);
  for (const auto& [array, isWrite, stage] : inspection.slots)
    request.addAll(array,
                   !isWrite || !writes                ? NarabiRead
                   : partition.folded.contains(array) ? NarabiCombine
                                                      : NarabiWrite,
                   stage);
  for (const Reference& reference : nest.references) {
    Var array = reference.array();
    const NarabiMode mode = modeOf(nest, partition, reference);
    if (partition.fresh.contains(array) || partition.scattered.contains(array) ||
        inspection.follows(reference) || (mode == NarabiRead ? !array->placement : !writes))
      continue;
    mode == NarabiCombine&& hasSeveralPlaces(nest, array) ? request.addAll(array, mode, 0)
                                                          : request.add(reference, mode);
  }
  return request;
}

Expr asWord(Var scalar) {
  if (scalar->type.isLogical())
    return merge(integer(1), integer(0), read(scalar));
  return scalar->type.isInteger()
             ? convert(read(scalar), indexType)
             : intrinsic("transfer", indexType, {convert(read(scalar), real8Type), integer(0)});
}

Expr isPatternAsserted(const Nest& nest, const Inspection& inspection) {
  const auto& assertion = nest.levels[0].loop().assertion;
  if (!assertion || assertion->reuseCondition.empty() ||
      !std::ranges::all_of(inspection.slots,
                           [&](const auto& slot) { return isListed(assertion->reused, slot.array); }))
    return integer(0);
  return merge(integer(1), integer(0), inUsersScope("(" + assertion->reuseCondition + ")", logicalType));
}

} // namespace

std::vector<int> dealtLevels(const Partition& partition) {
  std::set<int> levels = partition.levels;
  if (partition.stripped >= 0)
    levels.insert(partition.stripped);
  return {levels.begin(), levels.end()};
}

Block beginNest(const Nest& nest, const Partition& partition, std::int64_t site, Var strips, bool writes) {
  const Request request = requestFor(nest, partition, writes);
  return joined({request.tables(), {call("narabi_begin_nest", {request.words(site), read(strips)})}});
}

Block beginInspectedNest(const Nest& nest, const Partition& partition, std::int64_t site) {
  const Request request = requestFor(nest, partition, true);
  Block code = request.tables();
  Words scalars, arrays;
  std::int64_t arrayCount = 0;
  for (Var input : partition.inspection.inputs) {
    if (!input->isArray()) {
      scalars.push_back(asWord(input));
    } else if (input->programName != constantName) {
      ++arrayCount;
      arrays.insert(arrays.end(), {integer(input->guarded ? 1 : 0), integer(hasKnownSize(input) ? 1 : 0)});
      describe(input, arrays);
      if (input->guarded && !input->isDummy)
        code.push_back(call("narabi_guard", {descriptionOf(input)}));
    }
  }
  Words steering = {integer(std::ssize(scalars)), integer(arrayCount),
                    isPatternAsserted(nest, partition.inspection)};
  steering.insert(steering.end(), scalars.begin(), scalars.end());
  steering.insert(steering.end(), arrays.begin(), arrays.end());
  code.push_back(call("narabi_begin_inspected_nest", {request.words(site), wordList(steering)}));
  return code;
}

Block fetchForAll(const Nest& nest, std::int64_t site) {
  Request request(nest, nullptr);
  for (const Reference& reference : nest.references)
    if (!reference.isWrite && reference.array()->placement)
      request.add(reference, NarabiRead);
  return request.isEmpty()
             ? Block{}
             : Block{call("narabi_begin_nest", {request.words(site), read(temporary("strips", indexType))})};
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
