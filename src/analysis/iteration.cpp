#include "analysis/iteration.h"

#include "analysis/folds.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>
#include <utility>

namespace narabi::analysis {

using namespace ir;

namespace {

bool neverSame(Expr a, Expr b) {
  for (std::size_t d = 0; d < a->operands.size(); ++d)
    if ((Polynomial((*a)[d]) - Polynomial((*b)[d])).constant().value_or(0) != 0)
      return true;
  return false;
}

Expr advanced(Expr start, Expr step, Expr iterations) {
  return convert((Polynomial(start) + Polynomial(step) * Polynomial(iterations)).expr(), start->type);
}

class Executor {
public:
  Executor(const Loop& loop, Iteration& result) : result(result) {
    Expr counter = read(result.counter.variable);
    state.scalars[loop.index] = indexAt(loop, counter);
    for (const auto& [variable, step] : result.inductions)
      state.scalars[variable] = advanced(read(variable), step, counter);
    run(loop.body);
    for (const auto& [variable, value] : state.scalars)
      if (variable != loop.index && !result.inductions.contains(variable))
        result.next[variable] = value;
    for (const auto& [element, store] : state.stores)
      result.stores.push_back(store);
  }

private:
  struct State {
    VarMap<Expr> scalars;
    ExprMap<Store> stores;
  };

  Expr valueOf(const State& in, Var variable) const {
    const auto found = in.scalars.find(variable);
    return found == in.scalars.end() ? read(variable) : found->second;
  }

  /// Drops the choices that the enclosing conditions have already made.
  Expr onThisPath(Expr value) const {
    while (value->op == Op::Select && decided.contains((*value)[0]))
      value = (*value)[decided.at((*value)[0]) ? 1 : 2];
    return value;
  }

  void decide(Expr condition, bool truth) {
    decided[condition] = truth;
    if (condition->op == Op::Not) {
      decide((*condition)[0], !truth);
    } else if (condition->op == Op::Select) {
      for (const int arm : {1, 2})
        if (isLogical((*condition)[arm], !truth)) {
          decide((*condition)[0], arm == 2);
          decide((*condition)[3 - arm], truth);
        }
    }
  }

  Expr place(Expr asWritten, bool isWrite) {
    std::vector<Expr> subscripts;
    subscripts.reserve(asWritten->operands.size());
    for (Expr subscript : asWritten->operands)
      subscripts.push_back(normalized(evaluate(subscript)));
    Expr symbolic = element(asWritten->variable, subscripts);
    const bool conditional = !isLogical(guard, true);
    result.accesses.push_back({symbolic, asWritten, location, isWrite, conditional, loops});
    if (!conditional && loops.empty())
      result.safeLoads.insert(symbolic);
    return symbolic;
  }

  bool mayMeetOtherStore(Expr symbolic) const {
    return clobbered.contains(symbolic->variable) ||
           std::ranges::any_of(state.stores, [&](const auto& entry) {
             return entry.first->variable == symbolic->variable && entry.first != symbolic &&
                    !neverSame(entry.first, symbolic);
           });
  }

  Expr load(Expr asWritten) {
    Expr symbolic = place(asWritten, false);
    if (mayMeetOtherStore(symbolic)) {
      result.isExact = false;
      result.observed.push_back(symbolic);
      return unknown(symbolic->type);
    }
    const auto found = state.stores.find(symbolic);
    return found == state.stores.end()
               ? symbolic
               : onThisPath(select(found->second.guard, found->second.value, symbolic));
  }

  Expr evaluate(Expr value) {
    if (value->op == Op::Read)
      return onThisPath(valueOf(state, value->variable));
    if (value->op == Op::Element)
      return load(value);
    std::vector<Expr> operands;
    operands.reserve(value->operands.size());
    for (Expr operand : value->operands)
      operands.push_back(evaluate(operand));
    if (isIntrinsic(value, "merge"))
      return select(operands[2], operands[0], operands[1]);
    return rebuild(value, std::move(operands));
  }

  void run(const Block& block) {
    for (const Stmt& statement : block) {
      if (statement->location.line > 0)
        location = statement->location;
      if (const auto* assignment = statement->as<Assign>())
        run(*assignment);
      else if (const auto* branch = statement->as<If>())
        run(*branch);
      else
        runInner(statement);
    }
  }

  void run(const Assign& assignment) {
    Expr value = evaluate(assignment.value);
    if (assignment.target->op == Op::Read) {
      state.scalars[assignment.target->variable] = value;
      return;
    }
    Expr symbolic = place(assignment.target, true);
    result.isExact = result.isExact && !mayMeetOtherStore(symbolic);
    result.observed.insert(result.observed.end(), {symbolic, guard, value});
    if (!result.isExact)
      clobbered.insert(symbolic->variable);
    state.stores[symbolic] = {symbolic, logical(true), value};
  }

  State runBranch(const Block& block, Expr condition, bool truth) {
    State before = state;
    const auto decidedBefore = decided;
    Expr guardBefore = std::exchange(guard, andThen(guard, truth ? condition : logicalNot(condition)));
    decide(condition, truth);
    run(block);
    guard = guardBefore;
    decided = decidedBefore;
    return std::exchange(state, std::move(before));
  }

