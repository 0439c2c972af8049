#include "optimize/stages.h"

#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"
#include "optimize/lanes.h"
#include "optimize/reasons.h"
#include "optimize/scans.h"

#include "narabi.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;
using analysis::Store;
using Kind = Fold::Kind;

namespace {

/// Buffers live on the stack, of which an OpenMP worker may have only two megabytes.
constexpr std::int64_t maxBufferBytes = std::int64_t{768} * 1024;
constexpr std::int64_t splitBreakEven = 64;
constexpr std::int64_t compactionBreakEven = 400;

enum class Method { Library, Lanes, Delay, Counter, Serial };

Method methodFor(const Fold& fold, const analysis::Dataflow& flow, const Context& context) {
  if (std::ranges::find(flow.compactions, fold.state[0], &analysis::Compaction::counter) !=
      flow.compactions.end())
    return Method::Counter;
  if (fold.kind == Kind::Delay)
    return Method::Delay;
  if (fold.rounds() && !context.mayReorder())
    return Method::Serial;
  // Lanes restart with each strip, whose length depends on the threads, so they take only what cannot round.
  if (fitsLanes(fold) && !fold.rounds())
    return Method::Lanes;
  return hasLibraryScan(fold) ? Method::Library : Method::Serial;
}

/// The largest parts of `value` that are evaluated whatever the data and do not read `state`.
void collectFreeParts(Expr value, const VarSet& state, ExprSet& seen, std::vector<Expr>& parts) {
  if (!seen.insert(value).second)
    return;
  if (!mentionsAny(value, state)) {
    parts.push_back(value);
    return;
  }
  for (Expr operand : value->operands) {
    collectFreeParts(operand, state, seen, parts);
    if (value->op == Op::Select)
      break;
  }
}

/// Where a fold's state lives between strips, and the chain that orders access to it.
struct Carrier {
  Var chain;
  std::vector<Store> homes; ///< `element` holds the scalar `value`.
};

class StageWriter {
public:
  StageWriter(const analysis::Dataflow& original, Var ticket, Context& context)
      : context(context), flow(context.mayReorder() ? splitComplexScans(original, splits, joins) : original),
        strip(flow, ticket), stores(flow.stores) {
    stages.setup = flow.initial;
    append(stages.setup, splits);
  }

  std::optional<Stages> run(Expr from, Expr to) {
    const auto& folds = flow.recurrences.folds;
    for (current = 0; current < folds.size(); ++current) {
      switch (methodFor(folds[current], flow, context)) {
      case Method::Library: scan(folds[current]); break;
      case Method::Lanes: lanes(folds[current]); break;
      case Method::Delay: delay(folds[current]); break;
      case Method::Counter: break;
      case Method::Serial: serial(folds[current]); break;
      }
    }
    const Block compress = compactions();
    lastValues();
    if (!stores.empty())
      strip.code.push_back(strip.sweep(stagedAll(stores), flow.ordering.empty()));
    append(strip.code, compress);
    if (strip.bufferBytes > maxBufferBytes)
      return std::nullopt;
    stages.body = strip.forEachStrip(from, to, folds.size() == 1 && stores.empty());
    append(stages.finish, joins);
    return stages;
  }

private:
  std::vector<Store> stagedAll(std::vector<Store> all) const {
    for (Store& store : all)
      store = strip.staged(store);
    return all;
  }

  /// What the stages after the current one evaluate, apart from the store `except`.
  std::vector<Expr> later(const Store* except = nullptr) const {
    std::vector<Expr> values;
    auto addStore = [&](const Store& store) {
      values.insert(values.end(), store.element->operands.begin(), store.element->operands.end());
      values.insert(values.end(), {store.guard, store.value});
    };
    for (const Store& store : stores)
      if (&store != except)
        addStore(store);
    for (const analysis::Compaction& compaction : flow.compactions)
      addStore(compaction.store);
    for (const auto& [variable, value] : flow.recurrences.lastValues)
      values.push_back(value);
    for (std::size_t i = current + 1; i < flow.recurrences.folds.size(); ++i) {
      const Fold& fold = flow.recurrences.folds[i];
      std::ranges::transform(stepOf(fold, flow.next), std::back_inserter(values), &Store::value);
      values.insert(values.end(), fold.coefficients.begin(), fold.coefficients.end());
      values.insert(values.end(), fold.constants.begin(), fold.constants.end());
      values.push_back(fold.term ? fold.term : logical(true));
    }
    return values;
  }

