#include "distribute/site.h"

#include "analysis/liveness.h"
#include "distribute/fixed_order.h"
#include "distribute/invariants.h"
#include "distribute/request.h"
#include "distribute/rewrites.h"
#include "distribute/shared_nest.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/prepare.h"

#include <algorithm>
#include <utility>

namespace narabi::distribute {

using namespace ir;
using optimize::Saving;

namespace {

/// Whether an array statement inside a loop of the user's would differ from the loops that stand for it.
bool hasInnerTemporary(const Nest& nest) {
  const bool isArrayStatement = nest.levels[0].loop().requirement != Loop::Requirement::None;
  return std::ranges::any_of(isArrayStatement ? nest.levels.back().loop().body : nest.levels[0].loop().body,
                             [](const Stmt& inner) { return optimize::needsTemporary(inner); });
}

} // namespace

bool repeats(const Stmt& statement) {
  return statement &&
         (statement->as<Loop>() || (statement->as<Opaque>() && statement->as<Opaque>()->repeatsWhile));
}

VarSet watchedIn(const Block& block) {
  VarSet variables = variablesOf(block);
  std::erase_if(variables, [](Var variable) { return !variable->placement; });
  return variables;
}

Site::Site(const Stmt& site, const VarSet& locallyLive, Setting& setting, Decision decision)
    : decision(std::move(decision)), site(site), setting(setting) {
  const Block flat = optimize::flatten(withInvariantsFirst(site, conditions));
  written = writtenBy(flat);
  namesMore = site->as<Group>() && site->as<Group>()->subject == joinedSubject;
  // The walk cannot see where any other statement than an IF uses a part's result.
  const auto& [block, index, owner] = setting.path.back();
  mayRunAhead = setting.settings.uses(Saving::RunAhead) &&
                (!site->extent->result || (index + 1 < block->size() && (*block)[index + 1]->as<If>()));
  translate(flat, optimize::liveScalarsOf(site, locallyLive, setting.everywhereLive), nullptr,
            !holdsRewritten(site) && !makesCalls(flat));
  flush();
  if (holdsRewritten(site)) {
    addOnce(this->decision.techniques, "reduction");
    addOnce(this->decision.actions, "Its sums are added in an order that depends only on its bounds.");
  }
}

Preamble Site::preamble() const {
  Preamble result{*site->extent, site->location, optimize::assumptionsOf(site),
                  withRealCalls(withLanes(body)), true};
  for (Var variable : namesMore ? variablesOf(body) : VarSet{})
    if (variable->origin == Variable::Origin::User && variable->local && !variable->isArray() &&
        variable->spelling.size() == 1 && variable->availability.empty())
      result.extent.implicitNames.insert(userSpelling(variable, {}));
  for (Var variable : optimize::variablesAndSelectorsOf(site))
    for (const std::string& guard : guardsFor(variable, contiguous.contains(variable)))
      addOnce(result.guards, guard);
  result.precondition = logical(true);
  for (Expr condition : conditions)
    result.precondition = both(result.precondition, condition);
  for (Expr condition : optimize::shapeConditionsOf(site))
    result.precondition = both(result.precondition, condition);
  return result;
}

Block Site::fetchAll(const Block& block) {
  return fetchForAll(Nest(doLoop(temporary("once", indexType), integer(0), integer(0), block)),
                     setting.nextId++);
}

void Site::flush() {
  collectives += backlog.isEmpty() ? 0 : 1;
  append(body, backlog.take());
}

void Site::add(const Stmt& statement, const Block& itsCode) {
  if (backlog.letsPass(statement))
    append(body, itsCode);
  else
    backlog.addStatement(statement, itsCode);
}

void Site::translate(const Block& block, const VarSet& liveAfter, const Stmt& owner, bool mayRewrite) {
  const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
  setting.path.push_back({&block, 0, owner});
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Stmt& statement = block[i];
    setting.path.back().index = i;
    if (statement->as<Call>()) {
      flush();
      body.push_back(statement);
    } else if (statement->as<Loop>()) {
      translateLoop(statement, live[i], mayRewrite);
    } else if (statement->as<If>()) {
      translateBranch(statement, live[i], mayRewrite);
    } else {
      add(statement, joined({fetchAll({statement}), {statement}}));
    }
    for (Var variable : writtenBy({statement}))
      if (variable->guarded)
        changed.insert(variable);
  }
  setting.path.pop_back();
}

