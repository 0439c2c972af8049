#include "optimize/lanes.h"

#include "analysis/signs.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"
#include "optimize/fences.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;
using analysis::isNonNegative;
using analysis::Store;
using Kind = Fold::Kind;

namespace {

constexpr int vectorBytes = 32;
/// Positions are kept in 4-byte lanes.
constexpr std::int64_t maxLocatedTrips = 2000000000;

bool isLocated(const Fold& fold) {
  return fold.kind == Kind::Last || !fold.payloads.empty() ||
         (fold.isExtremum() && fold.lastWins && fold.type().isReal());
}

bool mayMeetNaN(const Fold& fold) {
  return fold.isExtremum() && fold.onNaN != Fold::OnNaN::Skips;
}

/// Lanes may end on zeros of both signs, and cannot tell which came first.
bool mayTieOnZero(const Fold& fold) {
  return fold.isExtremum() && fold.type().isReal() && !isLocated(fold) &&
         fold.onNaN != Fold::OnNaN::Unspecified && !fold.zerosAreAlike && !isNonNegative(fold.term);
}

/// Terms of one sign overflow in any order or in none.
bool mayOverflow(const Fold& fold) {
  return fold.rounds() && (fold.kind == Kind::Product || !isNonNegative(fold.term));
}

Expr magnitude(Expr value) {
  return value->type.isComplex() ? add(absolute(realPart(value)), absolute(imaginaryPart(value)))
                                 : absolute(value);
}

/// The lanes of one fold.
struct Accumulator {
  /// An array with one element for each lane, and the fold that merges them.
  struct Register {
    Var lanes = nullptr;
    Fold merge;
  };
  const Fold* fold;
  Register value;
  Register watch;       ///< Shows a NaN, or the smallest size of a product.
  Var places = nullptr; ///< One more than the offset of the block in which each lane last won.
  Var suspect = nullptr;
};

class LaneWriter {
public:
  explicit LaneWriter(const LaneJob& job) : job(job) {
    chooseWidth();
    for (const Fold& fold : job.folds)
      accumulators.push_back(makeAccumulator(fold));
  }

  Block run() {
    Block code = {assign(block, job.from)};
    for (Accumulator& accumulator : accumulators)
      remember(accumulator, code);
    Expr length = normalized(subtract(job.to, job.from));
    Expr enough = binary(Op::GreaterEqual, length, integer(width));
    if (std::ranges::any_of(job.folds, isLocated))
      enough = both(enough, less(length, integer(maxLocatedTrips)));
    if (job.unrolled)
      append(code, inLanes());
    else
      code.push_back(ifThen(enough, inLanes()));
    code.push_back(doLoop(job.counter, read(block), add(job.to, -1), oneAtATime()));
    for (const Accumulator& accumulator : accumulators)
      check(accumulator, code);
    return job.unrolled ? unrollLanes(code, lane, arrays) : code;
  }

private:
  void chooseWidth() {
    std::vector<Expr> values;
    values.reserve(job.folds.size() + job.stores.size());
    for (const Fold& fold : job.folds)
      values.push_back(fold.term ? fold.term : fold.mask);
    for (const Store& store : job.stores)
      values.push_back(store.value);
    forEachNode(values, [&](Expr node) {
      if (node->op == Op::Element || node->type.isFloating())
        dataKind = std::max(dataKind, node->type.kind);
    });
    const bool complex =
        std::ranges::any_of(job.folds, [](const Fold& fold) { return fold.type().isComplex(); });
    narrow = vectorBytes / std::min(dataKind, 8) / (complex ? 2 : 1);
    // Four vectors hide the latency of one cheap fold; more work or more folds need fewer.
    const int vectors = job.folds.size() > 2 || operationsOf(values) > 16 ? 2 : 4;
    width = job.unrolled ? narrow : std::max(8, narrow * vectors);
  }

  Var laneArray(const std::string& name, Type type) {
    Var array = temporaryArray(name, type, 0, width - 1);
    arrays.insert(array);
    return array;
  }

  Accumulator::Register makeRegister(const std::string& name, Type type, Kind kind) {
    Var lanes = laneArray(name, type);
    return {lanes, {.kind = kind, .state = {lanes}}};
  }

