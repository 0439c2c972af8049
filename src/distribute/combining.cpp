#include "distribute/combining.h"

#include "analysis/algebra.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

/// `if (c) target = value`, or a plain assignment, as the element's next value.
std::optional<Assign> updateIn(const Stmt& statement, Var array) {
  if (const auto* assignment = statement->as<Assign>())
    return assignment->target->variable == array ? std::optional(*assignment) : std::nullopt;
  const auto* branch = statement->as<If>();
  if (!branch || !mentions(branch->condition, array) || branch->whenTrue.size() != 1 ||
      !branch->whenFalse.empty())
    return std::nullopt;
  const auto inner = branch->whenTrue[0]->as<Assign>() ? updateIn(branch->whenTrue[0], array) : std::nullopt;
  return inner ? std::optional(Assign{inner->target, select(branch->condition, inner->value, inner->target)})
               : std::nullopt;
}

std::optional<Fold::Kind> kindOf(const Assign& update) {
  Var array = update.target->variable;
  Var old = temporary("old", array->type);
  Expr next = substitute(update.value, {{update.target, read(old)}});
  if (mentions(next, array) || next->type != array->type ||
      std::ranges::any_of(update.target->operands,
                          [&](Expr subscript) { return mentions(subscript, array); }))
    return std::nullopt;
  const std::vector<Fold> folds = analysis::findRecurrences({{old, next}}, {}, {old}).folds;
  if (folds.size() != 1 || !folds[0].isReduction() || !folds[0].isMonoid())
    return std::nullopt;
  const Fold& fold = folds[0];
  // The order shows in NaNs that win, and a rank's own product may leave the range.
  const bool orderShows =
      array->type.isFloating() && (fold.kind == Fold::Kind::Product || fold.onNaN == Fold::OnNaN::Takes);
  return orderShows ? std::nullopt : std::optional(fold.kind);
}

bool collect(const Block& block, Var array, std::set<std::optional<Fold::Kind>>& kinds) {
  return std::ranges::all_of(block, [&](const Stmt& statement) {
    if (const auto update = updateIn(statement, array))
      return kinds.insert(kindOf(*update)).first->has_value();
    return std::ranges::none_of(expressionsOf(*statement), [&](Expr e) { return mentions(e, array); }) &&
           std::ranges::all_of(childrenOf(*statement),
                               [&](const Block* child) { return collect(*child, array, kinds); });
  });
}

} // namespace

std::optional<Fold::Kind> onlyFoldOf(const Block& block, Var array) {
  std::set<std::optional<Fold::Kind>> kinds;
  const bool isCombinable = !array->type.isFloating() || array->type.kind <= 8;
  return isCombinable && collect(block, array, kinds) && kinds.size() == 1 ? *kinds.begin() : std::nullopt;
}

} // namespace narabi::distribute
