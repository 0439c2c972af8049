#include "optimize/evaluate.h"

#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/fences.h"

#include <algorithm>
#include <stdexcept>

namespace narabi::optimize {

using namespace ir;
using analysis::Store;

namespace {

/// Branches can repeat what they share, in the worst case exponentially often.
constexpr int statementBudget = 20000;

class Scheduler {
public:
  explicit Scheduler(const ExprSet& safeLoads) : safeLoads(safeLoads) {}

  /// Values that are ready for use, and conditions that are known.
  using Scope = Substitution;

  std::vector<Expr> values(const std::vector<Expr>& roots, Scope scope, Block& code) {
    Level level{std::move(scope), code};
    forEachNode(roots, [&](Expr node) {
      for (Expr operand : node->operands)
        ++level.uses[operand];
    });
    for (Expr root : roots)
      ++level.uses[root];
    forEachEagerNode(roots, [&](Expr node) {
      if (node->op == Op::Select)
        level.selects.push_back(node);
      else if (node->op == Op::Element)
        safeLoads.insert(node);
    });
    // What the branches share with the straight path comes first, so that they can use it.
    forEachEagerNode(roots, [&](Expr node) {
      if (level.uses[node] > 1 && !anyNode(node, [](Expr part) { return part->op == Op::Select; }))
        value(node, level);
    });
    std::vector<Expr> results;
    results.reserve(roots.size());
    for (Expr root : roots)
      results.push_back(value(root, level));
    return results;
  }

  Expr save(Expr value, Block& code) {
    if (++statements > statementBudget)
      throw std::length_error("its conditions are too tangled");
    Var saved = temporary(value->type.isLogical() ? "c" : "t", value->type);
    code.push_back(assign(saved, value));
    return read(saved);
  }

private:
  struct Level {
    Scope scope;
    Block& code;
    ExprMap<int> uses;
    std::vector<Expr> selects;
  };

  bool isHarmless(Expr arm, const Scope& scope) const {
    ExprSet seen;
    return isHarmless(arm, scope, seen);
  }

  bool isHarmless(Expr arm, const Scope& scope, ExprSet& seen) const {
    if (scope.contains(arm) || !seen.insert(arm).second)
      return true;
    if (arm->op == Op::Element)
      return safeLoads.contains(arm);
    return operationsOf(arm) <= 3 &&
           std::ranges::all_of(arm->operands, [&](Expr part) { return isHarmless(part, scope, seen); });
  }

  Expr value(Expr node, Level& level) {
    if (const auto found = level.scope.find(node); found != level.scope.end())
      return found->second;
    if (node->operands.empty())
      return node;
    Expr result = nullptr;
    if (node->op == Op::Select) {
      result = choice(node, level);
    } else {
      std::vector<Expr> operands;
      operands.reserve(node->operands.size());
      for (Expr operand : node->operands)
        operands.push_back(value(operand, level));
      // gfortran rejects `log(0.0)` and `1/0` even where they are never reached.
      const bool mayFail = (node->op != Op::Element && operationsOf(node) > 2) || node->op == Op::Divide ||
                           node->op == Op::Power;
      if (mayFail && variablesOf(operands.back()).empty() &&
          !(operands.size() > 1 && integerValue(operands.back()).value_or(0) != 0) &&
          (variablesOf(operands[0]).empty() || isNumber(operands.back(), 0)))
        operands.back() = save(operands.back(), level.code);
      result = rebuild(node, std::move(operands));
    }
    // Index arithmetic stays in the subscripts, where it is simplified.
    const bool isIndexArithmetic =
        result->type.isInteger() && operationsOf(std::vector{result}) < 8 && !isUnwieldy(result) &&
        !anyNode(result, [](Expr part) { return part->op == Op::Element || part->op == Op::Intrinsic; });
    if (level.uses[node] > 1 && !result->operands.empty() && !isIndexArithmetic)
      result = save(result, level.code);
    return level.scope[node] = result;
  }

