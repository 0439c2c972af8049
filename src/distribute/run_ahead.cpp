#include "distribute/run_ahead.h"

#include "distribute/shared_nest.h"
#include "distribute/trends.h"
#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

constexpr int mostSteps = 2000;

/// What a statement, with those inside it, may do.
struct Effects {
  VarSet named, written;
  bool isOpaque = false, mayLeave = false, mayStop = false;

  explicit Effects(const Stmt& statement)
      : named(optimize::variablesAndSelectorsOf(statement)), written(writtenBy({statement})) {
    forEachStmt({statement}, [&](const Stmt& part) {
      const auto* opaque = part->as<Opaque>();
      if (opaque)
        for (Var variable : opaque->mentions) {
          named.insert(variable);
          named.insert(variable->selectors.begin(), variable->selectors.end());
        }
      if (opaque && !opaque->isInert) {
        written.insert(opaque->mentions.begin(), opaque->mentions.end());
        isOpaque = true;
      }
      mayStop = mayStop || opaque;
      mayLeave = mayLeave || part->as<Jump>() || (opaque && opaque->mayLeave);
    });
  }
};

bool isOwn(Var variable) {
  return variable->local || variable->origin != Variable::Origin::User;
}

bool isAliasOf(Var other, Var scalar) {
  return other != scalar && other->sharing == Variable::Sharing::Anything && !isOwn(scalar);
}

bool mayName(const VarSet& named, Var scalar) {
  return std::ranges::any_of(named, [&](Var other) { return other == scalar || isAliasOf(other, scalar); });
}

/// Follows the program from the nest onwards, on each way that it may take, until nothing partial is left.
class Walker {
public:
  /// In terms of the values just after the nest.
  struct State {
    Path path;
    VarSet partial;
    Substitution values;
    bool hasCalled = false; ///< What other procedures can see may have changed.
    bool isCertain = true;  ///< The conditions so far show that the program gets here.
  };

  Walker(const Trends& trends, const VarSet& temporaries, const VarSet& everywhereLive)
      : trends(trends), temporaries(temporaries), everywhereLive(everywhereLive) {}

  /// Runs from the statement that `state` is at.
  Expr from(State state) {
    for (; !state.partial.empty(); ++state.path.back().index) {
      if (++steps > mostSteps)
        return logical(false);
      const auto& [block, index, owner] = state.path.back();
      if (index == block->size())
        return fromEnd(std::move(state));
      const Stmt statement = (*block)[index];
      const Effects effects(statement);
      const bool seesPartial = std::ranges::any_of(state.partial, [&](Var variable) {
        return mayName(effects.named, variable) || (effects.isOpaque && !isOwn(variable));
      });
      if (const auto* assignment = statement->as<Assign>();
          assignment && assignment->target->op == Op::Read) {
        if (!assign(*assignment, state))
          return logical(false);
      } else if (seesPartial || effects.mayLeave) {
        return into(statement, std::move(state));
      } else {
        state.hasCalled = state.hasCalled || effects.isOpaque;
        state.isCertain = state.isCertain && !effects.mayStop;
        for (Var variable : effects.written)
          state.values[read(variable)] = unknown(variable->type);
      }
    }
    return logical(true);
  }

  Expr after(State state) {
    ++state.path.back().index;
    return from(std::move(state));
  }

private:
  /// With what cannot be evaluated early, or at all, as unknown.
  Expr valueOf(Expr value, const State& state) const {
    return rewrite(value, [&](Expr node) {
      if (node->op == Op::Read) {
        Var variable = node->variable;
        const bool isPlain = variable->origin == Variable::Origin::Temporary
                                 ? temporaries.contains(variable) || state.values.contains(node)
                                 : variable->sharing <= Variable::Sharing::Argument && !variable->fragile &&
                                       variable->availability.empty() &&
                                       (isOwn(variable) || !state.hasCalled);
        return !isPlain ? unknown(node->type) : state.values.contains(node) ? state.values.at(node) : node;
      }
      return node->op == Op::Element || (!state.isCertain && mayDivideByZero(node)) ? unknown(node->type)
                                                                                    : node;
    });
  }

  /// Whether evaluating it on partial values could trap, fetch different elements on different ranks, or use
  /// one of them unseen.
  static bool isHazardous(Expr value, const State& state) {
    return anyNode(value, [&](Expr node) {
      const bool isDelicate = node->op == Op::Element || (node->type.isInteger() && mayDivideByZero(node));
      return (isDelicate && mentionsAny(node, state.partial)) ||
             (node->variable && std::ranges::any_of(state.partial, [&](Var scalar) {
                return node->variable->selectors.contains(scalar) || isAliasOf(node->variable, scalar);
              }));
    });
  }

