#include "distribute/planner.h"

#include "analysis/liveness.h"
#include "distribute/fixed_order.h"
#include "distribute/local_call.h"
#include "distribute/needs.h"
#include "distribute/site.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace narabi::distribute {

using namespace ir;

namespace {

/// Line markers do not count, so that a plan fits a build from another folder.
std::int64_t firstSiteOf(const std::string& text) {
  std::istringstream lines(text);
  std::string code;
  for (std::string line; std::getline(lines, line);)
    code += line.starts_with('#') ? "" : line;
  return static_cast<std::int64_t>(std::hash<std::string>()(code) >> 20 << 16);
}

bool holdsLocalCall(const Stmt& statement) {
  bool found = false;
  forEachStmt({statement}, [&](const Stmt& inner) {
    found = found || (inner->as<Group>() && inner->as<Group>()->subject == localCallSubject);
  });
  return found;
}

class Planner {
public:
  Planner(const optimize::Settings& settings, const std::string& text, const ClusterView& view)
      : setting{settings, firstSiteOf(text)} {
    for (const Touch& touch : view.touches)
      for (const Need& need : touch.needs)
        if (need.kind < Need::Kind::Spread && (need.kind == Need::Kind::Element || need.element.empty()))
          mentions.insert(need.offset);
  }

  void add(const Procedure& each) {
    if (each.obstacle)
      return;
    procedure = &each;
    Block body = withKnownCalls(each.body);
    setting.followsPipeline = false;
    setting.everywhereLive = analysis::alwaysLive(body);
    if (setting.settings.floatingPoint == optimize::FloatingPoint::Reproducible)
      body = withFixedOrder(body);
    setting.procedure = &body;
    visit(body, nullptr, {}, 0);
    hoistChanges(body);
  }

  Plan finish(const ClusterView& view) {
    Plan result;
    const auto addBoundaries = [&](std::initializer_list<Boundary::Kind> kinds) {
      for (const Boundary& boundary : view.boundaries)
        if (std::ranges::count(kinds, boundary.kind) != 0)
          result.preambles.push_back(preambleFor(boundary));
    };
    // Those at one place run in this order.
    addBoundaries({Boundary::Kind::Enter, Boundary::Kind::Pass, Boundary::Kind::BeforePasses,
                   Boundary::Kind::AfterPasses});
    result.preambles.insert(result.preambles.end(), changes.begin(), changes.end());
    for (const Touch& touch : view.touches)
      satisfyNeeds(touch, result);
    for (const Handled& site : handled) {
      result.preambles.push_back(site.preamble);
      // Should a guard fail, the statement runs as it stands.
      const Preamble& made = site.preamble;
      if (!made.guards.empty() || (made.precondition && !isLogical(made.precondition, true)))
        for (Var array : site.arrays)
          result.preambles.back().otherwise.push_back(
              preambleFor({Need::Kind::Whole, array}, made.extent, made.location));
      result.decisions.insert(result.decisions.end(), site.decisions.begin(), site.decisions.end());
    }
    addBoundaries({Boundary::Kind::Leave});
    result.decisions.insert(result.decisions.end(), unshared.begin(), unshared.end());
    return result;
  }

private:
  struct Handled {
    Preamble preamble;
    VarSet arrays;
    std::vector<Decision> decisions;
    int sharedNests = 0, collectives = 0;
    bool inspects = false;

    Handled(const Site& site, const Stmt& statement)
        : preamble(site.preamble()), arrays(watchedIn({statement})), decisions{site.decision},
          sharedNests(site.sharedNests), collectives(site.collectives), inspects(site.inspects) {}

    Handled(const Stmt& localCall, Decision decision)
        : preamble(callLocally(localCall)), arrays(watchedIn({localCall})), decisions{std::move(decision)} {}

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

  /// Tells of changes to guarded arrays once for a whole loop, unless it might guard them anew. A replaced
  /// statement has no other place for that, so it tells of them afterwards too.
  void hoistChanges(const Block& block) {
    for (const Stmt& statement : block) {
      const auto& extent = statement->extent;
      bool isSealed = extent && !extent->result;
      forEachStmt({statement}, [&](const Stmt& inner) {
        isSealed = isSealed && !inner->as<Opaque>() && !inner->as<Label>();
      });
      const auto isInside = [&](const Handled& site) {
        return site.inspects && extent->begin < site.preamble.extent.begin &&
               site.preamble.extent.begin < extent->end;
      };
      const bool isReplaced = extent && std::ranges::any_of(handled, [&](const Handled& site) {
                                return site.covers(extent->begin);
                              });
      if (!isSealed || (!isReplaced && (makesCalls({statement}) || std::ranges::any_of(handled, isInside)))) {
        for (const Block* child : childrenOf(*statement))
          hoistChanges(*child);
        continue;
      }
      if (statement->as<Group>() && statement->as<Group>()->subject == localCallSubject)
        continue;
      sealed.push_back(*extent);
      for (Var array : writtenBy({statement}))
        if (array->guarded)
          noteChange(array, statement);
    }
  }

