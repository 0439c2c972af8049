#include "distribute/slice.h"

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"

#include <algorithm>
#include <utility>

namespace narabi::distribute {

using namespace ir;

namespace {

/// Inner elements come first. Programs count on MERGE, .AND. and .OR. not to look at what they do not need.
void findElements(Expr value, bool isSure, std::vector<std::pair<Expr, bool>>& found) {
  const bool chooses = value->op == Op::And || value->op == Op::Or || isIntrinsic(value, "merge");
  for (Expr operand : value->operands)
    findElements(operand, isSure && !chooses, found);
  if (value->op == Op::Element && std::ranges::count(found, std::pair(value, isSure)) == 0)
    found.emplace_back(value, isSure);
}

/// With subscripts that load only from inside their arrays.
Expr withHarmlessLoads(Expr element) {
  std::vector<Expr> subscripts;
  subscripts.reserve(element->operands.size());
  for (Expr subscript : element->operands)
    subscripts.push_back(rewrite(subscript, [](Expr node) {
      std::vector<Expr> inner = node->operands;
      for (std::size_t d = 0; node->op == Op::Element && d < inner.size(); ++d) {
        const auto& [lower, upper] = node->variable->dimensions[d];
        inner[d] = maximum(minimum(convert(inner[d], indexType), upper), lower);
      }
      return rebuild(node, inner);
    }));
  return rebuild(element, subscripts);
}

bool canBeHarmless(Expr element) {
  return !mayDivideByZero(element) && !anyNode(element, [&](Expr node) {
    return node != element && node->op == Op::Element &&
           !node->variable->hasTrueUpperBound(node->variable->rank() - 1) && !node->variable->placement;
  });
}

std::vector<Sighting> sightingsIn(const Stmt& statement, bool isSure) {
  const auto* assignment = statement->as<Assign>();
  // The front end loads some elements ahead of the mask that selects them.
  const bool isEarly = assignment && assignment->value->op == Op::Element &&
                       assignment->target->variable->name == "element" &&
                       assignment->target->variable->origin == Variable::Origin::Temporary;
  std::vector<std::pair<Expr, bool>> loads;
  for (Expr value : assignment ? assignment->target->operands : std::vector<Expr>{})
    findElements(value, isSure, loads);
  for (Expr value : assignment ? std::vector{assignment->value} : expressionsOf(*statement))
    findElements(value, isSure && !isEarly, loads);
  std::vector<Sighting> all;
  all.reserve(loads.size() + 1);
  for (const auto& [element, sure] : loads)
    all.push_back({{element, false}, element, sure, statement->location});
  if (assignment && assignment->target->op == Op::Element)
    all.push_back({{assignment->target, true}, assignment->target, isSure, statement->location});
  return all;
}

/// The indices of inner loops that are read after them.
void findOutliving(const Block& block, const VarSet& liveAfter, VarSet& found) {
  const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (const auto* inner = block[i]->as<Loop>(); inner && live[i].contains(inner->index))
      found.insert(inner->index);
    for (const Block* child : childrenOf(*block[i]))
      findOutliving(*child, analysis::liveAtEndOfChildren(block[i], live[i]), found);
  }
}

} // namespace

Slice::Slice(Stmt loop, std::set<Mention> targets, std::set<Mention> exact, VarSet scalars, VarSet own)
    : loop(std::move(loop)), targets(std::move(targets)), exact(std::move(exact)), kept(std::move(scalars)),
      own(std::move(own)), needed(kept) {
  findUnsteady();
  findOutliving(this->loop->as<Loop>()->body, {}, outliving);
  Var sink = temporary("sink", indexType);
  const Visit readSubscripts = [&](const Sighting& sighting) {
    return Block{assign(sink, intrinsic("subscripts", indexType, sighting.element->operands))};
  };
  for (std::size_t before = SIZE_MAX; std::exchange(before, needed.size()) != needed.size();) {
    plain = cut(this->loop, true, readSubscripts, [](const Sighting&) { return Block{}; });
    needed.merge(variablesOf(plain));
  }
  forEachStmt(plain, [&](const Stmt& statement) {
    for (const Sighting& sighting : sightingsIn(statement, true))
      if (!sighting.mention.second)
        loaded.insert(sighting.element);
  });
  // The loop spells its loads without what makes them harmless.
  for (const auto& [element, isWrite] : this->targets)
    forEachNode(element->operands, [&](Expr node) {
      if (node->op == Op::Element)
        loaded.insert(node);
    });
}

void Slice::findUnsteady() {
  const Block& body = loop->as<Loop>()->body;
  const VarSet written = writtenBy(body);
  const VarSet exposed = analysis::exposedIn(body);
  for (Var variable : variablesOf(body))
    if ((variable->isArray() && variable->type.isFloating()) ||
        (written.contains(variable) && !own.contains(variable) &&
         (variable->isArray() || exposed.contains(variable))))
      unsteady.insert(variable);
  for (std::size_t before = SIZE_MAX; std::exchange(before, unsteady.size()) != unsteady.size();)
    forEachStmt(body, [&](const Stmt& statement) {
      if (std::ranges::any_of(expressionsOf(*statement), [&](Expr value) {
            return mentionsAny(value, unsteady) || anyNode(value, isCallOrEffect);
          }))
        unsteady.merge(writtenBy({statement}));
    });
}

