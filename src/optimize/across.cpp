#include "optimize/across.h"

#include "analysis/conflict.h"
#include "analysis/dataflow.h"
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"
#include "optimize/fences.h"
#include "optimize/vectorise.h"

#include <algorithm>
#include <utility>

namespace narabi::optimize {

using namespace ir;

namespace {

constexpr std::int64_t vectorLanes = 1024;
/// A loop that only adds to each lane waits for memory, which needs long runs to come at full speed.
constexpr std::int64_t accumulatingLanes = 2048;
constexpr std::int64_t maxLaneBytes = std::int64_t{512} * 1024;
constexpr int largestJammedBody = 12;

/// Moves a loop over lanes inside the inner loops of `outer`.
class Jammer {
public:
  Jammer(const Stmt& outer, const VarSet& liveAfter, std::int64_t width)
      : outer(outer), loop(*outer->as<Loop>()), liveAfter(liveAfter), width(width) {}

  /// The body for the `count` iterations from `first`. Fails if the inner loops differ between iterations.
  std::optional<Block> run(Expr first, Expr count) {
    const analysis::Iteration& iteration = analysis::iterationOf(outer);
    carries = !analysis::dependencesOf(outer).carried.empty();
    if ((carries && !lanesAreInOrder) || !iteration.inductions.empty() || loop.settled)
      return std::nullopt;
    varying = arraysOf(writtenBy(loop.body));
    // One lane's statements must then all come before the next lane's.
    for (const analysis::InnerLoop& inner :
         carries ? iteration.innerLoops : std::vector<analysis::InnerLoop>{})
      varying.merge(writtenBy(inner.loop->body));
    varying.insert(loop.index);
    for (std::size_t known = 0; known != varying.size();) {
      known = varying.size();
      spread(loop.body);
    }
    if (!survey(loop.body, 0))
      return std::nullopt;
    const auto recurrences = analysis::findRecurrences(iteration.next, iteration.observed, liveAfter);
    if (!keepCarried(recurrences.folds))
      return std::nullopt;

    Substitution substitution = {{read(loop.index), indexAt(loop, add(first, read(lane)))}};
    std::int64_t bytes = 0;
    for (Var variable : varying)
      if (!variable->isArray() && variable != loop.index &&
          needsLanes(variable, recurrences.lastValues.contains(variable))) {
        Var lanes = temporaryArray(variable->name + "_lanes", variable->type, 0, width - 1);
        arrays.insert(lanes);
        substitution[read(variable)] = element(lanes, {read(lane)});
        bytes += width * variable->type.bytes();
      }
    if (bytes > maxLaneBytes)
      return std::nullopt;
    Block code = jam(loop.body, substitution, add(count, -1));
    for (const auto& [variable, value] : recurrences.lastValues)
      if (substitution.contains(read(variable)))
        code.push_back(assign(variable, substitute(substitution[read(variable)], lane, add(count, -1))));
    return code;
  }

  const Var lane = temporary("lane", indexType);
  VarSet arrays;
  bool lanesAreInOrder =
      false;         ///< They may depend on earlier lanes, in the same or earlier inner iterations.
  VarSet inAnyOrder; ///< Reductions that all lanes may update.

private:
  bool isUniform(const Stmt& statement) const {
    const auto* assignment = statement->as<Assign>();
    return assignment && !varying.contains(assignment->target->variable);
  }

  /// Finds the scalars that can differ from lane to lane.
  void spread(const Block& block) {
    for (const Stmt& statement : block) {
      if (containsLoop({statement})) {
        for (const Block* child : childrenOf(*statement))
          spread(*child);
      } else if (!statement->as<Assign>() || mentionsAny(statement->as<Assign>()->value, varying)) {
        varying.merge(writtenBy({statement}));
      }
    }
  }

  /// Calls `flush` for each run of statements that form one loop over lanes, and `other` for the rest.
  template <class Flush, class Other>
  void forEachRun(const Block& block, const Flush& flush, const Other& other) const {
    Block run;
    for (const Stmt& statement : block) {
      if (!containsLoop({statement}) && !isUniform(statement)) {
        run.push_back(statement);
        continue;
      }
      if (!run.empty())
        flush(std::exchange(run, {}));
      other(statement);
    }
    if (!run.empty())
      flush(run);
  }

  bool survey(const Block& block, int depth) {
    bool possible = true;
    forEachRun(
        block,
        [&](const Block& run) {
          for (Var variable : variablesOf(run))
            runs[variable].push_back(depth);
          exposedInRun.merge(analysis::exposedIn(run));
        },
        [&](const Stmt& statement) {
          const auto* inner = statement->as<Loop>();
          if (inner && (inner->settled || varying.contains(inner->index)))
            possible = false;
          for (Expr value : expressionsOf(*statement))
            possible = possible && !mentionsAny(value, varying);
          for (const Block* child : childrenOf(*statement))
            possible = survey(*child, depth + 1) && possible;
        });
    return possible;
  }

