// Reading an update `x = f(x)` as an operation that can be regrouped.
#pragma once

#include "analysis/folds.h"

#include <optional>

namespace narabi::analysis {

/// `coefficients[i] * state[i]`, summed, plus `constant`. Null stands for zero.
struct LinearForm {
  std::vector<ir::Expr> coefficients;
  ir::Expr constant = nullptr;
};

/// Fails if `value` is not linear in `state`, or if it only works through rounding; `why` then says which.
std::optional<LinearForm> linearForm(ir::Expr value, const std::vector<ir::Var>& state, std::string& why);

/// Reads `next` as a minimum, maximum, logical or bitwise update of `fold.state[0]`, filling in `fold`.
bool matchLattice(ir::Expr next, Fold& fold);

/// The condition under which `next` is something other than `variable`, provided that it then does not depend
/// on `variable`; else null.
ir::Expr replacementCondition(ir::Expr next, ir::Var variable);

/// What `variable` is given when an iteration wins `extremum`, if `next` does just that; else null.
ir::Expr payloadValue(ir::Expr next, ir::Var variable, const Fold& extremum, ir::Expr extremumNext,
                      bool& lastWins);

} // namespace narabi::analysis