  Accumulator makeAccumulator(const Fold& fold) {
    Accumulator result{&fold};
    const std::string name = fold.state[0]->name;
    const Type asWide{Category::Integer, std::min(dataKind, 8)};
    if (fold.kind != Kind::Last)
      result.value = makeRegister(name + "_lanes", fold.type().isLogical() ? asWide : fold.type(), fold.kind);
    if (mayMeetNaN(fold))
      result.watch = makeRegister(name + "_nan", fold.type(), Kind::Sum);
    else if (fold.kind == Kind::Product && fold.rounds())
      result.watch = makeRegister(name + "_least", fold.type().realPart(), Kind::Min);
    // There is no vector maximum of 8-byte integers before AVX-512.
    if (isLocated(fold))
      result.places = laneArray(name + "_places", dataKind >= 8 ? real8Type : int4Type);
    return result;
  }

  void remember(Accumulator& accumulator, Block& code) {
    const Fold& fold = *accumulator.fold;
    if (!mayOverflow(fold) && !mayMeetNaN(fold) && !mayTieOnZero(fold))
      return;
    accumulator.suspect = temporary("suspect", logicalType);
    Expr state = read(fold.state[0]);
    code.push_back(assign(accumulator.suspect, mayMeetNaN(fold) ? notEqual(state, state) : logical(false)));
    if (job.doubt)
      return;
    for (const Store& store : stepOf(fold, job.next))
      code.push_back(assign(incoming[store.element->variable] =
                                temporary(store.element->variable->name + "_in", store.element->type),
                            store.element));
  }

  Expr at(Var array, Expr index = nullptr) const { return element(array, {index ? index : read(lane)}); }

  Stmt eachLane(int lanes, Block body) const {
    return doLoop(lane, integer(0), integer(lanes - 1), std::move(body));
  }

  static std::vector<const Accumulator::Register*> registersOf(const Accumulator& accumulator) {
    std::vector<const Accumulator::Register*> registers = {&accumulator.value, &accumulator.watch};
    std::erase_if(registers, [](const auto* one) { return !one->lanes; });
    return registers;
  }

  /// The term of a minimum or maximum, or 0 where the mask is false.
  static Expr probe(const Fold& fold) {
    return rewrite(fold.term,
                   [&](Expr node) { return node == fold.identity() ? number(0, node->type) : node; });
  }

  void addUpdates(const Accumulator& accumulator, std::vector<Store>& stores) const {
    const Fold& fold = *accumulator.fold;
    Expr soFar = accumulator.value.lanes ? at(accumulator.value.lanes) : nullptr;
    if (accumulator.places) {
      // Written as a maximum, because the back end turns `if (wins) place = here` into a slow masked store.
      const Type type = accumulator.places->type;
      Expr wins =
          fold.kind == Kind::Last ? fold.mask : andThen(fold.mask, skippingNaN(fold).beats(fold.term, soFar));
      Expr here = select(wins, read(mark(type)), number(0, type));
      stores.push_back(
          always(at(accumulator.places), intrinsic("max", type, {at(accumulator.places), here})));
    }
    if (!soFar)
      return;
    Expr term = fold.term;
    if (term->type.isLogical())
      term = select(term, number(1, soFar->type), number(0, soFar->type));
    Expr updated = accumulator.value.merge.combine(soFar, term);
    stores.push_back(always(soFar, updated));
    if (const auto& watch = accumulator.watch; watch.lanes)
      stores.push_back(
          always(at(watch.lanes),
                 watch.merge.combine(at(watch.lanes), mayMeetNaN(fold) ? probe(fold) : magnitude(updated))));
  }

  static Fold skippingNaN(Fold fold) {
    fold.onNaN = Fold::OnNaN::Skips;
    return fold;
  }

  Var mark(Type type) const { return type.isReal() ? realMark : integerMark; }

  /// Whole blocks of `lanes` iterations, from `block` on.
  Block sweep(int lanes) const {
    std::vector<Store> stores;
    for (const Accumulator& accumulator : accumulators)
      addUpdates(accumulator, stores);
    stores.insert(stores.end(), job.stores.begin(), job.stores.end());
    Block body = {eachLane(lanes, substitute(evaluate(stores, job.safeLoads),
                                             {{read(job.counter), add(read(block), read(lane))}}))};
    Block code;
    for (Var counted : {realMark, integerMark})
      if (variablesOf(body).contains(counted)) {
        code.push_back(assign(counted, number(1, counted->type)));
        body.push_back(assign(counted, add(read(counted), number(lanes, counted->type))));
      }
    // Unrolled and jammed, the lanes would stay in memory.
    if (lanes > narrow)
      body.push_back(fence());
    Var start = temporary("start", indexType);
    code.push_back(assign(start, read(block)));
    code.push_back(doLoop(block, read(start), add(job.to, -lanes), body, lanes));
    return code;
  }