  /// One array for the state, as the runtime wants it, and one for each payload.
  Carrier carry(const Fold& fold) {
    Carrier carrier{temporaryArray("chain", indexType, 0, NarabiChainWords - 1)};
    stages.setup.push_back(assign(carrier.chain, integer(0)));
    Var state = temporaryArray(fold.state[0]->name + "_state", fold.type(), 0, std::ssize(fold.state) - 1);
    for (std::int64_t i = 0; i < std::ssize(fold.state); ++i) {
      Var home =
          fold.state[i]->type == state->type ? state : temporaryArray("state", fold.state[i]->type, i, i);
      carrier.homes.push_back(always(element(home, {integer(i)}), read(fold.state[i])));
    }
    for (const auto& [variable, value] : fold.payloads)
      carrier.homes.push_back(
          always(element(temporaryArray("payload", variable->type, 0, 0), {integer(0)}), read(variable)));
    for (const Store& home : carrier.homes) {
      stages.setup.push_back(assign(home.element, home.value));
      stages.finish.push_back(assign(home.value, home.element));
    }
    return carrier;
  }

  static Block withState(const Carrier& carrier, const Block& body) {
    Block code;
    for (const Store& home : carrier.homes)
      code.push_back(assign(home.value, home.element));
    append(code, body);
    for (const Store& home : carrier.homes)
      code.push_back(assign(home.element, home.value));
    return code;
  }

  void inTurn(const Fold& fold, const Block& body) {
    const Carrier carrier = carry(fold);
    auto inTeam = [&](const char* action) {
      return ifThen(binary(Op::GreaterEqual, strip.ticket(), integer(0)),
                    {call(action, {read(carrier.chain), strip.ticket()})});
    };
    strip.code.push_back(inTeam("narabi_await"));
    append(strip.code, withState(carrier, body));
    strip.code.push_back(inTeam("narabi_pass"));
  }

  /// Takes over the store of the fold's value, if nothing later needs the array's old contents or the
  /// fold's older values.
  Expr takeStore(const Fold& fold) {
    Expr next = flow.next.at(fold.state[0]);
    const VarSet state(fold.state.begin(), fold.state.end());
    for (auto store = stores.begin(); store != stores.end(); ++store) {
      Var array = store->element->variable;
      auto needsOld = [&](Expr value) {
        Expr rest = substitute(value, {{next, unknown(next->type)}});
        return mentions(rest, array) || mentionsAny(rest, state);
      };
      const bool ordered =
          std::ranges::any_of(flow.ordering, [&](const auto& d) { return d.earlier->array() == array; });
      if (fold.kind == Kind::Pair || store->value != next || !isLogical(store->guard, true) ||
          !strip.isStream(store->element) || ordered || std::ranges::any_of(later(&*store), needsOld))
        continue;
      Expr place = store->element;
      stores.erase(store);
      return place;
    }
    return nullptr;
  }

  void scan(const Fold& fold) {
    ScanCall scan = planScan(fold, *flow.iteration, strip);
    strip.flush(later());
    const int streams = fold.kind == Kind::Pair ? 2 : 1;
    const Carrier carrier = carry(fold);
    Var before = temporaryArray("before", fold.type(), 0, std::ssize(fold.state) - 1);
    std::vector<Store> step = stagedAll(stepOf(fold, flow.next));
    Expr out = fold.everyStep ? takeStore(fold) : nullptr;
    Var buffer = fold.everyStep && !out ? strip.buffer(fold.state[0]->name + "_values", fold.type(), streams)
                                        : nullptr;
    if (out && mentions(flow.next.at(fold.state[0]), out->variable))
      scan.flags |= NarabiInPlace;
    if (!fold.everyStep)
      scan.flags |= NarabiLastOnly;
    for (int i = 0; fold.everyStep && i < streams; ++i) {
      step.push_back(always(out ? out : strip.slot(buffer, i), step[i].value));
      strip.provide(flow.next.at(fold.state[i]), step.back().element);
    }

    Var range = temporaryArray("range", indexType, 0, 1);
    auto bound = [&](int i) { return element(range, {integer(i)}); };
    Expr unshared = !strip.isShared() ? logical(true)
                    : context.settings.ignoreCost
                        ? logical(false)
                        : less(flow.iteration->counter.trips, integer(NarabiShortestShared));
    Expr flags = merge(integer(scan.flags | NarabiUnshared), integer(scan.flags), unshared);
    std::vector<Expr> arguments = {read(carrier.chain), strip.ticket(), strip.length(), flags, read(range)};
    Expr state = carrier.homes[0].element;
    arguments.insert(arguments.end(),
                     {state, element(before, {integer(0)}),
                      fold.everyStep ? strip.address(out ? out : strip.slot(buffer)) : state});
    arguments.insert(arguments.end(), scan.operands.begin(), scan.operands.end());
    strip.code.push_back(assign(bound(0), integer(0)));
    Block attempt = {call(scan.name, arguments)};
    if (fold.type().isReal()) {
      attempt.push_back(ifThen(equal(bound(0), strip.length()), {makeStmt(Exit{})}));
      append(attempt,
             withState(carrier, {doLoop(strip.counter, add(strip.first(), bound(0)),
                                        add(add(strip.first(), bound(1)), -1), strip.evaluated(step))}));
      attempt.push_back(assign(bound(0), bound(1)));
      attempt = {makeStmt(Forever{attempt})};
    }
    append(strip.code, attempt);

    for (int i = 0; buffer && i < std::ssize(fold.state); ++i) {
      const int stream = streams == 2 ? i : 0;
      const int lag = streams == 2 ? 1 : i + 1;
      strip.code.push_back(
          assign(strip.slot(buffer, add(strip.first(), -lag), stream), element(before, {integer(i)})));
      strip.provide(read(fold.state[i]), strip.slot(buffer, add(read(strip.counter), -lag), stream));
    }
  }