  bool assign(const Assign& assignment, State& state) const {
    Var target = assignment.target->variable;
    const bool isPartial = mentionsAny(assignment.value, state.partial);
    if (isHazardous(assignment.value, state) || isHazardous(assignment.target, state) ||
        (isPartial && (target->sharing > Variable::Sharing::Argument || !target->selectors.empty())))
      return false;
    Expr value = valueOf(assignment.value, state);
    state.values[assignment.target] = value;
    if (isPartial)
      state.partial.insert(target);
    else
      state.partial.erase(target);
    return true;
  }

  Expr inside(State state, const Block& block, const Stmt& owner) {
    state.path.push_back({&block, 0, owner});
    return from(std::move(state));
  }

  using Way = std::function<Expr(State)>;

  Expr choose(Expr condition, State state, const Way& whenTrue, const Way& whenFalse) const {
    if (isHazardous(condition, state))
      return logical(false);
    const bool isPartial = mentionsAny(condition, state.partial);
    Expr value = valueOf(condition, state);
    if (!isPartial && hasUnknown(value)) {
      state.isCertain = false;
      Expr first = whenTrue(state);
      return isLogical(first, false) ? first : andThen(first, whenFalse(state));
    }
    const auto [isTrue, isFalse] = trends.outcomeOf(value);
    const auto way = [&](Expr taken, const Way& next) {
      return isLogical(taken, false) ? taken : andThen(taken, next(state));
    };
    Expr first = way(isTrue, whenTrue);
    return select(first, logical(true), way(isFalse, whenFalse));
  }

  Expr into(const Stmt& statement, State state) {
    if (const auto* group = statement->as<Group>())
      return inside(std::move(state), group->body, statement);
    if (const auto* branch = statement->as<If>())
      return choose(
          branch->condition, std::move(state),
          [&](State next) { return inside(std::move(next), branch->whenTrue, statement); },
          [&](State next) { return inside(std::move(next), branch->whenFalse, statement); });
    const auto* jump = statement->as<Jump>();
    while (jump && !state.path.empty()) {
      auto& [block, index, owner] = state.path.back();
      const auto label = std::ranges::find_if(*block, [&](const Stmt& other) {
        return other->as<Label>() && other->as<Label>()->label == jump->label;
      });
      index = label - block->begin();
      if (label != block->end())
        return from(std::move(state));
      jump = owner && owner->as<Opaque>() && !owner->as<Opaque>()->repeatsWhile ? nullptr : jump;
      state.path.pop_back();
    }
    return logical(false);
  }

  /// Null if it is not known.
  static Expr repeatCondition(const Stmt& owner, State& state) {
    if (const auto* opaque = owner->as<Opaque>())
      return opaque->repeatsWhile;
    const Loop& loop = *owner->as<Loop>();
    const Effects effects(owner);
    const auto step = integerValue(loop.step);
    const bool isSteady = std::ranges::all_of(variablesOf(loop.last), [&](Var variable) {
      return !effects.written.contains(variable) && (isOwn(variable) || !effects.isOpaque);
    });
    Expr index = read(loop.index);
    Expr old = state.values.contains(index) ? state.values[index] : index;
    state.values[index] = step ? add(convert(old, indexType), *step) : unknown(index->type);
    return step && isSteady ? binary(*step > 0 ? Op::LessEqual : Op::GreaterEqual, index, loop.last)
                            : unknown(logicalType);
  }

  Expr fromEnd(State state) {
    const Place ended = state.path.back();
    state.path.pop_back();
    if (state.path.empty())
      return logical(
          std::ranges::all_of(state.partial, [&](Var v) { return isOwn(v) && !everywhereLive.contains(v); }));
    if (!ended.owner || ended.owner->as<If>() || ended.owner->as<Group>())
      return after(std::move(state));
    Expr repeats = repeatCondition(ended.owner, state);
    if (!repeats)
      return logical(false);
    return choose(
        repeats, std::move(state),
        [&](State next) { return inside(std::move(next), *ended.block, ended.owner); },
        [&](State next) { return after(std::move(next)); });
  }

  const Trends& trends;
  const VarSet& temporaries;
  const VarSet& everywhereLive;
  int steps = 0;
};

} // namespace

Expr whenPartialSuffices(const Nest& nest, const Partition& partition, const Path& path,
                         const VarSet& temporaries, const VarSet& everywhereLive) {
  const VarSet results = resultsOf(partition);
  if (results.empty() ||
      std::ranges::any_of(results, [](Var v) { return v->sharing > Variable::Sharing::Argument; }))
    return nullptr;
  const Trends trends(nest, partition);
  // The indices get their final values only after the test.
  Walker::State start{path, results};
  for (const Level& level : nest.levels)
    start.values[read(level.loop().index)] = unknown(level.loop().index->type);
  Expr suffices = Walker(trends, temporaries, everywhereLive).after(start);
  return isLogical(suffices, false) || isUnwieldy(suffices) ? nullptr : suffices;
}

} // namespace narabi::distribute
