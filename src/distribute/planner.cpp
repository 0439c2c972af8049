#include "distribute/planner.h"

#include "analysis/liveness.h"
#include "distribute/fixed_order.h"
#include "distribute/request.h"
#include "distribute/site.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"

#include <algorithm>
#include <utility>

namespace narabi::distribute {

using namespace ir;

namespace {

class Planner {
public:
  Planner(const optimize::Settings& settings, const std::string& tag)
      : setting{settings, static_cast<std::int64_t>(std::hash<std::string>()(tag) >> 20 << 16)} {}

  void add(const Procedure& each) {
    if (each.obstacle)
      return;
    procedure = &each;
    setting.followsPipeline = false;
    setting.everywhereLive = analysis::alwaysLive(each.body);
    const bool fixesOrder = setting.settings.floatingPoint == optimize::FloatingPoint::Reproducible;
    visit(fixesOrder ? withFixedOrder(each.body) : each.body, nullptr, {}, 0);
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
      result.decisions.insert(result.decisions.end(), site.decisions.begin(), site.decisions.end());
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
    std::vector<Decision> decisions;
    int sharedNests, collectives;

    Handled(const Site& site, const Stmt& statement)
        : preamble(site.preamble()), arrays(watchedIn({statement})), decisions{site.decision},
          sharedNests(site.sharedNests), collectives(site.collectives) {}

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
           .obstacles = {"Every rank gets all of " + ir::join(whole) +
                         " first, which is slow and takes memory."},
           .advice = {"Pass whole arrays to dummy arguments that are mapped too, or write the statement as "
                      "loops."}});
  }

  /// Whether the ranks share anything in `block`.
  bool visit(const Block& block, const Stmt& owner, const VarSet& liveAfter, int depth) {
    const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
    bool shares = false;
    Block neighbours; // The last site, if it has a collective, and the assignments since.
    setting.path.push_back({&block, 0, owner});
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Stmt& statement = block[i];
      setting.path.back().index = i;
      const std::size_t before = handled.size();
      if (!watchedIn({statement}).empty() || holdsRewritten(statement))
        shares = visit(statement, live[i], depth) || shares;
      const bool reduces = handled.size() == before + 1 && handled.back().collectives > 0 &&
                           statement->extent && !statement->extent->result &&
                           handled.back().preamble.extent.begin == statement->extent->begin;
      const bool assigns = statement->as<Assign>() &&
                           statement->as<Assign>()->target->variable->origin == Variable::Origin::User;
      neighbours.push_back(statement);
      if (reduces && (neighbours.size() == 1 || !join(neighbours, live[i])))
        neighbours = {statement};
      else if (!reduces && (!assigns || neighbours.size() == 1))
        neighbours.clear();
    }
    setting.path.pop_back();
    return shares;
  }

  /// Makes one site of the last two, which are `statements`, if that saves a collective.
  bool join(const Block& statements, const VarSet& locallyLive) {
    constexpr std::size_t mostStatements = 32;
    Handled& earlier = handled[handled.size() - 2];
    const Handled& later = handled.back();
    Extent extent = *statements.back()->extent;
    if (statements.size() > mostStatements || extent.sequence != earlier.preamble.extent.sequence ||
        extent.endsEnclosingLoop)
      return false;
    extent.begin = earlier.preamble.extent.begin;
    extent.implicitNames.merge(std::set(earlier.preamble.extent.implicitNames));
    const Stmt group = std::make_shared<Statement>(
        Statement{Group{joinedSubject, statements}, statements[0]->location, extent});
    if (obstacleTo(group))
      return false;
    const Site site(group, locallyLive, setting, {});
    if (!site.isFaithful() || site.sharedNests != earlier.sharedNests + later.sharedNests ||
        site.collectives >= earlier.collectives + later.collectives)
      return false;
    std::vector<Decision> decisions = earlier.decisions;
    decisions.push_back(later.decisions[0]);
    decisions.back().actions.push_back("Its scalars go in the same collective as those of line " +
                                       std::to_string(decisions.end()[-2].location.line) + ".");
    earlier = Handled(site, group);
    earlier.decisions = std::move(decisions);
    handled.pop_back();
    return true;
  }

  bool visitChildren(const Stmt& statement, const VarSet& liveAfter, int depth) {
    const bool followed =
        std::exchange(setting.followsPipeline, setting.followsPipeline && !repeats(statement));
    bool shares = false;
    for (const Block* child : statement->as<Group>() ? std::vector<const Block*>{} : childrenOf(*statement))
      shares = visit(*child, statement, analysis::liveAtEndOfChildren(statement, liveAfter),
                     depth + (statement->as<Loop>() ? 1 : 0)) ||
               shares;
    setting.followsPipeline = followed;
    return shares;
  }

  std::optional<Obstacle> obstacleTo(const Stmt& statement) const {
    if (std::ranges::any_of(watchedIn({statement}),
                            [](Var v) { return v->placement->isAlias || !hasKnownSize(v); }))
      return Obstacle{"It names a mapped array by another name, or without its size.", ""};
    return optimize::obstacleToAnalysis(statement, setting.settings);
  }

  bool visit(const Stmt& statement, const VarSet& locallyLive, int depth) {
    const auto* group = statement->as<Group>();
    if (!statement->extent || (!group && holdsRewritten(statement)))
      return visitChildren(statement, locallyLive, depth);
    Decision decision{statement->location, procedure->name,
                      group ? group->subject : statement->as<Loop>()->subject, depth};
    if (const auto obstacle = obstacleTo(statement)) {
      const bool shares = visitChildren(statement, locallyLive, depth);
      decision.obstacles = {"Every rank runs all of it, and fetches elements as it goes. " +
                            obstacle->reason};
      unshared.push_back(shares ? inOrder(decision) : decision);
      return shares;
    }

    const Site site(statement, locallyLive, setting, decision);
    if (site.sharedNests > 0 && site.isFaithful()) {
      handled.emplace_back(site, statement);
      setting.followsPipeline = (setting.followsPipeline || site.hasPipeline) && site.collectives == 0;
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
      handled.emplace_back(site, statement);
    return false;
  }

  Setting setting;
  const Procedure* procedure = nullptr;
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
