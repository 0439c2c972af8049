// Arrays whose elements a nest only folds values into, so that ranks can do so apart.
#pragma once

#include "analysis/folds.h"
#include "ir/stmt.h"

namespace narabi::distribute {

/// The one operation in all the statements `array(s) = operation(array(s), ...)` that name it, if there are
/// no others, and the runtime can combine by it.
std::optional<analysis::Fold::Kind> onlyFoldOf(const ir::Block& block, ir::Var array);

} // namespace narabi::distribute