  Expr choice(Expr node, Level& level) {
    Expr condition = value((*node)[0], level);
    if (condition->op == Op::Constant)
      return value((*node)[isLogical(condition, true) ? 1 : 2], level);
    if (operationsOf(node->operands) < 64 && isHarmless((*node)[1], level.scope) &&
        isHarmless((*node)[2], level.scope)) {
      Expr whenTrue = value((*node)[1], level);
      return merge(whenTrue, value((*node)[2], level), condition);
    }
    std::vector<Expr> batch = {node};
    for (Expr other : level.selects)
      if (other != node && (*other)[0] == (*node)[0] && !level.scope.contains(other))
        batch.push_back(other);
    std::vector<Var> results;
    results.reserve(batch.size());
    for (Expr member : batch)
      results.push_back(temporary("t", member->type));
    auto branch = [&](int arm) {
      Scope scope = level.scope;
      scope[(*node)[0]] = logical(arm == 1);
      std::vector<Expr> arms;
      arms.reserve(batch.size());
      for (Expr member : batch)
        arms.push_back((*member)[arm]);
      Block code;
      const ExprSet safeOutside = safeLoads;
      const std::vector<Expr> computed = values(arms, scope, code);
      safeLoads = safeOutside;
      for (std::size_t i = 0; i < batch.size(); ++i)
        code.push_back(assign(results[i], computed[i]));
      statements += static_cast<int>(batch.size());
      return code;
    };
    Block whenTrue = branch(1);
    level.code.push_back(ifThen(condition, whenTrue, branch(2)));
    for (std::size_t i = 0; i < batch.size(); ++i)
      level.scope[batch[i]] = read(results[i]);
    return read(results[0]);
  }

  ExprSet safeLoads;
  int statements = 0;
};

} // namespace

Store always(Expr target, Expr value) {
  return {target, logical(true), value};
}

Block evaluate(const std::vector<Store>& stores, const ExprSet& safeLoads) {
  std::vector<Expr> roots;
  for (const Store& store : stores) {
    auto guarded = [&](Expr value) {
      const bool harmless =
          value->op == Op::Constant || (value->type.isInteger() && !anyNode(value, [](Expr node) {
                                          return node->op == Op::Element || operationsOf(node) > 2;
                                        }));
      return harmless ? value : select(store.guard, value, nought(value->type));
    };
    roots.insert(roots.end(), {store.guard, guarded(store.value)});
    std::ranges::transform(store.element->operands, std::back_inserter(roots), guarded);
  }
  Block code;
  Scheduler scheduler(safeLoads);
  std::vector<Expr> results = scheduler.values(roots, {}, code);

  Block writes;
  VarSet written;
  auto result = results.begin();
  for (const Store& store : stores) {
    const auto end = result + 2 + static_cast<std::ptrdiff_t>(store.element->operands.size());
    for (auto part = result; part != end; ++part)
      if (mentionsAny(*part, written))
        *part = scheduler.save(*part, code);
    const Stmt write = assign(rebuild(store.element, {result + 2, end}), result[1]);
    writes.push_back(isLogical(result[0], true) ? write : ifThen(result[0], {write}));
    written.insert(store.element->variable);
    result = end;
  }
  append(code, writes);
  return code;
}

Block jamByFour(const Stmt& statement) {
  constexpr std::int64_t copies = 4;
  Loop fours = *statement->as<Loop>();
  const std::int64_t step = fours.step->integer;
  Loop lanes = *fours.body[0]->as<Loop>();
  const Block once = lanes.body;
  for (std::int64_t copy = 1; copy < copies; ++copy)
    append(lanes.body, substitute(once, {{read(fours.index), add(read(fours.index), copy * step)}}));
  Var resume = temporary("resume", fours.index->type);
  Loop rest = fours;
  rest.first = read(resume);
  fours.last = add(fours.last, -(copies - 1) * step);
  fours.step = integer(copies * step, fours.index->type);
  fours.body = {makeStmt(std::move(lanes)), fence()};
  return {replaceKind(statement, std::move(fours)), assign(resume, read(rest.index)),
          replaceKind(statement, std::move(rest))};
}

Block unrollLanes(const Block& block, Var lane, const VarSet& arrays) {
  const Block unrolled = rewriteStmts(block, [&](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    if (!loop || loop->index != lane)
      return Block{statement};
    Block copies;
    for (std::int64_t i = loop->first->integer; i <= loop->last->integer; ++i)
      append(copies, substitute(loop->body, {{read(lane), integer(i)}}));
    return copies;
  });
  ExprMap<Var> scalars;
  return mapExpressions(unrolled, [&](Expr value) {
    return rewrite(value, [&](Expr node) {
      if (node->op != Op::Element || !arrays.contains(node->variable))
        return node;
      if (!integerValue((*node)[0]))
        throw std::logic_error("a lane's number is not a constant");
      if (!scalars.contains(node))
        scalars[node] = temporary(node->variable->name + std::to_string((*node)[0]->integer), node->type);
      return read(scalars[node]);
    });
  });
}

} // namespace narabi::optimize