  /// A scalar that the outer loop carries can stay one, if only one run outside the inner loops touches it.
  bool keepCarried(const std::vector<analysis::Fold>& folds) {
    for (const analysis::Fold& fold : folds) {
      std::vector<Var> state = fold.state;
      for (const auto& [variable, value] : fold.payloads)
        state.push_back(variable);
      for (Var variable : state) {
        const bool fits =
            varying.contains(variable)
                ? runs[variable] == std::vector{0} || (fold.isReduction() && inAnyOrder.contains(variable))
                : fold.kind == analysis::Fold::Kind::Last;
        if (!fits)
          return false;
        carried.insert(variable);
      }
    }
    return true;
  }

  bool needsLanes(Var variable, bool isLive) {
    return !carried.contains(variable) &&
           (exposedInRun.contains(variable) || (isLive && runs[variable].size() > 1));
  }

  Block jam(const Block& block, const Substitution& substitution, Expr lastLane) const {
    Block code;
    forEachRun(
        block,
        [&](const Block& run) {
          code.push_back(doLoop(lane, integer(0), lastLane, substitute(run, substitution)));
        },
        [&](const Stmt& statement) {
          const auto* inner = statement->as<Loop>();
          if (carries && inner && isNumber(inner->step, 1) &&
              inner->index->origin == Variable::Origin::Temporary)
            return append(code, staggered(*inner, substitution));
          code.push_back(
              mapChildren(statement, [&](const Block& child) { return jam(child, substitution, lastLane); }));
        });
    return code;
  }

  /// Each lane runs one iteration behind the lane before it, and so need not wait for that one's result.
  Block staggered(const Loop& inner, const Substitution& substitution) const {
    const Block body = substitute(inner.body, substitution);
    const auto eachLane = [&](const Block& each) {
      return doLoop(lane, integer(0), integer(width - 1), each);
    };
    Expr allStarted = add(inner.first, width - 1);
    Expr resumed = subtract(allStarted, read(lane));
    const Block behind = substitute(body, {{read(inner.index), subtract(read(inner.index), read(lane))}});
    const Block alone = joined({body, {fence()}});
    return {eachLane({doLoop(inner.index, inner.first, minimum(inner.last, add(resumed, -1)), alone)}),
            doLoop(inner.index, allStarted, inner.last, {eachLane(behind)}),
            eachLane({doLoop(inner.index, maximum(resumed, add(subtract(inner.last, read(lane)), 1)),
                             inner.last, alone)})};
  }

  const Stmt& outer;
  const Loop& loop;
  const VarSet& liveAfter;
  std::int64_t width;
  bool carries = false;
  VarSet varying;
  VarSet carried;
  VarSet exposedInRun;
  VarMap<std::vector<int>> runs; ///< The depth of each run that names a variable.
};

/// Keeps `x(i-1)` of each inner loop in a scalar. The back end cannot, once other columns are stored between.
Block carryInScalars(const Block& body, const VarSet& liveAfter) {
  const std::vector<VarSet> live = analysis::liveAfterEach(body, liveAfter);
  Block code;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const Block carried = body[i]->as<Loop>() ? withHistoryInScalars(body[i], live[i]) : Block{};
    append(code, carried.empty() ? Block{body[i]} : carried);
  }
  return code;
}

/// Whether each dependence that a nest of two loops carries goes to the same inner iteration, or a later one.
bool onlyFlowsForwards(const Stmt& outer) {
  const analysis::Iteration& iteration = analysis::iterationOf(outer);
  return iteration.innerLoops.size() == 1 &&
         std::ranges::all_of(analysis::dependencesOf(outer).carried, [&](const analysis::Dependence& d) {
           return d.earlier->loops.size() == 1 && d.later->loops.size() == 1 &&
                  !analysis::mayConflict(iteration, *d.earlier, *d.later, analysis::When::Backwards);
         });
}

/// Those of the one inner loop, which nothing else in the nest names.
VarSet reductionsInAnyOrder(const Stmt& outer, const Context& context) {
  Block rest = outer->as<Loop>()->body;
  const auto inner = std::ranges::find_if(rest, [](const Stmt& statement) { return statement->as<Loop>(); });
  if (inner == rest.end() || containsLoop((*inner)->as<Loop>()->body))
    return {};
  const analysis::Iteration& iteration = analysis::iterationOf(*inner);
  rest.erase(inner);
  VarSet found;
  for (const analysis::Fold& fold :
       analysis::findRecurrences(iteration.next, iteration.observed, iteration.varying).folds)
    if (fold.isReduction() && fold.commutes() && (!fold.rounds() || context.mayReorder()) &&
        (!revisitsInputs(fold) || fold.onNaN == analysis::Fold::OnNaN::Unspecified) &&
        !variablesOf(rest).contains(fold.state[0]))
      found.insert(fold.state[0]);
  return found;
}

} // namespace

