// Reading and rewriting trees. Shared subexpressions are visited once.
#pragma once

#include "ir/stmt.h"

#include <functional>

namespace narabi::ir {

/// Visits operands before their users.
void forEachNode(const std::vector<Expr>& roots, const std::function<void(Expr)>& visit);
/// The same, without the arms of selects: what is evaluated whatever the data.
void forEachEagerNode(const std::vector<Expr>& roots, const std::function<void(Expr)>& visit);
bool anyNode(Expr root, const std::function<bool(Expr)>& test);

/// The scalars and arrays that an expression names.
const VarSet& variablesOf(Expr value);
inline bool mentions(Expr value, Var variable) {
  return variablesOf(value).count(variable) != 0;
}
bool mentionsAny(Expr value, const VarSet& variables);
bool hasUnknown(Expr value);
/// Too large to print: sharing can make the text exponentially longer than the expression.
bool isUnwieldy(Expr value);
/// Whether it holds an integer division or remainder by something that may be zero.
bool mayDivideByZero(Expr value);
/// With the subscripts of its elements in normal form.
Expr withNormalSubscripts(Expr value);

/// Replaces whole subexpressions, outermost first. Replacements are not searched.
using Substitution = ExprMap<Expr>;
Expr substitute(Expr value, const Substitution& substitution);
Expr substitute(Expr value, Var variable, Expr replacement);
Block substitute(const Block& block, const Substitution& substitution);
/// Rebuilds from the leaves, passing each new node through `change`.
Expr rewrite(Expr value, const std::function<Expr(Expr)>& change);

std::vector<const Block*> childrenOf(const Statement& statement);
/// The statement's own expressions, an assignment's target included.
std::vector<Expr> expressionsOf(const Statement& statement);
/// Visits statements before those inside them.
void forEachStmt(const Block& block, const std::function<void(const Stmt&)>& visit);
bool containsLoop(const Block& block);

Stmt mapChildren(const Stmt& statement, const std::function<Block(const Block&)>& change);
Block mapExpressions(const Block& block, const std::function<Expr(Expr)>& change);
/// Replaces each statement, innermost first, by what `change` makes of it.
Block rewriteStmts(const Block& block, const std::function<Block(const Stmt&)>& change);

Block joined(std::initializer_list<Block> blocks);

/// Every variable that the statements name, and those that they assign.
VarSet variablesOf(const Block& block);
VarSet writtenBy(const Block& block);
VarSet arraysOf(const VarSet& variables);

} // namespace narabi::ir
