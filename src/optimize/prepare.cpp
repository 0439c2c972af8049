#include "optimize/prepare.h"

#include "analysis/conflict.h"
#include "analysis/dependences.h"
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/across.h"
#include "optimize/cost.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

Block saveBounds(const Stmt& statement) {
  Loop loop = *statement->as<Loop>();
  const VarSet written = writtenBy({statement});
  Block block;
  for (auto [bound, name] :
       {std::pair{&loop.first, "_first"}, {&loop.last, "_last"}, {&loop.step, "_step"}}) {
    if (!mentionsAny(*bound, written) && arraysOf(variablesOf(*bound)).empty())
      continue;
    Var saved = temporary(loop.index->name + name, (*bound)->type);
    block.push_back(assign(saved, *bound, statement->location));
    *bound = read(saved);
  }
  block.push_back(block.empty() ? statement : replaceKind(statement, std::move(loop)));
  return block;
}

/// Builds a loop with statements around it that run only if it does.
struct Surrounded {
  Block before;
  Stmt loop;
  Block after;

  Expr runs() const { return greater(tripCount(*loop->as<Loop>()), integer(0)); }

  void load(Var scalar, Expr value) {
    if (!isLogical(runs(), true))
      before.push_back(assign(scalar, nought(scalar->type)));
    before.push_back(ifThen(runs(), {assign(scalar, value, loop->location)}));
  }
};

/// A scalar that reports call by the text of `value`.
Var standIn(Expr value, const std::string& name) {
  const std::string quoted = quote(value);
  return makeVariable({.name = name,
                       .type = value->type,
                       .spelling = {{quoted.substr(1, quoted.size() - 2)}},
                       .local = true});
}

/// `y(i) = y(i) + ...` in a loop that touches `y(i)` in no other way.
bool promoteAccumulator(Surrounded& nest) {
  const analysis::Iteration& iteration = analysis::iterationOf(nest.loop);
  const VarSet written = writtenBy({nest.loop});
  for (const analysis::Access& access : iteration.accesses) {
    const bool fixed =
        std::ranges::none_of(access.asWritten->operands, [&](Expr s) { return mentionsAny(s, written); });
    if (!access.isWrite || !fixed || !iteration.safeLoads.contains(access.element))
      continue;
    const bool shared = std::ranges::any_of(iteration.accesses, [&](const analysis::Access& other) {
      return other.array() == access.array() && other.asWritten != access.asWritten &&
             analysis::mayConflict(iteration, access, other, analysis::When::InAnyIteration);
    });
    if (shared)
      continue;
    Var scalar = standIn(access.asWritten, access.array()->name + "_now");
    nest.load(scalar, access.asWritten);
    // What the loop only might assign can be a constant, in memory that cannot be written.
    Expr changed = access.isConditional ? mayDiffer(access.asWritten, read(scalar)) : logical(true);
    Stmt store = assign(access.asWritten, read(scalar), access.location);
    nest.after.push_back(ifThen(nest.runs(), {isLogical(changed, true) ? store : ifThen(changed, {store})}));
    nest.loop = substitute({nest.loop}, {{access.asWritten, read(scalar)}})[0];
    return true;
  }
  return false;
}

