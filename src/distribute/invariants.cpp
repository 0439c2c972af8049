#include "distribute/invariants.h"

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"
#include "optimize/storage.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

bool surelyExists(Expr element) {
  Var array = element->variable;
  for (int d = 0; d < array->rank(); ++d) {
    const auto subscript = integerValue((*element)[d]);
    const auto& [lower, upper] = array->dimensions[d];
    if (!subscript || !upper || integerValue(lower).value_or(INT64_MAX) > *subscript ||
        integerValue(upper).value_or(INT64_MIN) < *subscript)
      return false;
  }
  return array->availability.empty() && !array->fragile;
}

} // namespace

Block withInvariantsFirst(const Stmt& site) {
  const VarSet written = writtenBy({site});
  const auto isSteady = [&](Expr value) {
    return std::ranges::none_of(variablesOf(value), [&](Var variable) {
      return std::ranges::any_of(written, [&](Var other) {
        return other == variable ||
               (other->type.isInteger() && !other->placement && optimize::mayOverlap(other, variable));
      });
    });
  };
  const bool callsOnce = site->as<Group>() && site->as<Group>()->subject == "array assignment" &&
                         !site->as<Group>()->body[0]->as<If>();
  Block code;
  Substitution saved;
  const Block rest = mapExpressions({site}, [&](Expr value) {
    return rewrite(value, [&](Expr node) {
      const bool moves =
          node->op == Op::Element
              ? node->type.isInteger() && !node->variable->placement && surelyExists(node)
              : callsOnce && isCallOrEffect(node) && !hasUnknown(node) && !anyNode(node, [](Expr part) {
                  return part->op == Op::Read && part->variable->isArray();
                });
      if (!moves || !isSteady(node))
        return node;
      if (!saved.contains(node))
        code.push_back(assign(saved[node] = read(temporary("invariant", node->type)), node, site->location));
      return saved[node];
    });
  });
  return code.empty() ? Block{site} : joined({code, rest});
}

} // namespace narabi::distribute