  void lanes(Fold fold) {
    VarMap<Expr> next;
    for (const Store& store : stagedAll(stepOf(fold, flow.next)))
      next[store.element->variable] = store.value;
    for (Expr* part : {&fold.term, &fold.mask})
      *part = *part ? strip.staged(*part) : nullptr;
    inTurn(
        fold,
        emitLanes({strip.counter, strip.first(), strip.end(), {fold}, next, {}, flow.iteration->safeLoads}));
  }

  void delay(const Fold& fold) {
    Var variable = fold.state[0];
    Var buffer = strip.buffer(variable->name + "_values", variable->type);
    strip.fill(strip.slot(buffer), flow.next.at(variable));
    strip.flush(later());
    inTurn(fold, {assign(strip.slot(buffer, add(strip.first(), -1)), read(variable)),
                  assign(variable, strip.slot(buffer, add(strip.end(), -1)))});
    if (!flow.next.at(variable)->operands.empty())
      strip.provide(flow.next.at(variable), strip.slot(buffer));
    strip.provide(read(variable), strip.slot(buffer, add(read(strip.counter), -1)));
  }

  void serial(const Fold& fold) {
    const std::vector<Store> original = stepOf(fold, flow.next);
    VarSet state;
    for (const Store& store : original)
      state.insert(store.element->variable);
    ExprSet seen;
    std::vector<Expr> parts;
    for (const Store& store : original)
      collectFreeParts(store.value, state, seen, parts);
    for (Expr part : parts)
      if (mentions(strip.staged(part), strip.counter) && operationsOf(std::vector{strip.staged(part)}) > 3)
        strip.stream(part);
    strip.flush(later());

    std::vector<Store> step = stagedAll(original);
    Block body;
    if (Expr out = fold.everyStep ? takeStore(fold) : nullptr) {
      step.push_back(always(out, strip.staged(flow.next.at(fold.state[0]))));
      strip.provide(flow.next.at(fold.state[0]), out);
    } else if (fold.everyStep) {
      for (std::size_t i = 0; i < original.size(); ++i) {
        const Store& store = original[i];
        Var buffer = strip.buffer(store.element->variable->name + "_values", store.element->type);
        body.push_back(assign(strip.slot(buffer, add(strip.first(), -1)), store.element));
        step.push_back(always(strip.slot(buffer), step[i].value));
        strip.provide(store.element, strip.slot(buffer, add(read(strip.counter), -1)));
        if (!store.value->operands.empty())
          strip.provide(store.value, strip.slot(buffer));
      }
    }
    body.push_back(doLoop(strip.counter, strip.first(), add(strip.end(), -1), strip.evaluated(step)));
    inTurn(fold, body);
  }

  /// Stages what is kept, and returns the calls that store it.
  Block compactions() {
    Block calls;
    for (const Fold& fold : flow.recurrences.folds) {
      if (methodFor(fold, flow, context) != Method::Counter)
        continue;
      Var start = temporary("start", fold.type());
      Expr keep = strip.stream(convert(fold.term, int4Type));
      for (const auto& [store, counter] : flow.compactions) {
        if (counter != fold.state[0])
          continue;
        // An array can be read in place if all of it is there to read, and the last stage leaves it alone.
        const bool inPlace =
            flow.iteration->safeLoads.contains(store.value) &&
            std::ranges::none_of(
                flow.stores,
                [&](const Store& other) { return other.element->variable == store.value->variable; }) &&
            (!flow.iteration->varying.contains(store.value->variable) || flow.compactions.size() == 1);
        Expr values =
            inPlace ? strip.stream(store.value) : strip.slot(strip.buffer("kept", store.value->type));
        if (!inPlace)
          strip.fill(values, select(store.guard, store.value, nought(store.value->type)));
        calls.push_back(call("narabi_compress_" + std::to_string(store.value->type.bytes()),
                             {strip.length(), strip.address(keep), strip.address(values),
                              substitute(store.element, counter, read(start))}));
      }
      strip.flush({});
      Var kept = temporary("kept", int4Type);
      strip.code.push_back(assign(kept, integer(0)));
      strip.code.push_back(
          doLoop(strip.counter, strip.first(), add(strip.end(), -1), {assign(kept, add(read(kept), keep))}));
      inTurn(fold, {assign(start, read(fold.state[0])), assign(fold.state[0], add(read(start), read(kept)))});
    }
    return calls;
  }

