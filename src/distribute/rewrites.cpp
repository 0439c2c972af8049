#include "distribute/rewrites.h"

#include "analysis/dataflow.h"
#include "analysis/liveness.h"
#include "distribute/rank_scans.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/scratch.h"
#include "ir/traverse.h"
#include "optimize/evaluate.h"
#include "optimize/vectorise.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

using Axes = std::vector<Placement::Axis>;

/// The terms of a sum, with their signs.
void collectTerms(Expr value, bool negated, std::vector<Expr>& terms) {
  if (value->op == Op::Add || value->op == Op::Subtract) {
    collectTerms((*value)[0], negated, terms);
    collectTerms((*value)[1], negated != (value->op == Op::Subtract), terms);
  } else {
    terms.push_back(negated ? negate(value) : value);
  }
}

/// `s = s + a + b` as `s = s + a` and `s = s + b`; any other statement as it is.
Block termByTerm(const Stmt& statement) {
  const auto* assignment = statement->as<Assign>();
  std::vector<Expr> terms;
  if (assignment && assignment->value->type == assignment->target->type)
    collectTerms(assignment->value, false, terms);
  if (terms.empty() || std::erase(terms, assignment->target) != 1)
    return {statement};
  Block updates;
  for (Expr term : terms)
    updates.push_back(assign(assignment->target, add(assignment->target, term), statement->location));
  return updates;
}

Stmt withBody(const Nest& nest, const Block& body) {
  return nest.rebuilt(body, [&](int level, Loop loop) {
    return Block{replaceKind(nest.levels[level].statement, std::move(loop))};
  });
}

/// Whether the statements that start each iteration of `loop` can all run before it.
bool canRunEarly(const Stmt& loop, const Block& start) {
  const VarSet written = writtenBy(loop->as<Loop>()->body);
  const analysis::Dependences& dependences = analysis::dependencesOf(loop);
  return arraysOf(writtenBy(start)).empty() && dependences.carried.empty() &&
         dependences.conditions.empty() &&
         std::ranges::none_of(analysis::exposedIn(loop->as<Loop>()->body),
                              [&](Var v) { return !v->isArray() && written.contains(v); });
}

} // namespace

Block splitByMapping(const Stmt& loop) {
  const Nest nest(loop);
  const Stmt& innermost = nest.levels.back().statement;
  const VarSet written = writtenBy(innermost->as<Loop>()->body);
  const auto flow = analysis::dataflowOf(innermost, written);
  const bool isPerfect = std::all_of(nest.levels.begin(), nest.levels.end() - 1,
                                     [](const Level& level) { return level.loop().body.size() == 1; });
  if (!flow || !isPerfect || !arraysOf(written).empty() || flow->recurrences.folds.size() != written.size() ||
      std::ranges::any_of(flow->recurrences.folds,
                          [](const Fold& fold) { return !fold.isReduction() || !fold.isMonoid(); }))
    return {};
  std::vector<std::pair<Axes, Block>> groups;
  for (const Stmt& statement : innermost->as<Loop>()->body)
    for (const Stmt& update : termByTerm(statement)) {
      const VarSet named = variablesOf(Block{update});
      const auto mapped = std::ranges::find_if(named, isMapped);
      const Axes axes = mapped == named.end() ? Axes{} : (*mapped)->placement->axes;
      if (std::ranges::any_of(named, [&](Var v) { return isMapped(v) && v->placement->axes != axes; }))
        return {};
      const auto same = std::ranges::find(groups, axes, &std::pair<Axes, Block>::first);
      (same == groups.end() ? groups.emplace_back(axes, Block{}) : *same).second.push_back(update);
    }
  if (std::ranges::count_if(groups, [](const auto& group) { return !group.first.empty(); }) < 2 ||
      std::ranges::any_of(nest.levels, [&](const Level& level) {
        return std::ranges::any_of(expressionsOf(*level.statement),
                                   [&](Expr e) { return mentionsAny(e, written); });
      }))
    return {};
  Block nests;
  for (const auto& [axes, body] : groups)
    nests.push_back(withBody(nest, body));
  return nests;
}

