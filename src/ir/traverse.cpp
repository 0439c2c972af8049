#include "ir/traverse.h"

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/polynomial.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace narabi::ir {
namespace {

void visitOnce(Expr value, bool eagerOnly, std::unordered_set<Expr>& seen,
               const std::function<void(Expr)>& visit) {
  if (!seen.insert(value).second)
    return;
  for (Expr operand : value->operands) {
    visitOnce(operand, eagerOnly, seen, visit);
    if (eagerOnly && value->op == Op::Select)
      break;
  }
  visit(value);
}

Expr transform(Expr value, Substitution& done, const std::function<Expr(Expr)>& change) {
  if (auto found = done.find(value); found != done.end())
    return found->second;
  std::vector<Expr> operands;
  operands.reserve(value->operands.size());
  for (Expr operand : value->operands)
    operands.push_back(transform(operand, done, change));
  return done[value] = change(rebuild(value, std::move(operands)));
}

template <class Kind, class Visit> void visitChildren(Kind& kind, const Visit& visit) {
  std::visit(
      [&](auto& statement) {
        if constexpr (requires { statement.body; })
          visit(statement.body);
        if constexpr (requires { statement.whenTrue; }) {
          visit(statement.whenTrue);
          visit(statement.whenFalse);
        }
        if constexpr (requires { statement.children; })
          for (auto& child : statement.children)
            visit(child);
      },
      kind);
}

template <class Kind, class Visit> void visitExpressions(Kind& kind, const Visit& visit) {
  if (auto* assignment = std::get_if<Assign>(&kind)) {
    visit(assignment->target);
    visit(assignment->value);
  } else if (auto* branch = std::get_if<If>(&kind)) {
    visit(branch->condition);
  } else if (auto* loop = std::get_if<Loop>(&kind)) {
    visit(loop->first);
    visit(loop->last);
    visit(loop->step);
    if (loop->settled)
      visit(loop->settled);
  } else if (auto* group = std::get_if<Group>(&kind)) {
    std::ranges::for_each(group->preconditions, visit);
  } else if (auto* called = std::get_if<Call>(&kind)) {
    std::ranges::for_each(called->arguments, visit);
  }
}

} // namespace

void forEachNode(const std::vector<Expr>& roots, const std::function<void(Expr)>& visit) {
  std::unordered_set<Expr> seen;
  for (Expr root : roots)
    visitOnce(root, false, seen, visit);
}

void forEachEagerNode(const std::vector<Expr>& roots, const std::function<void(Expr)>& visit) {
  std::unordered_set<Expr> seen;
  for (Expr root : roots)
    visitOnce(root, true, seen, visit);
}

bool anyNode(Expr root, const std::function<bool(Expr)>& test) {
  bool found = false;
  forEachNode({root}, [&](Expr value) { found = found || test(value); });
  return found;
}

const VarSet& variablesOf(Expr value) {
  static auto& known = *new std::unordered_map<Expr, VarSet>;
  if (auto found = known.find(value); found != known.end())
    return found->second;
  VarSet variables;
  if (value->variable)
    variables.insert(value->variable);
  for (Expr operand : value->operands) {
    const VarSet& more = variablesOf(operand);
    variables.insert(more.begin(), more.end());
  }
  return known[value] = std::move(variables);
}

bool mentionsAny(Expr value, const VarSet& variables) {
  return std::ranges::any_of(variablesOf(value), [&](Var variable) { return variables.contains(variable); });
}

bool hasUnknown(Expr value) {
  return anyNode(value, [](Expr node) { return node->op == Op::Unknown; });
}

bool isUnwieldy(Expr value) {
  constexpr int mostNodes = 400;
  ExprMap<int> sizes;
  forEachNode({value}, [&](Expr node) {
    int size = 1;
    for (Expr operand : node->operands)
      size = std::min(size + sizes[operand], mostNodes);
    sizes[node] = size;
  });
  return sizes[value] == mostNodes;
}

bool mayDivideByZero(Expr value) {
  return anyNode(value, [](Expr node) {
    const bool divides = node->op == Op::Divide || isIntrinsic(node, "mod") || isIntrinsic(node, "modulo");
    return isCallOrEffect(node) ||
           (divides && node->type.isInteger() && integerValue((*node)[1]).value_or(0) == 0);
  });
}

Expr withNormalSubscripts(Expr value) {
  return rewrite(value, [](Expr node) {
    std::vector<Expr> operands = node->operands;
    if (node->op == Op::Element)
      std::ranges::transform(operands, operands.begin(), normalized);
    return rebuild(node, operands);
  });
}

Expr substitute(Expr value, const Substitution& substitution) {
  Substitution done = substitution;
  return transform(value, done, [](Expr node) { return node; });
}

Expr substitute(Expr value, Var variable, Expr replacement) {
  return substitute(value, {{read(variable), convert(replacement, variable->type)}});
}

Block substitute(const Block& block, const Substitution& substitution) {
  return mapExpressions(block, [&](Expr value) { return substitute(value, substitution); });
}

Expr rewrite(Expr value, const std::function<Expr(Expr)>& change) {
  Substitution done;
  return transform(value, done, change);
}

std::vector<const Block*> childrenOf(const Statement& statement) {
  std::vector<const Block*> children;
  visitChildren(statement.kind, [&](const Block& block) { children.push_back(&block); });
  return children;
}

std::vector<Expr> expressionsOf(const Statement& statement) {
  std::vector<Expr> expressions;
  visitExpressions(statement.kind, [&](Expr value) { expressions.push_back(value); });
  return expressions;
}

void forEachStmt(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt& statement : block) {
    visit(statement);
    visitChildren(statement->kind, [&](const Block& child) { forEachStmt(child, visit); });
  }
}