  void noteChange(Var array, const Stmt& statement) {
    const auto site = std::ranges::find_if(
        handled, [&](const Handled& one) { return one.covers(statement->extent->begin); });
    const Preamble change =
        preambleFor({Need::Kind::Change, array},
                    site == handled.end() ? *statement->extent : site->preamble.extent, statement->location);
    changes.push_back(change);
    if (site != handled.end() && site->inspects)
      append(site->preamble.body, change.body);
  }

  void satisfyNeeds(const Touch& touch, Plan& result) const {
    std::set<std::tuple<Need::Kind, int, std::string>> done;
    std::vector<std::string> whole;
    for (const Need& need : touch.needs) {
      const bool isMet =
          need.kind == Need::Kind::Change
              ? std::ranges::any_of(sealed,
                                    [&](const Extent& extent) {
                                      return extent.begin <= need.offset && need.offset < extent.end;
                                    })
              : touch.extent.begin < touch.extent.end &&
                    std::ranges::any_of(
                        handled, [&](const Handled& site) { return site.covers(need.offset); });
      if (isMet || !done.emplace(need.kind, need.array->id, need.element).second)
        continue;
      result.preambles.push_back(preambleFor(need, touch.extent, touch.location));
      if (need.kind == Need::Kind::Whole && need.element.empty())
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
      if (!watchedIn({statement}).empty() || holdsRewritten(statement) || needsFetches(statement) ||
          holdsLocalCall(statement))
        shares = visit(statement, live[i], depth) || shares;
      const bool reduces = handled.size() == before + 1 && handled.back().collectives > 0 &&
                           statement->extent && !statement->extent->result &&
                           handled.back().preamble.extent.begin == statement->extent->begin;
      const bool assigns = statement->as<Assign>() &&
                           statement->as<Assign>()->target->variable->origin == Variable::Origin::User &&
                           !makesCalls({statement}) && !statement->as<Assign>()->target->variable->guarded;
      neighbours.push_back(statement);
      if (reduces && (neighbours.size() == 1 || !join(neighbours, live[i])))
        neighbours = {statement};
      else if (!reduces && (!assigns || neighbours.size() == 1))
        neighbours.clear();
    }
    setting.path.pop_back();
    return shares;
  }

  /// Statements that are not understood name mapped arrays too.
  bool needsFetches(const Stmt& statement) const {
    const auto next = statement->as<Loop>() && statement->extent
                          ? mentions.lower_bound(statement->extent->begin)
                          : mentions.end();
    return next != mentions.end() && *next < statement->extent->end;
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
    auto found = optimize::obstacleToAnalysis(statement, setting.settings);
    bool changesIndex = false;
    forEachStmt({statement}, [&](const Stmt& inner) {
      changesIndex = changesIndex || (inner->as<Loop>() &&
                                      writtenBy(inner->as<Loop>()->body).contains(inner->as<Loop>()->index));
    });
    if (!found && (changesIndex || callsMaySee({statement}, writtenBy({statement}))))
      return Obstacle{changesIndex
                          ? "A procedure that it calls may change a loop's index."
                          : "A procedure that it calls reads what it writes, other than as an argument.",
                      ""};
    return found;
  }

  bool visit(const Stmt& statement, const VarSet& locallyLive, int depth) {
    const auto* group = statement->as<Group>();
    if (!statement->extent || (!group && holdsRewritten(statement)))
      return visitChildren(statement, locallyLive, depth);
    Decision decision{statement->location, procedure->name,
                      group ? group->subject : statement->as<Loop>()->subject, depth};
    if (group && group->subject == localCallSubject) {
      decision.techniques = {"ranks"};
      decision.actions = {"Each rank makes the call with its own part of each mapped array."};
      handled.emplace_back(statement, decision);
      return true;
    }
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
  std::set<std::size_t> mentions; ///< The offsets of names that have needs.
  std::vector<Handled> handled;
  std::vector<Decision> unshared;
  std::vector<Preamble> changes;
  std::vector<Extent> sealed; ///< Where `changes` stand for those of single statements.
};

} // namespace

Plan plan(const Program& program, const ClusterView& view, const optimize::Settings& settings) {
  Planner planner(settings, program.text, view);
  for (const Procedure& procedure : program.procedures)
    planner.add(procedure);
  return planner.finish(view);
}

} // namespace narabi::distribute