  void run(const If& branch) {
    Expr condition = evaluate(branch.condition);
    State yes = runBranch(branch.whenTrue, condition, true);
    State no = runBranch(branch.whenFalse, condition, false);
    for (const State* side : {&yes, &no}) {
      for (const auto& [variable, value] : side->scalars)
        state.scalars[variable] = select(condition, valueOf(yes, variable), valueOf(no, variable));
      for (const auto& [symbolic, store] : side->stores) {
        const Store absent{symbolic, logical(false), store.value};
        const Store& a = yes.stores.contains(symbolic) ? yes.stores.at(symbolic) : absent;
        const Store& b = no.stores.contains(symbolic) ? no.stores.at(symbolic) : absent;
        state.stores[symbolic] = {symbolic, select(condition, a.guard, b.guard),
                                  select(condition, a.value, b.value)};
      }
    }
  }

  void runInner(const Stmt& statement) {
    const Loop& loop = *statement->as<Loop>();
    const Iteration& inner = iterationOf(statement);
    result.isExact = false;
    const Loop bounds{loop.index, evaluate(loop.first), evaluate(loop.last), evaluate(loop.step)};
    result.observed.insert(result.observed.end(), {guard, bounds.first, bounds.last, bounds.step});
    const Counter counter{temporary("k", indexType), tripCount(bounds)};
    result.varying.insert(counter.variable);
    clobbered.merge(arraysOf(inner.varying));

    const State before = state;
    VarMap<Expr> steps;
    for (const auto& [variable, step] : inner.inductions)
      steps[variable] = evaluate(step);
    auto moveTo = [&](Expr iterations) {
      state.scalars[loop.index] = indexAt(bounds, iterations);
      for (const auto& [variable, step] : steps)
        state.scalars[variable] = advanced(valueOf(before, variable), step, iterations);
    };
    moveTo(read(counter.variable));
    for (const auto& [variable, value] : inner.next)
      state.scalars[variable] = unknown(variable->type);
    loops.push_back(counter);
    result.innerLoops.push_back({&loop, loops});
    run(loop.body);
    loops.pop_back();
    for (const auto& [variable, value] : inner.next)
      result.observed.push_back(state.scalars[variable]);
    moveTo(maximum(counter.trips, integer(0)));
    summarise(inner, before, integerValue(counter.trips).value_or(0) > 0);
  }

  /// An inner reduction looks from outside like one update by some value.
  void summarise(const Iteration& inner, const State& before, bool surelyRuns) {
    VarSet all;
    for (const auto& [variable, value] : inner.next)
      all.insert(variable);
    const Recurrences found = findRecurrences(inner.next, inner.observed, all);
    auto perhapsAssign = [&](Var variable, Expr condition) {
      state.scalars[variable] = select(condition, unknown(variable->type), valueOf(before, variable));
    };
    for (const auto& [variable, value] : found.lastValues)
      perhapsAssign(variable, surelyRuns ? logical(true) : unknown(logicalType));
    for (const Fold& fold : found.folds) {
      if (!fold.isReduction()) {
        for (Var variable : fold.state) {
          result.observed.push_back(valueOf(before, variable));
          perhapsAssign(variable, logical(true));
        }
      } else if (fold.kind == Fold::Kind::Last) {
        perhapsAssign(fold.state[0], unknown(logicalType));
      } else {
        Expr soFar = valueOf(before, fold.state[0]);
        Expr term = unknown(soFar->type);
        state.scalars[fold.state[0]] = fold.combine(soFar, term);
        for (const auto& [variable, value] : fold.payloads)
          perhapsAssign(variable, fold.beats(term, soFar));
      }
    }
  }

  Iteration& result;
  State state;
  VarSet clobbered; ///< Arrays whose contents `state` no longer describes.
  Expr guard = logical(true);
  ExprMap<bool> decided;
  std::vector<Counter> loops;
  Location location;
};

Iteration execute(const Loop& loop, const Counter& counter, const VarMap<Expr>& inductions) {
  Iteration result{counter, inductions};
  result.varying = writtenBy(loop.body);
  result.varying.insert(counter.variable);
  for (const auto& [variable, step] : inductions)
    result.varying.erase(variable);
  const Executor executor(loop, result);
  return result;
}

} // namespace

bool Iteration::isInvariant(Expr value) const {
  return !mentionsAny(value, varying) && !hasUnknown(value);
}

bool Iteration::isSafeEarly(Expr value) const {
  return !mayDivideByZero(value) && !isUnwieldy(value) && !anyNode(value, [&](Expr node) {
    return node->op == Op::Select || (node->op == Op::Element && !safeLoads.contains(node));
  });
}

const Iteration& iterationOf(const Stmt& statement) {
  static auto& known = *new std::map<Stmt, Iteration>;
  if (const auto found = known.find(statement); found != known.end())
    return found->second;
  const Loop& loop = *statement->as<Loop>();
  const Counter counter{temporary("k", indexType), tripCount(loop)};
  Iteration result = execute(loop, counter, {});
  VarMap<Expr> inductions;
  for (const auto& [variable, value] : result.next) {
    if (!variable->type.isInteger() || variable->type.kind < 4 || variable->type.kind > 8)
      continue;
    Expr step = (Polynomial(value) - Polynomial(read(variable))).expr();
    if (result.isInvariant(step) && result.isSafeEarly(step))
      inductions[variable] = step;
  }
  if (!inductions.empty())
    result = execute(loop, counter, inductions);
  return known[statement] = std::move(result);
}

} // namespace narabi::analysis
