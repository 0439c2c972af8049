#include "distribute/invariants.h"

#include "distribute/site.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"
#include "optimize/storage.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

/// Null if its bounds are not known.
Expr existenceOf(Expr element) {
  Var array = element->variable;
  if (!hasKnownSize(array) || array->fragile || mayDivideByZero(element))
    return nullptr;
  Expr exists = logical(true);
  for (int d = 0; d < array->rank(); ++d) {
    Expr subscript = convert((*element)[d], indexType);
    if (!arraysOf(variablesOf(subscript)).empty() || std::ranges::any_of(variablesOf(subscript), [](Var v) {
          return v->origin == Variable::Origin::Temporary;
        }))
      return nullptr;
    exists = both(exists, both(binary(Op::LessEqual, array->dimensions[d].lower, subscript),
                               binary(Op::LessEqual, subscript, array->dimensions[d].upper)));
  }
  return exists;
}

/// Fortran evaluates the scalars of an array statement once, whatever its size and mask.
bool evaluatesScalarsOnce(const Stmt& site) {
  const auto* group = site->as<Group>();
  return group && group->subject != "forall" && group->subject != joinedSubject && !group->isRewritten &&
         !group->body[0]->as<If>();
}

} // namespace

Block withInvariantsFirst(const Stmt& site, std::vector<Expr>& conditions) {
  const VarSet written = writtenBy({site});
  const auto isSteady = [&](Expr value) {
    return std::ranges::none_of(variablesOf(value), [&](Var variable) {
      return std::ranges::any_of(written, [&](Var other) {
        return other == variable ||
               (other->type.isInteger() && !other->placement && optimize::mayOverlap(other, variable));
      });
    });
  };
  ExprSet inInnerBounds;
  forEachStmt({site}, [&](const Stmt& statement) {
    if (statement != site && statement->as<Loop>())
      forEachNode(expressionsOf(*statement), [&](Expr node) { inInnerBounds.insert(node); });
  });
  const auto mayMove = [&](Expr node) {
    const bool isNumber = node->op == Op::Element && node->type.isInteger();
    const bool isScalarCall = isCallOrEffect(node) && !hasUnknown(node) && !anyNode(node, [](Expr part) {
                                return part->op == Op::Read && part->variable->isArray();
                              });
    if ((!isNumber && !isScalarCall) || !isSteady(node))
      return false;
    if (evaluatesScalarsOnce(site))
      return true;
    Expr exists = isNumber ? existenceOf(node) : nullptr;
    if (!exists || (!isLogical(exists, true) && !inInnerBounds.contains(node)))
      return false;
    conditions.push_back(exists);
    return true;
  };
  Block code;
  Substitution saved;
  const Block rest = mapExpressions({site}, [&](Expr value) {
    return rewrite(value, [&](Expr node) {
      if (!saved.contains(node) && mayMove(node))
        code.push_back(assign(saved[node] = read(temporary("invariant", node->type)), node, site->location));
      return saved.contains(node) ? saved[node] : node;
    });
  });
  return code.empty() ? Block{site} : joined({code, rest});
}

} // namespace narabi::distribute
