#include "analysis/liveness.h"

#include "ir/traverse.h"

#include <ranges>

namespace narabi::analysis {

using namespace ir;

namespace {

void insertAll(VarSet& set, const VarSet& more) {
  set.insert(more.begin(), more.end());
}

void insertReads(VarSet& live, Expr value) {
  for (Var variable : variablesOf(value)) {
    live.insert(variable);
    insertAll(live, variable->selectors);
  }
}

/// Turns what is live after `statement` into what is live before it. `escaping` is what an EXIT can make
/// live.
void stepBack(const Stmt& statement, VarSet& live, const VarSet& escaping);

VarSet liveBefore(const Block& block, VarSet live, const VarSet& escaping) {
  for (const Stmt& statement : std::views::reverse(block))
    stepBack(statement, live, escaping);
  return live;
}

void stepBack(const Stmt& statement, VarSet& live, const VarSet& escaping) {
  if (const auto* assignment = statement->as<Assign>()) {
    if (assignment->target->op == Op::Read && !assignment->target->variable->isArray())
      live.erase(assignment->target->variable);
    else
      insertReads(live, assignment->target);
    insertAll(live, assignment->target->variable->selectors);
    insertReads(live, assignment->value);
    return;
  }
  if (const auto* branch = statement->as<If>()) {
    // An EXIT may name the IF itself.
    VarSet leaving = escaping;
    insertAll(leaving, live);
    const VarSet other = liveBefore(branch->whenFalse, live, leaving);
    live = liveBefore(branch->whenTrue, live, leaving);
    insertAll(live, other);
  } else if (const auto* group = statement->as<Group>()) {
    live = liveBefore(group->body, live, escaping);
  } else {
    for (const Block* child : childrenOf(*statement))
      insertAll(live, liveBefore(*child, {}, escaping));
  }
  if (const auto* opaque = statement->as<Opaque>()) {
    insertAll(live, opaque->mentions);
    insertAll(live, escaping);
  }
  if (const auto* loop = statement->as<Loop>())
    live.erase(loop->index);
  for (Expr value : expressionsOf(*statement))
    insertReads(live, value);
}

bool hasOpaque(const Block& block) {
  bool found = false;
  forEachStmt(block, [&](const Stmt& statement) { found = found || statement->as<Opaque>(); });
  return found;
}

void collectAtTargets(const Block& block, const VarSet& liveAfter, VarSet& found) {
  VarSet live = liveAfter;
  for (const Stmt& statement : std::views::reverse(block)) {
    if (statement->as<Label>())
      insertAll(found, live);
    if (const auto children = childrenOf(*statement); !children.empty()) {
      VarSet inside = liveAtEndOfChildren(statement, live);
      insertAll(inside, liveAfter);
      for (const Block* child : children)
        collectAtTargets(*child, inside, found);
    }
    stepBack(statement, live, liveAfter);
  }
}

} // namespace

VarSet exposedIn(const Block& block) {
  return liveBefore(block, {}, {});
}

VarSet liveAtEndOfChildren(const Stmt& statement, const VarSet& liveAfter) {
  VarSet live = liveAfter;
  if (statement->as<If>() || statement->as<Group>())
    return live;
  for (const Block* child : childrenOf(*statement))
    insertAll(live, exposedIn(*child));
  if (const auto* opaque = statement->as<Opaque>())
    insertAll(live, opaque->mentions);
  for (Expr value : expressionsOf(*statement))
    if (const auto* loop = statement->as<Loop>(); !loop || value == loop->settled)
      insertReads(live, value);
  return live;
}

std::vector<VarSet> liveAfterEach(const Block& block, const VarSet& liveAfter) {
  // An EXIT or CYCLE skips the rest of the block, whose assignments then kill nothing.
  const VarSet escaping = hasOpaque(block) ? liveAfter : VarSet{};
  std::vector<VarSet> result(block.size());
  VarSet live = liveAfter;
  for (std::size_t i = block.size(); i-- > 0;) {
    if (!childrenOf(*block[i]).empty()) {
      result[i] = live;
      if (hasOpaque({block[i]}))
        insertAll(result[i], escaping);
    }
    stepBack(block[i], live, escaping);
  }
  return result;
}

VarSet alwaysLive(const Block& body) {
  VarSet found = exposedIn(body);
  collectAtTargets(body, {}, found);
  return found;
}

} // namespace narabi::analysis
