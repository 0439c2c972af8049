#include "ir/calls.h"

#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"

#include <algorithm>
#include <sstream>

namespace narabi::ir {

namespace {

constexpr std::string_view callMark = "call|";

/// The target that makes an assignment a CALL statement.
Var subroutineResult() {
  static const Var variable = temporary("called", logicalType);
  return variable;
}

bool anyNodeIn(const Block& block, const std::function<bool(Expr)>& test) {
  std::vector<Expr> roots;
  forEachStmt(block, [&](const Stmt& statement) {
    std::ranges::copy(expressionsOf(*statement), std::back_inserter(roots));
  });
  bool found = false;
  forEachNode(roots, [&](Expr node) { found = found || test(node); });
  return found;
}

} // namespace

Expr callOf(const Callee& callee, Type type, std::vector<Expr> arguments) {
  return intrinsic(std::string(callMark) + callee.name + "|" + callee.type + "|" + join(callee.unseen, "|"),
                   type, std::move(arguments));
}

std::optional<Callee> calleeIn(const std::string& text) {
  if (!text.starts_with(callMark))
    return std::nullopt;
  std::istringstream fields(text.substr(callMark.size()));
  Callee callee;
  std::getline(std::getline(fields, callee.name, '|'), callee.type, '|');
  for (std::string name; std::getline(fields, name, '|');)
    callee.unseen.push_back(name);
  return callee;
}

Stmt subroutineCall(const Callee& callee, std::vector<Expr> arguments, Location location) {
  return assign(subroutineResult(), callOf(callee, logicalType, std::move(arguments)), std::move(location));
}

Expr effectOfCall(Type type, std::vector<Expr> inputs) {
  inputs.push_back(unknown(type));
  return intrinsic("effect of call", type, std::move(inputs));
}

bool isEffectOfCall(Expr value) {
  return isIntrinsic(value, "effect of call");
}

bool isCallOrEffect(Expr value) {
  return isEffectOfCall(value) || (value->op == Op::Intrinsic && value->text.starts_with(callMark));
}

Expr sectionOf(Var array, std::vector<Expr> subscripts) {
  subscripts.insert(subscripts.begin(), read(array));
  return intrinsic("()", array->type, std::move(subscripts));
}

Expr triplet(std::vector<Expr> bounds) {
  return intrinsic(":", indexType, std::move(bounds));
}

Expr withKeyword(const std::string& keyword, Expr argument) {
  return keyword.empty() ? argument : intrinsic(keyword + "=", argument->type, {argument});
}

Expr inUsersScope(const std::string& text, Type type) {
  return read(makeVariable(
      {.name = "text", .type = type, .origin = Variable::Origin::Captured, .spelling = {{text}}}));
}

Block withKnownCalls(const Block& block) {
  return rewriteStmts(block, [](const Stmt& statement) {
    const auto* opaque = statement->as<Opaque>();
    return opaque && !opaque->withCalls.empty() ? opaque->withCalls : Block{statement};
  });
}

bool makesCalls(const Block& block) {
  return anyNodeIn(block, isCallOrEffect);
}

bool callsMaySee(const Block& block, const VarSet& variables) {
  const auto maySee = [&](const std::string& name) {
    return std::ranges::any_of(variables, [&](Var variable) {
      return variable->origin == Variable::Origin::User && !variable->local &&
             (variable->programName.empty() || namesOverlap(variable->programName, name));
    });
  };
  return anyNodeIn(block, [&](Expr node) {
    const auto callee = node->op == Op::Intrinsic ? calleeIn(node->text) : std::nullopt;
    return callee && std::ranges::any_of(callee->unseen, maySee);
  });
}

Block withRealCalls(const Block& block) {
  return rewriteStmts(block, [](const Stmt& statement) -> Block {
    const auto* assignment = statement->as<Assign>();
    const auto* loop = statement->as<Loop>();
    if ((assignment && isEffectOfCall(assignment->value)) ||
        (loop && loop->body.empty() && loop->index->origin == Variable::Origin::Temporary))
      return {};
    if (assignment && assignment->target->variable == subroutineResult())
      return {
          replaceKind(statement, Call{calleeIn(assignment->value->text)->name, assignment->value->operands})};
    return {statement};
  });
}

bool namesOverlap(const std::string& one, const std::string& other) {
  if (!one.starts_with('/') || !other.starts_with('/'))
    return one == other;
  struct Place {
    std::string block;
    std::size_t offset = 0, size = 0;
  } a, b;
  std::istringstream(one) >> a.block >> a.offset >> a.size;
  std::istringstream(other) >> b.block >> b.offset >> b.size;
  return a.block == b.block && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

} // namespace narabi::ir