/// `if (x(k) < x(m)) m = k`: the test compares what the assignments would make of one side with that side.
void cacheSearchKey(Surrounded& nest) {
  Loop loop = *nest.loop->as<Loop>();
  for (std::size_t i = 0; i < loop.body.size(); ++i) {
    const auto* branch = loop.body[i]->as<If>();
    if (!branch || branch->condition->op < Op::Less || branch->condition->op > Op::GreaterEqual)
      continue;
    const VarSet recorded = writtenBy(branch->whenTrue);
    Block rest = loop.body;
    rest[i] = ifThen(branch->condition, branch->whenFalse);
    VarSet writtenElsewhere = writtenBy(rest);
    writtenElsewhere.insert(loop.index);
    Substitution assigned;
    for (const Stmt& statement : branch->whenTrue)
      if (const auto* assignment = statement->as<Assign>();
          assignment && !mentionsAny(assignment->value, recorded))
        assigned[assignment->target] = assignment->value;
    if (assigned.size() != branch->whenTrue.size() || !arraysOf(recorded).empty())
      continue;
    for (const int side : {0, 1}) {
      Expr best = (*branch->condition)[side];
      Expr candidate = (*branch->condition)[1 - side];
      if (best->op == Op::Read || !mentionsAny(best, recorded) || mentionsAny(best, writtenElsewhere) ||
          withNormalSubscripts(substitute(best, assigned)) != withNormalSubscripts(candidate))
        continue;
      Var cached = standIn(best, "best");
      nest.load(cached, best);
      If changed{substitute(branch->condition, {{best, read(cached)}}), branch->whenTrue, branch->whenFalse};
      changed.whenTrue.insert(changed.whenTrue.begin(), assign(cached, candidate, loop.body[i]->location));
      loop.body[i] = replaceKind(loop.body[i], std::move(changed));
      nest.loop = replaceKind(nest.loop, loop);
      break;
    }
  }
}

/// `do j; do i; y(i) = y(i) + a(i,j)*x(j)`: with the independent loop outside, threads start once and not for
/// each j. Vectorising across its iterations later moves it inside again, a block at a time.
Stmt hoistIndependentLoop(const Stmt& statement, const VarSet& live) {
  const Loop& outer = *statement->as<Loop>();
  const auto* inner = outer.body.size() == 1 ? outer.body[0]->as<Loop>() : nullptr;
  if (!inner || containsLoop(inner->body) || outer.settled || outer.subject.empty() ||
      inner->subject.empty() || analysis::dependencesOf(statement).carried.empty() ||
      std::ranges::any_of(writtenBy({statement}), [&](Var v) { return live.contains(v); }) ||
      std::ranges::any_of(expressionsOf(*outer.body[0]),
                          [&](Expr bound) { return mentions(bound, outer.index); }))
    return statement;
  Loop below = outer;
  below.body = inner->body;
  Loop above = *inner;
  above.body = {replaceKind(statement, below)};
  Stmt swapped = replaceKind(outer.body[0], above);
  const analysis::Iteration& iteration = analysis::iterationOf(swapped);
  const analysis::Dependences& dependences = analysis::dependencesOf(swapped);
  const bool carriesScalars = std::ranges::any_of(analysis::exposedIn(inner->body), [&](Var v) {
    return !v->isArray() && writtenBy(inner->body).contains(v);
  });
  const bool contiguous = std::ranges::all_of(iteration.accesses, [&](const analysis::Access& access) {
    Var counter = iteration.counter.variable;
    return !mentions(access.element, counter) || isContiguousAlong(access.element, counter);
  });
  return dependences.carried.empty() && dependences.conditions.empty() && !carriesScalars && contiguous &&
                 preferenceForOuter(iteration) > 0
             ? swapped
             : statement;
}

} // namespace

Block flatten(const Block& block) {
  return rewriteStmts(block, [](const Stmt& statement) {
    if (const auto* group = statement->as<Group>())
      return group->body;
    return statement->as<Loop>() ? saveBounds(statement) : Block{statement};
  });
}

Block prepare(const Block& block, const VarSet& liveAfter) {
  Block flat = flatten(block);
  if (flat.back()->as<Loop>())
    flat.back() = hoistIndependentLoop(flat.back(), liveAfter);
  return rewriteStmts(flat, [](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    if (!loop || loop->requirement != Loop::Requirement::None)
      return Block{statement};
    Surrounded nest{.loop = statement};
    while (promoteAccumulator(nest)) {
    }
    cacheSearchKey(nest);
    nest.before.push_back(nest.loop);
    append(nest.before, nest.after);
    return nest.before;
  });
}

} // namespace narabi::optimize
