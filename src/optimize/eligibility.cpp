#include "optimize/eligibility.h"

#include "analysis/dependences.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/prepare.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

// The budget for one nest. Past it, the loops inside are still tried.
constexpr int maxDepth = 8;
constexpr std::size_t maxStatements = 1000;

using Found = std::optional<Obstacle>;

std::string lineOf(const Stmt& statement) {
  return "Line " + std::to_string(statement->location.line);
}

/// Where gfortran can see an exponent's value, it multiplies in another order than its library does.
bool mayRoundDifferently(const Statement& statement) {
  const auto isVariablePower = [](Expr node) {
    return node->op == Op::Power && node->type.isFloating() && (*node)[1]->type.isInteger() &&
           (*node)[1]->op != Op::Constant;
  };
  return (statement.as<Group>() && statement.as<Group>()->reordersFloats) ||
         std::ranges::any_of(expressionsOf(statement),
                             [&](Expr value) { return anyNode(value, isVariablePower); });
}

Found notUnderstood(const Stmt& site, const Settings& settings) {
  Found found;
  forEachStmt({site}, [&](const Stmt& statement) {
    if (found)
      return;
    if (const auto* opaque = statement->as<Opaque>())
      found = {lineOf(statement) + " is left as it is, because " + opaque->obstacle.reason + ".",
               opaque->obstacle.advice};
    else if (statement->as<Jump>() || statement->as<Label>())
      found = {"A jump goes backwards, or into or out of the loop, at line " +
                   std::to_string(statement->location.line) + ".",
               "Jump only forwards within the loop, or use IF constructs."};
    else if (settings.floatingPoint == FloatingPoint::Strict && mayRoundDifferently(*statement))
      found = {lineOf(statement) + " would round differently.", "Use --fp=reorder."};
  });
  return found;
}

int depthOf(const Block& block) {
  int deepest = 0;
  for (const Stmt& statement : block)
    for (const Block* child : childrenOf(*statement))
      deepest = std::max(deepest, depthOf(*child) + (statement->as<Loop>() ? 1 : 0));
  return deepest;
}

Found overBudget(const Stmt& site) {
  std::size_t statements = 0;
  forEachStmt({site}, [&](const Stmt&) { ++statements; });
  if (statements <= maxStatements && depthOf({site}) <= maxDepth)
    return std::nullopt;
  return Obstacle{"It is past the budget for analysis: " + std::to_string(maxStatements) +
                      " statements, or " + std::to_string(maxDepth) + " loops deep.",
                  "Split it into smaller loops."};
}

/// The variables that are named whatever the data, provided that the loops run.
void collectSurelyNamed(const Block& block, VarSet& named) {
  for (const Stmt& statement : block) {
    for (Expr value : expressionsOf(*statement))
      named.insert(variablesOf(value).begin(), variablesOf(value).end());
    if (!statement->as<If>())
      for (const Block* child : childrenOf(*statement))
        collectSurelyNamed(*child, named);
  }
}

/// A kernel is handed each variable once, before the loop starts.
Found unreachableVariable(const Stmt& site) {
  const VarSet written = writtenBy({site});
  VarSet surelyNamed;
  collectSurelyNamed({site}, surelyNamed);
  for (Var variable : variablesOf({site})) {
    for (Var selector : variable->selectors)
      if (written.contains(selector))
        return Obstacle{quote(variable) + " is different storage as " + quote(selector) + " changes.",
                        "Keep the data of all iterations in one array."};
    const bool reached = std::ranges::any_of(surelyNamed, [&](Var other) {
      return other == variable ||
             (!variable->availability.empty() && other->availability == variable->availability);
    });
    if (variable->fragile && !reached)
      return Obstacle{quote(variable) +
                          " is reached through a pointer or a subscript, and only under a condition.",
                      "Pass it to a procedure that holds the loop."};
  }
  return std::nullopt;
}

Found untestable(const Stmt& site, const std::vector<Expr>& preconditions) {
  const VarSet written = writtenBy(flatten({site}));
  const bool surelyRuns = site->as<Group>() && !site->as<Group>()->body.front()->as<If>();
  for (Expr condition : preconditions)
    if (mentionsAny(condition, written) || !arraysOf(variablesOf(condition)).empty() ||
        (!surelyRuns && mayDivideByZero(condition)))
      return Obstacle{"An array statement in it may reallocate or overlap, unless " + quote(condition) +
                          " each time.",
                      "Assign to a section, as in `a(:) = ...`."};
  return std::nullopt;
}

Found temporaryCopy(const Stmt& site) {
  Found found;
  forEachStmt(flatten({site}), [&](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    if (found || !loop || loop->requirement == Loop::Requirement::None)
      return;
    for (const analysis::Dependence& dependence : analysis::dependencesOf(statement).carried)
      if (!dependence.isAnti() || loop->requirement == Loop::Requirement::NoDependence)
        found = {lineOf(statement) + " may need a temporary copy of " + quote(dependence.earlier->array()) +
                     ", as different elements of it touch the same storage.",
                 "Assign to a different array, or write the loop out."};
  });
  return found ? found : untestable(site, preconditionsOf(site));
}

} // namespace

std::vector<Expr> shapeConditionsOf(const Stmt& site) {
  std::vector<Expr> conditions;
  forEachStmt({site}, [&](const Stmt& statement) {
    if (const auto* group = statement->as<Group>())
      conditions.insert(conditions.end(), group->preconditions.begin(), group->preconditions.end());
  });
  return conditions;
}

std::vector<Expr> preconditionsOf(const Stmt& site) {
  std::vector<Expr> conditions = shapeConditionsOf(site);
  forEachStmt(flatten({site}), [&](const Stmt& statement) {
    if (const auto* loop = statement->as<Loop>(); loop && loop->requirement != Loop::Requirement::None)
      std::ranges::copy(analysis::dependencesOf(statement).conditions, std::back_inserter(conditions));
  });
  return conditions;
}

Found obstacleToAnalysis(const Stmt& site, const Settings& settings) {
  if (Found found = notUnderstood(site, settings))
    return found;
  for (const auto test : {overBudget, unreachableVariable})
    if (Found found = test(site))
      return found;
  return untestable(site, shapeConditionsOf(site));
}

Found obstacleTo(const Stmt& site, const Settings& settings) {
  const Found found = obstacleToAnalysis(site, settings);
  return found ? found : temporaryCopy(site);
}

bool needsTemporary(const Stmt& site) {
  return temporaryCopy(site) || preconditionsOf(site).size() > shapeConditionsOf(site).size();
}

VarSet liveScalarsOf(const Stmt& site, const VarSet& locallyLive, const VarSet& everywhereLive) {
  VarSet live = writtenBy({site});
  std::erase_if(live, [&](Var v) {
    const bool outlives = v->origin == Variable::Origin::User &&
                          (!v->local || everywhereLive.contains(v) || locallyLive.contains(v));
    return v->isArray() || (!outlives && v != site->extent->result);
  });
  return live;
}

std::vector<std::string> assumptionsOf(const Stmt& site) {
  std::vector<std::string> assumptions;
  forEachStmt({site}, [&](const Stmt& statement) {
    for (const std::string& assumption : statement->assumptions)
      addOnce(assumptions, assumption);
  });
  return assumptions;
}

VarSet variablesAndSelectorsOf(const Stmt& site) {
  VarSet variables = variablesOf({site});
  for (Var variable : variablesOf({site}))
    variables.insert(variable->selectors.begin(), variable->selectors.end());
  return variables;
}

} // namespace narabi::optimize
