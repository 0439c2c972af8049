#include "distribute/planner.h"

#include "analysis/liveness.h"
#include "distribute/request.h"
#include "distribute/rewrites.h"
#include "distribute/shared_nest.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/prepare.h"
#include "optimize/reasons.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

VarSet watchedIn(const Block& block) {
  VarSet variables = variablesOf(block);
  std::erase_if(variables, [](Var variable) { return !variable->placement; });
  return variables;
}

/// The code for one statement of the source.
class Site {
public:
  Site(const Stmt& site, const optimize::Settings& settings, std::int64_t& nextId, Decision decision)
      : decision(std::move(decision)), site(site), settings(settings), nextId(nextId) {}

  /// Whether the ranks share any of it.
  bool share(const VarSet& liveAfter) {
    const Block flat = optimize::flatten({site});
    written = writtenBy(flat);
    body = translate(flat, liveAfter, true);
    return !decision.techniques.empty() && !isUnfaithful;
  }

  /// Whether the code means what the statement does, even if all ranks run it.
  bool isFaithful() const { return !isUnfaithful; }

  Preamble preamble() const {
    Preamble result{*site->extent, site->location, optimize::assumptionsOf(site), body, true};
    for (Var variable : optimize::variablesAndSelectorsOf(site))
      for (const std::string& guard :
           guardsFor(variable, variable->placement || described.contains(variable)))
        addOnce(result.guards, guard);
    result.precondition = logical(true);
    for (Expr condition : conditions)
      result.precondition = both(result.precondition, condition);
    forEachStmt({site}, [&](const Stmt& statement) {
      for (Expr condition :
           statement->as<Group>() ? statement->as<Group>()->preconditions : std::vector<Expr>{})
        result.precondition = both(result.precondition, condition);
    });
    return result;
  }

  Decision decision;

private:
  Block fetchAll(const Block& block) {
    return fetchForAll(Nest(doLoop(temporary("once", indexType), integer(0), integer(0), block)), nextId++);
  }