  /// Evaluates the private scalars of the last iteration, before its strip is stored.
  void lastValues() {
    std::vector<Store> values;
    for (const auto& [variable, value] : flow.recurrences.lastValues) {
      Expr home = element(temporaryArray(variable->name + "_last", variable->type, 0, 0), {integer(0)});
      values.push_back(always(home, strip.staged(value)));
      stages.finish.push_back(assign(variable, home));
    }
    if (values.empty())
      return;
    Block body = {assign(strip.counter, add(strip.end(), -1))};
    append(body, strip.evaluated(values));
    strip.code.push_back(ifThen(equal(strip.end(), flow.iteration->counter.trips), body));
  }

  Context& context;
  Block splits;
  Block joins;
  const analysis::Dataflow flow;
  Strip strip;
  std::vector<Store> stores; ///< Those left for the last stage.
  std::size_t current = 0;
  Stages stages;
};

/// A serial stage takes as long as the original loop's chain did, so the rest of the loop must outweigh it.
bool paysOff(const Stmt& loop, const analysis::Dataflow& flow, const Context& context) {
  int serialCycles = 0;
  int removedCycles = 0;
  for (const Fold& fold : flow.recurrences.folds) {
    const Method method = methodFor(fold, flow, context);
    const VarSet state(fold.state.begin(), fold.state.end());
    const int latency = latencyOf(flow.next.at(fold.state[0]), state) /
                        (fold.kind == Kind::Affine ? static_cast<int>(state.size()) : 1);
    if (method == Method::Serial)
      serialCycles += std::max(latency, 2) + operationsOf(std::vector{flow.next.at(fold.state[0])}) / 8;
    else
      removedCycles = std::max(removedCycles, method == Method::Counter ? 8 : latency);
  }
  const int operations = operationsOf(*loop->as<Loop>());
  const bool vectorTypes =
      std::ranges::all_of(variablesOf({loop}), [](Var v) { return isVectorType(v->type); });
  return vectorTypes &&
         (serialCycles == 0 || std::max(operations / 2, removedCycles) > 2 * serialCycles + operations / 6);
}

void report(const Stmt& loop, const analysis::Dataflow& flow, Context& context) {
  for (const Fold& fold : flow.recurrences.folds) {
    const std::string what = describe(fold, flow);
    switch (methodFor(fold, flow, context)) {
    case Method::Library:
      context.did(loop, fold.isReduction() ? "reduction" : "scan", what + " runs as a blocked SIMD scan.");
      break;
    case Method::Lanes: context.did(loop, "reduction", what + " runs in vector lanes."); break;
    case Method::Delay: context.did(loop, "split", what + " is read from a shifted copy."); break;
    case Method::Counter:
      context.did(loop, "compaction", what + " places a stream compaction, done with vectors.");
      break;
    case Method::Serial:
      context.did(loop, "split", what + " runs serially in a loop of its own.");
      explainSerial(loop, fold, flow, context);
      break;
    }
  }
  context.did(loop, "vector", "");
}

/// Each stage has its own start to pay for.
std::int64_t breakEvenOf(const analysis::Dataflow& flow, const Context& context) {
  std::int64_t trips = splitBreakEven;
  for (const Fold& fold : flow.recurrences.folds)
    if (const Method method = methodFor(fold, flow, context); method == Method::Library)
      trips = std::max(trips, scanBreakEven(fold));
    else if (method == Method::Counter)
      trips = std::max(trips, compactionBreakEven);
  return trips;
}

} // namespace

std::optional<Stages> splitIntoStages(const Stmt& loop, const analysis::Dataflow& flow, Expr from, Expr to,
                                      Var ticket, Context& context) {
  const std::int64_t breakEven = breakEvenOf(flow, context);
  if (!context.settings.ignoreCost &&
      (!paysOff(loop, flow, context) ||
       integerValue(flow.iteration->counter.trips).value_or(breakEven) < breakEven))
    return std::nullopt;
  Var usable = flow.ordering.empty() ? ticket : nullptr;
  auto stages = StageWriter(flow, usable, context).run(from, to);
  if (!stages && usable)
    stages = StageWriter(flow, usable = nullptr, context).run(from, to);
  if (stages) {
    stages->mayThread = usable != nullptr;
    stages->breakEven = context.settings.ignoreCost ? 1 : breakEven;
    context.gainsFrom(breakEven);
    report(loop, flow, context);
  }
  return stages;
}

} // namespace narabi::optimize
