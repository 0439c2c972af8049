#include "ir/stmt.h"

#include "ir/build.h"
#include "ir/polynomial.h"

namespace narabi::ir {

Stmt makeStmt(Statement::Kind kind, Location location) {
  return std::make_shared<Statement>(Statement{std::move(kind), std::move(location)});
}

Stmt replaceKind(const Stmt& original, Statement::Kind kind) {
  return std::make_shared<Statement>(
      Statement{std::move(kind), original->location, original->extent, original->assumptions});
}

Stmt assign(Expr target, Expr value, Location location) {
  return makeStmt(Assign{target, convert(value, target->type)}, std::move(location));
}

Stmt assign(Var target, Expr value, Location location) {
  return assign(read(target), value, std::move(location));
}

Stmt ifThen(Expr condition, Block whenTrue, Block whenFalse) {
  return makeStmt(If{condition, std::move(whenTrue), std::move(whenFalse)});
}

Stmt doLoop(Var index, Expr first, Expr last, Block body, std::int64_t step) {
  const Type type = index->type;
  return makeStmt(
      Loop{index, convert(first, type), convert(last, type), integer(step, type), std::move(body)});
}

Stmt call(std::string name, std::vector<Expr> arguments) {
  return makeStmt(Call{std::move(name), std::move(arguments)});
}

void append(Block& block, const Block& more) {
  block.insert(block.end(), more.begin(), more.end());
}

Expr tripCount(const Loop& loop) {
  const Polynomial step(loop.step);
  const Polynomial span = Polynomial(loop.last) - Polynomial(loop.first) + step;
  if (const auto constant = step.constant(); constant && *constant < 0)
    return divide((span * -1).expr(), integer(-*constant));
  return divide(span.expr(), step.expr());
}

Expr indexAt(const Loop& loop, Expr iteration) {
  return convert((Polynomial(loop.first) + Polynomial(iteration) * Polynomial(loop.step)).expr(),
                 loop.index->type);
}

} // namespace narabi::ir