  /// Merges `from` lanes into `to`, pairwise.
  Block halve(const Accumulator::Register& lanes, int from, int to) const {
    Block code;
    for (int half = from / 2; half >= to; half /= 2)
      code.push_back(eachLane(
          half,
          evaluate({always(at(lanes.lanes),
                           lanes.merge.combine(at(lanes.lanes), at(lanes.lanes, add(read(lane), half))))})));
    return code;
  }

  Block inLanes() {
    Block start;
    for (const Accumulator& accumulator : accumulators) {
      for (const auto* lanes : registersOf(accumulator))
        start.push_back(assign(at(lanes->lanes), lanes->merge.identity()));
      if (accumulator.places)
        start.push_back(assign(at(accumulator.places), number(0, accumulator.places->type)));
    }
    Block code = {eachLane(width, start)};
    append(code, sweep(width));
    int lanes = width;
    // Up to `width` - 1 additions in a row would be most of a short loop's time.
    if (width > 2 * narrow && std::ranges::all_of(job.folds, [](const Fold& fold) {
          return fold.kind == Kind::Sum && fold.rounds();
        })) {
      for (const Accumulator& accumulator : accumulators)
        append(code, halve(accumulator.value, width, narrow));
      append(code, sweep(lanes = narrow));
    }
    for (const Accumulator& accumulator : accumulators)
      append(code, accumulator.places ? mergeLocated(accumulator) : mergeValues(accumulator, lanes));
    return code;
  }

  Stmt suspectIf(const Accumulator& accumulator, Expr condition) const {
    return assign(accumulator.suspect, either(read(accumulator.suspect), condition));
  }

  /// Leaves the merged value in `total`, and the lanes as they were.
  Block mergeCopy(const Accumulator::Register& lanes, Expr& total) {
    const auto copy = makeRegister("merged", lanes.lanes->type, lanes.merge.kind);
    Block code = {eachLane(width, {assign(at(copy.lanes), at(lanes.lanes))})};
    append(code, halve(copy, width, 1));
    total = at(copy.lanes, integer(0));
    return code;
  }

  Block checkWatch(const Accumulator& accumulator, int lanes) const {
    if (!accumulator.watch.lanes)
      return {};
    Block code = halve(accumulator.watch, lanes, 1);
    Expr seen = at(accumulator.watch.lanes, integer(0));
    code.push_back(
        suspectIf(accumulator, mayMeetNaN(*accumulator.fold) ? notEqual(seen, seen) : isOutOfRange(seen)));
    return code;
  }

  Block mergeValues(const Accumulator& accumulator, int lanes) {
    const Fold& fold = *accumulator.fold;
    Var values = accumulator.value.lanes;
    Block code = checkWatch(accumulator, lanes);
    Expr state = read(fold.state[0]);
    if (fold.kind == Kind::Product && fold.rounds()) {
      code.push_back(eachLane(
          lanes, {assign(state, multiply(state, at(values))), suspectIf(accumulator, isOutOfRange(state))}));
      return code;
    }
    Expr total = at(values, integer(0));
    if (mayTieOnZero(fold)) {
      append(code, mergeCopy(accumulator.value, total));
      Expr zero = number(0, fold.type());
      auto sign = [&](Expr value) { return intrinsic("sign", fold.type(), {number(1, fold.type()), value}); };
      Stmt compare =
          suspectIf(accumulator, both(equal(at(values), zero), notEqual(sign(at(values)), sign(total))));
      code.push_back(ifThen(equal(total, zero), {eachLane(lanes, {compare})}));
    } else {
      append(code, halve(accumulator.value, lanes, 1));
    }
    if (fold.type().isLogical())
      total = notEqual(total, number(0, total->type));
    append(code, evaluate({always(state, skippingNaN(fold).combine(state, total))}));
    return code;
  }