  Block translate(const Block& block, const VarSet& liveAfter, bool mayRewrite) {
    const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
    Block code;
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Stmt& statement = block[i];
      if (statement->as<Call>()) {
        code.push_back(statement);
      } else if (statement->as<Loop>()) {
        append(code, translateLoop(statement, live[i], mayRewrite));
      } else if (const auto* branch = statement->as<If>()) {
        append(code, fetchAll({ifThen(branch->condition, {})}));
        code.push_back(mapChildren(
            statement, [&](const Block& child) { return translate(child, live[i], mayRewrite); }));
      } else {
        append(code, fetchAll({statement}));
        code.push_back(statement);
      }
    }
    return code;
  }

  Block translateLoop(const Stmt& statement, const VarSet& live, bool mayRewrite) {
    const bool cold = statement->as<Loop>()->cold;
    if (mayRewrite && !cold && settings.floatingPoint == optimize::FloatingPoint::Reorder) {
      const bool inOrder = statement->as<Loop>()->requirement == Loop::Requirement::None ||
                           !optimize::needsTemporary(statement);
      if (const Block split = splitByMapping(statement); !split.empty()) {
        addOnce(decision.actions, "It is split into one loop for each mapping of its operands.");
        return translate(split, live, false);
      }
      if (const Block hoisted = inOrder ? hoistInnerSum(statement, live) : Block{}; !hoisted.empty())
        return translate(hoisted, live, false);
    }
    const Nest nest(statement);
    std::string obstacle;
    const auto found = cold ? std::nullopt : partition(nest, live, settings, obstacle);
    // Conditions are tested before the statement runs.
    const auto isUnset = [&](Expr condition) { return mentionsAny(condition, written); };
    if (found && std::ranges::none_of(found->conditions, isUnset) &&
        (found->order == Partition::Order::ReadsFirst || !hasInnerTemporary(nest))) {
      conditions.insert(conditions.end(), found->conditions.begin(), found->conditions.end());
      described.merge(arraysOf(writtenBy({statement})));
      report(nest, *found);
      return shareNest(nest, *found, live, nextId++);
    }
    if (!obstacle.empty() && !watchedIn({statement}).empty())
      addOnce(decision.obstacles,
              "Every rank runs all of it, and fetches all that it reads, because " + obstacle + ".");
    isUnfaithful = isUnfaithful || optimize::needsTemporary(statement);
    Block code = fetchForAll(nest, nextId++);
    code.push_back(statement);
    return code;
  }

  /// Whether an array statement inside a loop of the user's would differ from the loops that stand for it.
  static bool hasInnerTemporary(const Nest& nest) {
    const bool isArrayStatement = nest.levels[0].loop().requirement != Loop::Requirement::None;
    return std::ranges::any_of(isArrayStatement ? nest.levels.back().loop().body : nest.levels[0].loop().body,
                               [](const Stmt& inner) { return optimize::needsTemporary(inner); });
  }

  void report(const Nest& nest, const Partition& partition) {
    auto did = [&](const std::string& technique, const std::string& sentence) {
      addOnce(decision.techniques, technique);
      addOnce(decision.actions, sentence);
    };
    const bool isWritten = site->as<Loop>() != nullptr;
    const auto name = [&](const Reference& reference) {
      return isWritten ? quote(reference.asWritten) : quote(reference.array());
    };
    did("ranks", partition.levels.empty()
                     ? "It runs on the owner of " + name(partition.home) + "."
                     : "Each rank runs the iterations for its own part of " + name(partition.home) + ".");
    std::vector<std::string> fetched;
    std::vector<std::string> delivered;
    for (const Reference& reference : nest.references)
      if (partition.accumulated.contains(reference.array()))
        did("", "Message: each rank sends its partial sums in one vector.");
      else if (!partition.fresh.contains(reference.array()) && !isAtHome(nest, partition, reference) &&
               (reference.isWrite || reference.array()->placement))
        addOnce(reference.isWrite ? delivered : fetched, name(reference));
    if (!fetched.empty())
      did("", "Message: before it, one from each owner of what is not current of " + join(fetched) + ".");
    if (!delivered.empty())
      did("",
          "Message: after it, what is written of " + join(delivered) + " goes to the ranks that keep it.");
    if (partition.order == Partition::Order::Pipeline)
      did("pipeline", partition.stripped >= 0
                          ? "Message: ranks form a wavefront, and pass on their edges strip by strip."
                          : "Message: each rank waits for the edge of the rank before it.");
    if (partition.relays)
      did("pipeline", "Message: its scalars go from rank to rank, so the ranks take turns.");
    else if (!partition.scalars.folds.empty() || !partition.scalars.lastValues.empty())
      did("", "Message: one collective merges its scalars.");
  }

  const Stmt& site;
  const optimize::Settings& settings;
  std::int64_t& nextId;
  Block body;
  std::vector<Expr> conditions;
  VarSet written;
  VarSet described;
  bool isUnfaithful = false; ///< `body` holds loops that do not mean what their array statement does.
};

class Planner {
public:
  Planner(const optimize::Settings& settings, const std::string& tag)
      : settings(settings), nextId(static_cast<std::int64_t>(std::hash<std::string>()(tag) >> 20 << 16)) {}

  void add(const Procedure& each) {
    procedure = &each;
    everywhereLive = analysis::alwaysLive(each.body);
    if (!each.obstacle)
      visit(each.body, {}, 0);
  }

  Plan finish(const ClusterView& view) {
    Plan result;
    for (const Boundary& boundary : view.boundaries)
      if (boundary.isStart)
        result.preambles.push_back(
            {{boundary.offset}, boundary.location, {}, {call("narabi_enter", {})}, false, true});
    for (const Handled& site : handled) {
      result.preambles.push_back(site.preamble);
      // Should a guard fail, the statement runs as it stands.
      const Preamble& made = site.preamble;
      if (!made.guards.empty() || !isLogical(made.precondition, true))
        for (Var array : site.arrays)
          result.preambles.back().otherwise.push_back(
              preambleFor({Need::Kind::Whole, array}, made.extent, made.location));
      result.decisions.push_back(site.decision);
    }
    for (const Touch& touch : view.touches)
      satisfyNeeds(touch, result);
    for (const Boundary& boundary : view.boundaries)
      if (!boundary.isStart)
        result.preambles.push_back({{boundary.offset}, boundary.location, {}, {call("narabi_leave", {})}});
    result.decisions.insert(result.decisions.end(), unshared.begin(), unshared.end());
    return result;
  }

private:
  struct Handled {
    Preamble preamble;
    VarSet arrays;
    Decision decision;

    bool covers(std::size_t offset) const {
      const Extent& extent = preamble.extent;
      return extent.result ? extent.partBegin <= offset && offset < extent.partEnd
                           : extent.begin <= offset && offset < extent.end;
    }
  };