void Site::translateBranch(const Stmt& statement, const VarSet& live, bool mayRewrite) {
  Block outside = std::exchange(body, {});
  Backlog waiting = std::exchange(backlog, {});
  const int nestsBefore = sharedNests;
  Block code = fetchAll({ifThen(statement->as<If>()->condition, {})});
  code.push_back(mapChildren(statement, [&](const Block& child) {
    translate(child, live, statement, mayRewrite);
    flush();
    return std::exchange(body, {});
  }));
  body = std::move(outside);
  backlog = std::move(waiting);
  if (sharedNests != nestsBefore)
    flush();
  add(statement, code);
}

Block Site::rewrite(const Stmt& loop, const VarSet& live) {
  const optimize::Settings& settings = setting.settings;
  if (Block split = settings.mayReorder() && settings.uses(Saving::Split) ? splitByMapping(loop) : Block{};
      !split.empty()) {
    addOnce(decision.actions, "It is split into one loop for each mapping of its operands.");
    return split;
  }
  const bool isWritten = loop->as<Loop>()->requirement == Loop::Requirement::None;
  const bool mayHoist = settings.uses(Saving::PartialSums) && (isWritten || !optimize::needsTemporary(loop));
  if (Block hoisted = mayHoist ? hoistInnerSum(loop, live, settings.mayReorder()) : Block{}; !hoisted.empty())
    return hoisted;
  if (!isWritten || containsLoop(loop->as<Loop>()->body))
    return {};
  const Nest nest(loop);
  const bool crossesRanks = std::ranges::any_of(nest.references, [&](const Reference& reference) {
    return isMapped(reference.array()) && levelsOf(nest, reference) == std::set{0};
  });
  return crossesRanks ? asScanAcrossRanks(loop, live, settings) : Block{};
}

void Site::translateLoop(const Stmt& statement, const VarSet& live, bool mayRewrite) {
  const bool cold = statement->as<Loop>()->cold;
  if (const Block rewritten = mayRewrite && !cold ? rewrite(statement, live) : Block{}; !rewritten.empty())
    return translate(rewritten, live, nullptr, false);
  const Nest nest(statement);
  std::string obstacle;
  auto found = cold ? std::nullopt : partition(nest, live, *setting.procedure, setting.settings, obstacle);
  if (found && isTooShortToInspect(nest, found->inspection, *site->extent, *setting.procedure)) {
    found.reset();
    obstacle = "it is too short to inspect anew in each iteration of the loop around it";
  }
  // Conditions are tested before the statement runs.
  const auto isUnset = [&](Expr condition) { return mentionsAny(condition, written); };
  if (found && std::ranges::none_of(found->conditions, isUnset) &&
      (found->order == Partition::Order::ReadsFirst || !hasInnerTemporary(nest)))
    return share(nest, *found, live);
  if (!obstacle.empty() && !watchedIn({statement}).empty())
    addOnce(decision.obstacles,
            "Every rank runs all of it, and fetches all that it reads, because " + obstacle + ".");
  isUnfaithful = isUnfaithful || makesCalls({statement}) || optimize::needsTemporary(statement);
  add(statement, joined({fetchForAll(nest, setting.nextId++), {statement}}));
}

void Site::share(const Nest& nest, const Partition& partition, const VarSet& live) {
  const Stmt& statement = nest.levels[0].statement;
  ++sharedNests;
  conditions.insert(conditions.end(), partition.conditions.begin(), partition.conditions.end());
  for (const Inspection::Slot& slot : partition.inspection.slots)
    contiguous.insert(slot.array);
  inspects = inspects || !partition.inspection.empty();
  hasPipeline = hasPipeline || partition.order == Partition::Order::Pipeline;

  const bool merges = !partition.relays && partition.scans.empty() && !resultsOf(partition).empty();
  Expr suffices = nullptr;
  if (merges && (hasPipeline || setting.followsPipeline) && mayRunAhead) {
    suffices = whenPartialSuffices(nest, partition, setting.path, variablesOf(optimize::flatten({site})),
                                   setting.everywhereLive);
    if (suffices &&
        (anyNode(suffices, isCallOrEffect) || callsMaySee(*setting.procedure, resultsOf(partition))))
      suffices = nullptr;
    if (!suffices &&
        std::ranges::any_of(setting.path, [](const Place& place) { return repeats(place.owner); })) {
      addOnce(decision.obstacles, "All ranks wait for its scalars, which drains the pipeline.");
      addOnce(decision.advice,
              "Use a maximum, or a sum of squares, only in a test such as `if (error < tolerance) exit`.");
    }
  }
  namesMore = namesMore || suffices;
  report(nest, partition, suffices != nullptr);

  const bool needsOwnTurn = suffices || partition.relays || !partition.scans.empty() ||
                            !partition.inspection.counters.empty() || makesCalls({statement});
  if (needsOwnTurn || !backlog.letsPass(statement, partition.scalars.folds))
    flush();
  if (!partition.inspection.empty() && !changed.empty()) {
    flush();
    for (Var array : changed)
      body.push_back(call("narabi_change", {startOf(array)}));
  }
  const SharedNest shared = shareNest(nest, partition, live, setting.nextId++, suffices);
  append(body, shared.run);
  if (!shared.merge.empty())
    backlog.addMerge(shared.merge, partition);
}