int preferenceForOuter(const analysis::Iteration& iteration) {
  std::size_t deepest = 1;
  for (const analysis::Access& access : iteration.accesses)
    deepest = std::max(deepest, access.loops.size());
  int votes = 0;
  for (const analysis::Access& access : iteration.accesses) {
    if (access.loops.size() != deepest)
      continue;
    // An access that is the same throughout one loop costs little there, and strides cost much.
    auto penalty = [&](Var counter) {
      return mentions(access.element, counter) && !isContiguousAlong(access.element, counter);
    };
    votes += static_cast<int>(penalty(access.loops.back().variable)) -
             static_cast<int>(penalty(iteration.counter.variable));
  }
  return votes;
}

std::optional<Block> vectoriseAcross(const Stmt& outer, const VarSet& liveAfter, Context& context) {
  const analysis::Iteration& iteration = analysis::iterationOf(outer);
  // The back end unrolls tiny inner loops, and then vectorises the outer one itself.
  const bool tinyInner = std::ranges::all_of(iteration.innerLoops, [](const analysis::InnerLoop& inner) {
    return integerValue(inner.nest.back().trips).value_or(8) < 8;
  });
  const bool tinyOuter = integerValue(iteration.counter.trips).value_or(4) < 4;
  if (preferenceForOuter(iteration) <= 0 || ((tinyInner || tinyOuter) && !context.settings.ignoreCost))
    return std::nullopt;
  Var first = temporary("first", indexType);
  Var count = temporary("lanes", indexType);
  bool accumulates = false;
  const auto inLanes = [&](std::int64_t width) -> std::optional<Block> {
    Jammer jammer(outer, liveAfter, width);
    const auto jammed = jammer.run(read(first), read(count));
    if (!jammed)
      return std::nullopt;
    // Where an inner loop only adds to each lane, that is then loaded and stored less often.
    const Block body = rewriteStmts(*jammed, [&](const Stmt& statement) {
      const auto* inner = statement->as<Loop>();
      const auto* lanes = inner && inner->body.size() == 1 ? inner->body[0]->as<Loop>() : nullptr;
      const bool adds = lanes && lanes->index == jammer.lane && integerValue(inner->step) &&
                        operationsOf(*lanes) <= largestJammedBody &&
                        std::ranges::includes(jammer.arrays, arraysOf(writtenBy(lanes->body)), ById());
      accumulates = accumulates || adds;
      return adds ? jamByFour(statement) : Block{statement};
    });
    const Stmt counting =
        assign(count, minimum(integer(width), subtract(iteration.counter.trips, read(first))));
    return Block{
        doLoop(first, integer(0), add(iteration.counter.trips, -1), joined({{counting}, body}), width)};
  };
  std::optional<Block> code = inLanes(vectorLanes);
  if (!code)
    return std::nullopt;
  if (accumulates)
    code = inLanes(accumulatingLanes).value_or(*code);
  context.did(outer, "across",
              "Its iterations are the vector lanes of the loops inside it, which keep their order.");
  context.did(outer, "vector", "");
  context.gainsFrom(64);
  context.granule = std::max<std::int64_t>(context.granule, 256);
  return code;
}

std::optional<Block> interleave(const Stmt& outer, const VarSet& liveAfter, Context& context) {
  const analysis::Iteration& iteration = analysis::iterationOf(outer);
  // A sweep's columns share their streams, so more of them fit in the registers.
  const std::int64_t width = analysis::dependencesOf(outer).carried.empty() ? 4 : 6;
  Var first = temporary("first", indexType);
  const Stmt inScalars = mapChildren(outer, [&](const Block& body) {
    return carryInScalars(body, analysis::liveAtEndOfChildren(outer, liveAfter));
  });
  Jammer jammer(inScalars, liveAfter, width);
  jammer.lanesAreInOrder = onlyFlowsForwards(inScalars);
  jammer.inAnyOrder = reductionsInAnyOrder(inScalars, context);
  const auto body = jammer.run(read(first), integer(width));
  // The caller tests the conditions of the original.
  if (!body || !std::ranges::all_of(analysis::dependencesOf(inScalars).conditions, [&](Expr condition) {
        return std::ranges::count(analysis::dependencesOf(outer).conditions, condition) > 0;
      }))
    return std::nullopt;
  Loop rest = *outer->as<Loop>();
  rest.first = indexAt(rest, read(first));
  context.did(outer, "across",
              std::to_string(width) +
                  " of its iterations at a time are interleaved, so that their recurrences overlap.");
  context.gainsFrom(64);
  context.granule = std::max(context.granule, width);
  return Block{doLoop(first, integer(0), add(iteration.counter.trips, -width),
                      unrollLanes(*body, jammer.lane, jammer.arrays), width),
               replaceKind(outer, std::move(rest))};
}

} // namespace narabi::optimize