  static Decision inOrder(Decision decision) {
    decision.obstacles = {
        "Every rank goes through its iterations in order, and the ranks share the loops inside it."};
    return decision;
  }

  static Preamble preambleFor(const Need& need, Extent extent, const Location& location) {
    extent.result = nullptr;
    return {extent, location, guardsFor(need.array, need.kind == Need::Kind::Spread), {satisfy(need)}};
  }

  void satisfyNeeds(const Touch& touch, Plan& result) const {
    std::set<std::tuple<Need::Kind, int, std::string>> done;
    std::vector<std::string> whole;
    for (const Need& need : touch.needs) {
      if (std::ranges::any_of(handled, [&](const Handled& site) { return site.covers(need.offset); }) ||
          !done.emplace(need.kind, need.array->id, need.element).second)
        continue;
      result.preambles.push_back(preambleFor(need, touch.extent, touch.location));
      if (need.kind == Need::Kind::Whole)
        whole.push_back(quote(need.array));
    }
    if (!whole.empty())
      result.decisions.push_back(
          {.location = touch.location,
           .procedure = touch.procedure,
           .subject = "statement",
           .obstacles = {"Every rank gets all of " + join(whole) + " first, which is slow and takes memory."},
           .advice = {"Pass whole arrays to dummy arguments that are mapped too, or write the statement as "
                      "loops."}});
  }

  /// Whether the ranks share anything in `block`.
  bool visit(const Block& block, const VarSet& liveAfter, int depth) {
    const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
    bool shares = false;
    for (std::size_t i = 0; i < block.size(); ++i)
      if (!watchedIn({block[i]}).empty())
        shares = visit(block[i], live[i], depth) || shares;
    return shares;
  }

  bool visitChildren(const Stmt& statement, const VarSet& liveAfter, int depth) {
    bool shares = false;
    for (const Block* child : statement->as<Group>() ? std::vector<const Block*>{} : childrenOf(*statement))
      shares = visit(*child, analysis::liveAtEndOfChildren(statement, liveAfter),
                     depth + (statement->as<Loop>() ? 1 : 0)) ||
               shares;
    return shares;
  }

  bool visit(const Stmt& statement, const VarSet& locallyLive, int depth) {
    if (!statement->extent)
      return visitChildren(statement, locallyLive, depth);
    const VarSet arrays = watchedIn({statement});
    const auto* group = statement->as<Group>();
    Decision decision{statement->location, procedure->name,
                      group ? group->subject : statement->as<Loop>()->subject, depth};
    auto obstacle = optimize::obstacleToAnalysis(statement, settings);
    if (std::ranges::any_of(arrays, [](Var v) { return v->placement->isAlias || !hasKnownSize(v); }))
      obstacle = Obstacle{"It names a mapped array by another name, or without its size.", ""};
    if (obstacle) {
      const bool shares = visitChildren(statement, locallyLive, depth);
      decision.obstacles = {"Every rank runs all of it, and fetches elements as it goes. " +
                            obstacle->reason};
      unshared.push_back(shares ? inOrder(decision) : decision);
      return shares;
    }

    Site site(statement, settings, nextId, decision);
    if (site.share(optimize::liveScalarsOf(statement, locallyLive, everywhereLive))) {
      handled.push_back({site.preamble(), arrays, site.decision});
      return true;
    }
    const std::size_t handledBefore = handled.size();
    const std::size_t unsharedBefore = unshared.size();
    if (visitChildren(statement, locallyLive, depth)) {
      unshared.push_back(inOrder(decision));
      return true;
    }
    handled.erase(handled.begin() + static_cast<std::ptrdiff_t>(handledBefore), handled.end());
    unshared.resize(unsharedBefore);
    if (site.isFaithful())
      handled.push_back({site.preamble(), arrays, site.decision});
    return false;
  }

  const optimize::Settings& settings;
  std::int64_t nextId;
  const Procedure* procedure = nullptr;
  VarSet everywhereLive;
  std::vector<Handled> handled;
  std::vector<Decision> unshared;
};

} // namespace

Plan plan(const Program& program, const ClusterView& view, const optimize::Settings& settings,
          const std::string& tag) {
  Planner planner(settings, tag);
  for (const Procedure& procedure : program.procedures)
    planner.add(procedure);
  return planner.finish(view);
}

} // namespace narabi::distribute