bool Slice::assignsNeeded(const Block& block) const {
  return std::ranges::any_of(writtenBy(block), [&](Var variable) { return needed.contains(variable); });
}

bool Slice::mayDropCondition(const If& branch) const {
  const Block inside = joined({branch.whenTrue, branch.whenFalse});
  bool may = mentionsAny(branch.condition, unsteady) && !assignsNeeded(inside);
  forEachStmt(inside, [&](const Stmt& statement) {
    for (const Sighting& sighting : sightingsIn(statement, false))
      may = may && (!targets.contains(sighting.mention) ||
                    (!exact.contains(sighting.mention) && canBeHarmless(sighting.element)));
  });
  return may;
}

Block Slice::cut(const Block& block, bool isSure, const Visit& sight, const Visit& check) const {
  Block code;
  for (const Stmt& statement : block)
    append(code, cut(statement, isSure, sight, check));
  return code;
}

Block Slice::cut(const Stmt& statement, bool isSure, const Visit& sight, const Visit& check) const {
  Block rest;
  bool isEvaluated = false;
  if (const auto* assignment = statement->as<Assign>()) {
    isEvaluated = needed.contains(assignment->target->variable);
    rest = isEvaluated ? Block{statement} : Block{};
  } else if (const auto* branch = statement->as<If>(); branch && (!isSure || mayDropCondition(*branch))) {
    rest = cut(joined({branch->whenTrue, branch->whenFalse}), false, sight, check);
  } else {
    bool holdsAny = false;
    const Stmt smaller = mapChildren(statement, [&](const Block& child) {
      Block part = cut(child, isSure, sight, check);
      holdsAny = holdsAny || !part.empty();
      return part;
    });
    isEvaluated = holdsAny || (statement->as<Loop>() && isReadAfterwards(statement));
    rest = isEvaluated ? Block{smaller} : Block{};
  }

  const std::vector<Sighting> sightings = sightingsIn(statement, isSure);
  const auto leadsToTarget = [&](Expr load) {
    return std::ranges::any_of(sightings, [&](const Sighting& outer) {
      return outer.isSure && outer.element != load && targets.contains(outer.mention) &&
             anyNode(outer.element, [&](Expr node) { return node == load; });
    });
  };
  Block code;
  for (Sighting sighting : sightings) {
    if (sighting.isSure && !sighting.mention.second && (isEvaluated || leadsToTarget(sighting.element)))
      append(code, check(sighting));
    if (!targets.contains(sighting.mention))
      continue;
    if (!sighting.isSure && canBeHarmless(sighting.element))
      sighting.element = withHarmlessLoads(sighting.element);
    append(code, sight(sighting));
  }
  return joined({code, rest});
}

bool Slice::isReadAfterwards(const Stmt& inner) const {
  Var index = inner->as<Loop>()->index;
  return inner != loop && needed.contains(index) && outliving.contains(index);
}

VarSet Slice::inputs() const {
  VarSet variables = analysis::exposedIn(plain);
  std::erase_if(variables, [&](Var variable) { return own.contains(variable); });
  return variables;
}

bool Slice::reads(Var scalar) const {
  bool found = false;
  forEachStmt(plain, [&](const Stmt& statement) {
    const auto* assignment = statement->as<Assign>();
    for (Expr value : expressionsOf(*statement))
      found = found || (mentions(value, scalar) && !(assignment && value == assignment->target &&
                                                     value == read(scalar) && assignment->value != value));
  });
  return found;
}

bool Slice::canRun() const {
  bool can = true;
  forEachStmt(plain, [&](const Stmt& statement) {
    const auto* assignment = statement->as<Assign>();
    for (Expr value : expressionsOf(*statement))
      can = can && !anyNode(value, [](Expr node) {
              const auto callee = node->op == Op::Intrinsic ? calleeIn(node->text) : std::nullopt;
              return isEffectOfCall(node) || isIntrinsic(node, "()") ||
                     (node->op == Op::Read && node->variable->isArray()) ||
                     (callee && !callee->unseen.empty());
            });
    can = can && (!assignment || !assignment->target->variable->isArray() ||
                  own.contains(assignment->target->variable));
  });
  return can;
}

Block Slice::code(const Visit& sight, const Visit& check, const VarMap<Var>& starts) const {
  Substitution copies;
  for (Var variable : writtenBy(plain))
    if (!variable->isArray() && !kept.contains(variable))
      copies[read(variable)] = read(temporary(variable->name, variable->type));
  Block code;
  for (const auto& [scalar, start] : starts)
    if (copies.contains(read(scalar)))
      code.push_back(assign(scalar, read(start)));
  return rewriteStmts(substitute(joined({code, cut(loop, true, sight, check)}), copies),
                      [&](const Stmt& statement) -> Block {
                        if (!statement->as<Loop>())
                          return {statement};
                        Loop copy = *statement->as<Loop>();
                        copy.index = substitute(read(copy.index), copies)->variable;
                        copy.settled = nullptr;
                        copy.inLanes.clear();
                        return {replaceKind(statement, std::move(copy))};
                      });
}

} // namespace narabi::distribute