Block hoistInnerSum(const Stmt& statement, const VarSet& liveAfter, bool mayReorder) {
  Loop outer = *statement->as<Loop>();
  const auto isLoop = [](const Stmt& each) { return each->as<Loop>() != nullptr; };
  const auto found = std::ranges::find_if(outer.body, isLoop);
  // A sum that nothing follows can be shared as it stands.
  if (found == outer.body.end() || found + 1 == outer.body.end() || !isNumber(outer.step, 1))
    return {};
  const Loop& inner = *(*found)->as<Loop>();
  const VarSet live = analysis::liveAfterEach(
      outer.body, analysis::liveAtEndOfChildren(statement, liveAfter))[found - outer.body.begin()];
  const auto flow = analysis::dataflowOf(*found, live);
  if (!flow || !flow->stores.empty() || flow->recurrences.folds.size() != 1 ||
      !flow->recurrences.lastValues.empty() || !flow->iteration->inductions.empty() ||
      flow->recurrences.folds[0].kind != Fold::Kind::Sum)
    return {};
  const Fold& fold = flow->recurrences.folds[0];
  const analysis::Counter& counter = flow->iteration->counter;
  const VarSet written = writtenBy(outer.body);
  const bool crossesRanks = anyNode(fold.term, [&](Expr node) {
    return node->op == Op::Element && isMapped(node->variable) && mentions(node, outer.index) &&
           std::ranges::any_of(node->variable->placement->axes, [&](const Placement::Axis& axis) {
             return axis.dimension >= 0 && mentions((*node)[axis.dimension], counter.variable);
           });
  });
  if (!crossesRanks || mentionsAny(fold.term, written) || mentionsAny(counter.trips, written) ||
      !arraysOf(variablesOf(counter.trips)).empty())
    return {};
  // To keep the order, each sum starts from the value that the statements before it give.
  Expr state = read(fold.state[0]);
  Block before(outer.body.begin(), found);
  if (!mayReorder && !canRunEarly(statement, before))
    return {};

  Block code;
  Var sums = scratchArray(fold.state[0]->name + "_sums", fold.type(),
                          {{convert(outer.first, indexType), convert(outer.last, indexType)}}, code);
  Expr sum = element(sums, {read(outer.index)});
  const auto eachRow = [&](Block body) {
    return doLoop(outer.index, outer.first, outer.last, std::move(body));
  };
  const auto eachTerm = [&](Block body) {
    return doLoop(counter.variable, integer(0), add(counter.trips, -1), std::move(body));
  };
  const Block update = optimize::evaluate({optimize::always(
      sum, mayReorder ? add(sum, fold.term) : substitute(flow->next.at(fold.state[0]), {{state, sum}}))});
  const bool rowsInside = !mentions(counter.trips, outer.index) && anyNode(fold.term, [&](Expr node) {
    return node->op == Op::Element && node->operands.size() > 1 && mentions((*node)[0], outer.index);
  });
  append(code,
         {eachRow(mayReorder ? Block{assign(sum, fold.identity())} : joined({before, {assign(sum, state)}})),
          rowsInside ? eachTerm({eachRow(update)}) : eachRow({eachTerm(update)})});
  Block taken = {assign(state, mayReorder ? add(state, sum) : sum, (*found)->location)};
  if (live.contains(inner.index))
    taken.push_back(assign(inner.index, indexAt(inner, maximum(counter.trips, integer(0)))));
  outer.body.insert(outer.body.erase(found), taken.begin(), taken.end());
  code.push_back(replaceKind(statement, std::move(outer)));
  return code;
}

Block asScanAcrossRanks(const Stmt& loop, const VarSet& liveAfter, const optimize::Settings& settings) {
  const Block code =
      containsLoop(loop->as<Loop>()->body) ? Block{} : optimize::withHistoryInScalars(loop, liveAfter);
  const auto rewritten =
      std::ranges::find_if(code, [](const Stmt& statement) { return statement->as<Loop>(); });
  return rewritten == code.end() || scansAcrossRanks(*rewritten, liveAfter, settings).empty() ? Block{}
                                                                                              : code;
}

} // namespace narabi::distribute