  /// Finds the iteration that won, and runs just that one as the source has it.
  Block mergeLocated(const Accumulator& accumulator) {
    const Fold& fold = *accumulator.fold;
    const Type type = accumulator.places->type;
    Block code = checkWatch(accumulator, width);
    Expr won = greater(at(accumulator.places), number(0, type));
    if (fold.kind != Kind::Last) {
      Expr best = nullptr;
      append(code, mergeCopy(accumulator.value, best));
      won = both(won, equal(at(accumulator.value.lanes), best));
    }
    const auto offsets =
        makeRegister("offsets", type, fold.kind == Kind::Last || fold.lastWins ? Kind::Max : Kind::Min);
    Expr offset = add(at(accumulator.places), convert(convert(read(lane), int4Type), type));
    code.push_back(
        eachLane(width, {assign(at(offsets.lanes), merge(offset, offsets.merge.identity(), won))}));
    append(code, halve(offsets, width, 1));
    Expr winner = at(offsets.lanes, integer(0));
    Block replay = {assign(job.counter, add(add(job.from, convert(winner, indexType)), -1))};
    append(replay, evaluate(stepOf(fold, job.next), job.safeLoads));
    code.push_back(ifThen(notEqual(winner, offsets.merge.identity()), replay));
    return code;
  }

  Block oneAtATime() const {
    std::vector<Store> stores;
    for (const Accumulator& accumulator : accumulators) {
      const Fold& fold = *accumulator.fold;
      std::ranges::copy(stepOf(fold, job.next), std::back_inserter(stores));
      if (mayMeetNaN(fold))
        stores.push_back(always(read(accumulator.suspect),
                                either(read(accumulator.suspect), notEqual(fold.term, fold.term))));
    }
    stores.insert(stores.end(), job.stores.begin(), job.stores.end());
    return inOrder(stores);
  }

  /// The back end would vectorise all but the rounding folds themselves, which only makes much code.
  Block inOrder(const std::vector<Store>& stores) const {
    Block body = evaluate(stores, job.safeLoads);
    if (!job.unrolled && std::ranges::any_of(job.folds, &Fold::rounds))
      body.push_back(fence());
    return body;
  }

  void check(const Accumulator& accumulator, Block& code) const {
    if (!accumulator.suspect)
      return;
    const Fold& fold = *accumulator.fold;
    Expr suspect = read(accumulator.suspect);
    if (mayOverflow(fold))
      suspect = either(suspect, notFinite(read(fold.state[0])));
    if (job.doubt) {
      code.push_back(assign(job.doubt, either(read(job.doubt), suspect)));
      return;
    }
    const std::vector<Store> step = stepOf(fold, job.next);
    Block again;
    for (const Store& store : step)
      again.push_back(assign(store.element, read(incoming.at(store.element->variable))));
    again.push_back(doLoop(job.counter, job.from, add(job.to, -1), inOrder(step)));
    code.push_back(ifThen(suspect, again));
  }

  const LaneJob& job;
  int dataKind = 4;
  int narrow = 0; ///< The lanes of one vector.
  int width = 0;
  Var lane = temporary("lane", indexType);
  Var block = temporary("block", indexType);
  Var realMark = temporary("mark", real8Type);
  Var integerMark = temporary("mark", int4Type);
  VarSet arrays;
  VarMap<Var> incoming;
  std::vector<Accumulator> accumulators;
};

} // namespace

bool fitsLanes(const Fold& fold) {
  return fold.isReduction() && isVectorType(fold.type());
}

bool revisitsInputs(const Fold& fold) {
  return isLocated(fold) || mayOverflow(fold) || mayMeetNaN(fold) || mayTieOnZero(fold);
}

std::vector<Store> stepOf(const Fold& fold, const VarMap<Expr>& next) {
  std::vector<Store> stores;
  for (const auto& [variable, value] : fold.payloads)
    stores.push_back(always(read(variable), next.at(variable)));
  for (Var variable : fold.state)
    stores.push_back(always(read(variable), next.at(variable)));
  return stores;
}

Expr isOutOfRange(Expr product) {
  const Type type = product->type.realPart();
  return either(notFinite(product), less(magnitude(product), intrinsic("tiny", type, {number(0, type)})));
}

Block emitLanes(const LaneJob& job) {
  return LaneWriter(job).run();
}

} // namespace narabi::optimize
