#include "optimize/fences.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/cost.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

/// The back end unrolls loops of up to this many iterations before it vectorises.
constexpr std::int64_t mostTripsUnrolled = 7;

/// Counts the conditional loads of each array, once short inner loops are unrolled.
class LoadCounter {
public:
  explicit LoadCounter(const Loop& loop) : loop(loop), moving(writtenBy(loop.body)) {
    count(loop.body, false, 1);
  }

  bool mayFormGroup() const {
    return !holdsLongLoop && std::ranges::any_of(loads, [](const auto& entry) { return entry.second > 1; });
  }

private:
  void count(const Block& block, bool conditional, std::int64_t copies) {
    for (const Stmt& statement : block) {
      std::vector<Expr> values = expressionsOf(*statement);
      if (const auto* assignment = statement->as<Assign>()) {
        values = assignment->target->operands;
        values.push_back(assignment->value);
      }
      forEachNode(values, [&](Expr node) {
        if (conditional)
          countLoad(node, copies);
        else if (isIntrinsic(node, "merge"))
          forEachNode({(*node)[0], (*node)[1]}, [&](Expr part) { countLoad(part, copies); });
      });
      const auto* inner = statement->as<Loop>();
      const auto trips = inner ? integerValue(tripCount(*inner)).value_or(mostTripsUnrolled + 1) : 1;
      holdsLongLoop = holdsLongLoop || trips > mostTripsUnrolled;
      for (const Block* child : childrenOf(*statement))
        count(*child, conditional || statement->as<If>(), trips > 1 ? 2 : copies);
    }
  }

  /// Loads that step from element to element form no group, unless the elements are pairs.
  void countLoad(Expr node, std::int64_t copies) {
    if (node->op != Op::Element || !seen.insert(node).second)
      return;
    const bool indirect = std::ranges::any_of(
        node->operands, [](Expr subscript) { return !arraysOf(variablesOf(subscript)).empty(); });
    const bool moves = mentions(node, loop.index) || std::ranges::any_of(node->operands, [&](Expr subscript) {
                         return mentionsAny(subscript, moving);
                       });
    const bool steps =
        isContiguousAlong(node, loop.index) && (isNumber(loop.step, 1) || isNumber(loop.step, -1));
    if (moves && !indirect && (!steps || node->type.isComplex()))
      loads[node->variable] += copies * (node->type.isComplex() ? 2 : 1);
  }

  const Loop& loop;
  const VarSet moving;
  ExprSet seen;
  VarMap<std::int64_t> loads;
  bool holdsLongLoop = false;
};

/// Whether a store in a loop inside `loop` may hit one element from different iterations of both.
bool mayStoreAcrossDiagonals(const Loop& loop) {
  const VarSet moving = writtenBy(loop.body);
  VarSet indices;
  std::vector<Expr> targets;
  forEachStmt(loop.body, [&](const Stmt& statement) {
    const auto* inner = statement->as<Loop>();
    if (inner)
      indices.insert(inner->index);
    if (inner && integerValue(tripCount(*inner)).value_or(mostTripsUnrolled + 1) > mostTripsUnrolled)
      forEachStmt(inner->body, [&](const Stmt& part) {
        if (const auto* assignment = part->as<Assign>(); assignment && assignment->target->op == Op::Element)
          targets.push_back(assignment->target);
      });
  });
  const auto followsOnly = [&](Expr subscript, Var index) {
    return Polynomial(subscript).constantSlope(index).value_or(0) != 0 &&
           std::ranges::none_of(variablesOf(subscript),
                                [&](Var v) { return v != index && (moving.contains(v) || v == loop.index); });
  };
  const auto isSameInEachIteration = [&](Expr subscript) {
    return (!mentions(subscript, loop.index) && !mentionsAny(subscript, moving)) ||
           std::ranges::any_of(indices, [&](Var index) { return followsOnly(subscript, index); });
  };
  return std::ranges::any_of(targets, [&](Expr target) {
    return std::ranges::none_of(target->operands,
                                [&](Expr subscript) { return followsOnly(subscript, loop.index); }) &&
           !std::ranges::all_of(target->operands, isSameInEachIteration);
  });
}

} // namespace

Stmt fence() {
  static const Var variable = makeVariable(
      {.name = "fence", .type = int4Type, .origin = Variable::Origin::Temporary, .isVolatile = true});
  return assign(variable, integer(0, int4Type));
}

Block fenceRiskyLoops(const Block& kernel) {
  return rewriteStmts(kernel, [](const Stmt& statement) -> Block {
    const auto* loop = statement->as<Loop>();
    if (!loop || !(LoadCounter(*loop).mayFormGroup() || mayStoreAcrossDiagonals(*loop)))
      return {statement};
    Loop fenced = *loop;
    fenced.body.push_back(fence());
    return {replaceKind(statement, std::move(fenced))};
  });
}

} // namespace narabi::optimize