bool containsLoop(const Block& block) {
  bool found = false;
  forEachStmt(block, [&](const Stmt& statement) { found = found || statement->as<Loop>(); });
  return found;
}

Stmt mapChildren(const Stmt& statement, const std::function<Block(const Block&)>& change) {
  Statement::Kind kind = statement->kind;
  bool changed = false;
  visitChildren(kind, [&](Block& child) {
    Block replacement = change(child);
    changed = changed || replacement != child;
    child = std::move(replacement);
  });
  return changed ? replaceKind(statement, std::move(kind)) : statement;
}

Block rewriteStmts(const Block& block, const std::function<Block(const Stmt&)>& change) {
  Block result;
  for (const Stmt& statement : block)
    append(result,
           change(mapChildren(statement, [&](const Block& child) { return rewriteStmts(child, change); })));
  return result;
}

Block mapExpressions(const Block& block, const std::function<Expr(Expr)>& change) {
  return rewriteStmts(block, [&](const Stmt& statement) -> Block {
    Statement::Kind kind = statement->kind;
    visitExpressions(kind, [&](Expr& value) { value = change(value); });
    return {replaceKind(statement, std::move(kind))};
  });
}

Block joined(std::initializer_list<Block> blocks) {
  Block all;
  for (const Block& block : blocks)
    append(all, block);
  return all;
}

VarSet variablesOf(const Block& block) {
  VarSet variables;
  forEachStmt(block, [&](const Stmt& statement) {
    if (const auto* loop = statement->as<Loop>())
      variables.insert(loop->index);
    for (Expr value : expressionsOf(*statement))
      variables.insert(variablesOf(value).begin(), variablesOf(value).end());
  });
  return variables;
}

VarSet writtenBy(const Block& block) {
  VarSet variables;
  forEachStmt(block, [&](const Stmt& statement) {
    if (const auto* loop = statement->as<Loop>())
      variables.insert(loop->index);
    else if (const auto* assignment = statement->as<Assign>())
      variables.insert(assignment->target->variable);
  });
  return variables;
}

VarSet arraysOf(const VarSet& variables) {
  VarSet arrays;
  std::ranges::copy_if(variables, std::inserter(arrays, arrays.end()), &Variable::isArray);
  return arrays;
}

} // namespace narabi::ir