void Site::reportInspection(const Partition& partition) {
  const Inspection& inspection = partition.inspection;
  if (inspection.empty())
    return;
  std::vector<std::string> gathered, scattered, guarded, compared;
  for (const Inspection::Slot& slot : inspection.slots)
    addOnce(slot.isWrite ? scattered : gathered, quote(slot.array));
  for (Var input : arraysOf(inspection.inputs))
    if (input->programName != constantName)
      (input->guarded ? guarded : compared).push_back(quote(input));
  const auto say = [&](const std::string& before, const std::vector<std::string>& names,
                       const std::string& after) {
    addOnce(decision.actions, names.empty() ? "" : before + join(names) + after);
  };
  addOnce(decision.techniques, "inspector");
  say("Message: before it, one from each owner of what an inspector finds that it reads of ", gathered, ".");
  say("Message: after it, one to each owner of what an inspector finds that it writes of ", scattered, ".");
  say("The inspector runs again only after a change to ", guarded, ".");
  say("Each time, a digest of ", compared, " and one collective tell whether the inspector must run again.");
  if (!compared.empty())
    addOnce(decision.advice,
            "If the subscripts never change, put `!HPF$ EXECUTE` before the loop that repeats this one.");
}

void Site::report(const Nest& nest, const Partition& partition, bool runsAhead) {
  auto did = [&](const std::string& technique, const std::string& sentence) {
    addOnce(decision.techniques, technique);
    addOnce(decision.actions, sentence);
  };
  const bool isWritten = site->as<Loop>() != nullptr;
  const auto name = [&](const Reference& reference) {
    const bool isUsers = std::ranges::none_of(variablesOf(reference.asWritten),
                                              [](Var v) { return v->origin == Variable::Origin::Temporary; });
    return isWritten && isUsers ? quote(reference.asWritten) : quote(reference.array());
  };
  did("ranks", !partition.home ? "Each rank runs a block of its iterations."
               : partition.levels.empty()
                   ? "It runs on the owner of " + name(*partition.home) + "."
                   : "Each rank runs the iterations for its own part of " + name(*partition.home) + ".");
  reportInspection(partition);
  std::vector<std::string> fetched;
  std::vector<std::string> delivered;
  for (const Reference& reference : nest.references)
    if (partition.scattered.contains(reference.array()) || partition.inspection.follows(reference))
      continue;
    else if (partition.folded.contains(reference.array()))
      did("", partition.folded.at(reference.array()) == analysis::Fold::Kind::Sum
                  ? "Message: each rank sends its partial sums in one vector."
                  : "Message: each rank sends its partial results in one vector.");
    else if (partition.inTurn.contains(reference.array()))
      did("", "Message: the sums go from rank to rank in a vector, which keeps their order.");
    else if (!partition.fresh.contains(reference.array()) && !isAtHome(nest, partition, reference) &&
             (reference.isWrite || reference.array()->placement))
      addOnce(reference.isWrite ? delivered : fetched, name(reference));
  if (!fetched.empty())
    did("", "Message: before it, one from each owner of what is not current of " + join(fetched) +
                (partition.overlaps ? ". The interior runs meanwhile." : "."));
  if (!delivered.empty())
    did("", "Message: after it, what is written of " + join(delivered) + " goes to the ranks that keep it.");
  if (partition.order == Partition::Order::Pipeline)
    did("pipeline", partition.stripped >= 0
                        ? "Message: ranks form a wavefront, and pass on their edges strip by strip."
                        : "Message: each rank waits for the edge of the rank before it.");
  if (!partition.scans.empty())
    did("scan", "Message: one collective shares what each rank's part does to the recurrence, so that all "
                "parts run at once.");
  if (partition.relays)
    did("pipeline", "Message: its scalars go from rank to rank, so the ranks take turns.");
  else if (runsAhead)
    did("pipeline", "Message: its scalars are combined along the wavefront. A rank runs ahead if its partial "
                    "result already settles what follows.");
  else if (!resultsOf(partition).empty())
    did("", "Message: one collective merges its scalars.");
}

} // namespace narabi::distribute
