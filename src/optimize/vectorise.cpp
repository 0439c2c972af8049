#include "optimize/vectorise.h"

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/across.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"
#include "optimize/reasons.h"
#include "optimize/search.h"
#include "optimize/stages.h"
#include "optimize/triangular.h"

#include <algorithm>
#include <utility>

namespace narabi::optimize {

using namespace ir;
using analysis::Dataflow;
using analysis::Fold;

namespace {

constexpr std::int64_t laneBreakEven = 48;
constexpr std::int64_t shortestForLanes = 16;
/// How often a search that can stop early looks up.
constexpr std::int64_t settlingInterval = 256;
constexpr int largestInterleavedBody = 120;
constexpr std::int64_t fewestColumnsOfSweep = 48;

Expr allOf(const std::vector<Expr>& conditions) {
  Expr all = logical(true);
  for (Expr condition : conditions)
    all = both(all, condition);
  return all;
}

bool isTooShort(const Stmt& loop, std::int64_t shortest, const Context& context) {
  return !context.settings.ignoreCost &&
         integerValue(tripCount(*loop->as<Loop>())).value_or(shortest) < shortest;
}

/// The back end vectorises integer sums and the like itself.
bool needsOurLanes(const Fold& fold) {
  return !fold.type().isInteger() || !fold.payloads.empty() || fold.kind == Fold::Kind::Last ||
         fold.term->op == Op::Select;
}

Block inLanes(const Stmt& statement, LaneJob job, const Dataflow& flow, Context& context) {
  for (const Fold& fold : job.folds)
    context.did(statement, "reduction", describe(fold, flow) + " runs in vector lanes.");
  context.did(statement, "vector", "");
  context.gainsFrom(laneBreakEven);
  context.granule = std::max<std::int64_t>(context.granule, 64);
  Expr settled = statement->as<Loop>()->settled;
  if (!settled)
    return emitSearch(job, context.settings.ignoreCost);
  Var part = temporary("part", indexType);
  Expr to = std::exchange(job.to, minimum(add(read(part), settlingInterval), job.to));
  job.from = read(part);
  Loop parts{part, integer(0), add(to, -1), integer(settlingInterval), emitLanes(job)};
  parts.settled = settled;
  return {makeStmt(std::move(parts))};
}

std::optional<Block> innermost(const Stmt& statement, const VarSet& live, Context& context) {
  const auto flow = analysis::dataflowOf(statement, live);
  if (!flow || flow->recurrences.folds.empty())
    return std::nullopt;
  Expr trips = flow->iteration->counter.trips;
  Expr applies = allOf(flow->conditions);
  Block code;
  if (const auto job = asLaneJob(*flow, context)) {
    if (isTooShort(statement, shortestForLanes, context) || std::ranges::none_of(job->folds, needsOurLanes))
      return std::nullopt;
    code = inLanes(statement, *job, *flow, context);
  } else {
    const auto stages = statement->as<Loop>()->settled
                            ? std::nullopt
                            : splitIntoStages(statement, *flow, integer(0), trips, nullptr, context);
    if (!stages)
      return std::nullopt;
    for (const Block* part : {&stages->setup, &stages->body, &stages->finish})
      append(code, *part);
    applies = both(binary(Op::GreaterEqual, trips, integer(stages->breakEven)), applies);
  }
  append(code, finalValues(statement, live));
  return isLogical(applies, true) ? code : Block{ifThen(applies, code, {statement})};
}

/// Whether every inner loop is innermost and some of them wait on a chain of floating-point operations.
bool waitsOnRecurrence(const Stmt& outer, const VarSet& live, const Context& context,
                       std::vector<Expr>& innerTrips) {
  bool waits = false;
  int operations = 0;
  forEachStmt(outer->as<Loop>()->body, [&](const Stmt& statement) {
    const auto* inner = statement->as<Loop>();
    if (!inner)
      return;
    operations += containsLoop(inner->body) ? largestInterleavedBody : operationsOf(*inner);
    const auto flow = analysis::dataflowOf(statement, live);
    const auto& carried = analysis::dependencesOf(statement).carried;
    const bool chained =
        flow ? std::ranges::any_of(flow->recurrences.folds,
                                   [&](const Fold& fold) {
                                     return fold.type().isFloating() && fold.kind != Fold::Kind::Delay &&
                                            (!fold.isReduction() || (fold.rounds() && !context.mayReorder()));
                                   })
             : std::ranges::any_of(carried, [](const auto& d) { return d.isFlow() && d.distance; });
    if (chained && !isTooShort(statement, 8, context)) {
      waits = true;
      innerTrips.push_back(tripCount(*inner));
    }
  });
  return waits && operations < largestInterleavedBody;
}

Stmt withInnerLoopsVectorised(const Stmt& statement, const VarSet& live, Context& context) {
  const VarSet inside = analysis::liveAtEndOfChildren(statement, live);
  return mapChildren(statement, [&](const Block& child) { return vectorise(child, inside, context); });
}

std::optional<Block> nest(const Stmt& statement, const VarSet& live, Context& context) {
  const std::size_t notesBefore = context.notes.size();
  std::optional<Block> code = vectoriseAcross(statement, live, context);
  Expr applies = allOf(analysis::dependencesOf(statement).conditions);
  if (!code) {
    code = blockRows(statement, live, context);
    applies = code ? logical(true) : applies;
  }
  std::vector<Expr> innerTrips;
  if (!code &&
      waitsOnRecurrence(statement, analysis::liveAtEndOfChildren(statement, live), context, innerTrips)) {
    // Long scans along contiguous data beat interleaved scalars.
    Context trial{context.settings, {}, context.doubt};
    const Stmt scanned = withInnerLoopsVectorised(statement, live, trial);
    const bool scans =
        std::ranges::any_of(trial.notes, [](const Note& note) { return note.technique == "scan"; }) &&
        std::ranges::none_of(trial.notes, [](const Note& note) { return note.technique == "split"; });
    const analysis::Iteration& iteration = analysis::iterationOf(statement);
    if (scans && !iteration.isInvariant(innerTrips[0]))
      return std::nullopt;
    // In a sweep they do not, if few of its columns are left over.
    Expr isWideSweep = both(logical(!analysis::dependencesOf(statement).carried.empty()),
                            binary(Op::GreaterEqual, iteration.counter.trips, integer(fewestColumnsOfSweep)));
    if (scans)
      applies = both(applies, either(isWideSweep, less(innerTrips[0], integer(2 * trial.breakEven))));
    if (!isLogical(applies, false))
      code = interleave(statement, live, context);
  }
  if (!code) {
    context.notes.resize(notesBefore);
    return std::nullopt;
  }
  if (live.contains(statement->as<Loop>()->index))
    code->push_back(finalValues(statement, live).back());
  return isLogical(applies, true)
             ? code
             : Block{ifThen(applies, *code, {withInnerLoopsVectorised(statement, live, context)})};
}

} // namespace

std::optional<LaneJob> asLaneJob(const Dataflow& flow, const Context& context) {
  const analysis::Iteration& iteration = *flow.iteration;
  LaneJob job{iteration.counter.variable, integer(0),   iteration.counter.trips,
              flow.recurrences.folds,     flow.next,    flow.stores,
              iteration.safeLoads,        context.doubt};
  const VarSet stored = arraysOf(iteration.varying);
  for (const Fold& fold : job.folds) {
    const bool overwritten = std::ranges::any_of(
        stepOf(fold, flow.next), [&](const auto& step) { return mentionsAny(step.value, stored); });
    if (!fitsLanes(fold) || (fold.rounds() && !context.mayReorder()) || (overwritten && revisitsInputs(fold)))
      return std::nullopt;
  }
  for (const auto& [variable, value] : flow.recurrences.lastValues)
    job.stores.push_back(always(read(variable), value));
  return job.folds.empty() || !flow.compactions.empty() || !flow.initial.empty() ? std::nullopt
                                                                                 : std::optional(job);
}

Block finalValues(const Stmt& statement, const VarSet& liveAfter) {
  const Loop& loop = *statement->as<Loop>();
  Expr trips = maximum(tripCount(loop), integer(0));
  Block code;
  for (const auto& [variable, step] : analysis::iterationOf(statement).inductions)
    if (liveAfter.contains(variable))
      code.push_back(
          ifThen(greater(trips, integer(0)),
                 {assign(variable, add(convert(read(variable), indexType), multiply(step, trips)))}));
  if (liveAfter.contains(loop.index))
    code.push_back(assign(loop.index, indexAt(loop, trips)));
  return code;
}

Block withHistoryInScalars(const Stmt& statement, const VarSet& liveAfter) {
  const auto flow = analysis::dataflowOf(statement, liveAfter);
  if (!flow || flow->initial.empty() || !flow->conditions.empty() || !flow->compactions.empty() ||
      statement->as<Loop>()->settled)
    return {};
  const auto& [counter, trips] = flow->iteration->counter;
  std::vector<analysis::Store> stores = flow->stores;
  for (const auto& [variable, value] : flow->next)
    stores.push_back(always(read(variable), value));
  Block code;
  for (const auto& [variable, element] : flow->elementsBehind)
    code.push_back(assign(variable, nought(variable->type)));
  code.push_back(ifThen(greater(trips, integer(0)), flow->initial));
  const Stmt loop = doLoop(counter, integer(0), add(trips, -1), evaluate(stores, flow->iteration->safeLoads));
  code.push_back(makeStmt(loop->kind, statement->location));
  append(code, finalValues(statement, liveAfter));
  return code;
}

Block vectorise(const Block& block, const VarSet& liveAfter, Context& context) {
  const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
  Block result;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const auto* loop = block[i]->as<Loop>();
    std::optional<Block> code;
    if (loop && loop->cold)
      code = Block{block[i]};
    else if (loop)
      code =
          containsLoop(loop->body) ? nest(block[i], live[i], context) : innermost(block[i], live[i], context);
    append(result, code ? *code : Block{withInnerLoopsVectorised(block[i], live[i], context)});
  }
  return result;
}

} // namespace narabi::optimize
