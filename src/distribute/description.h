// Arrays as the cluster runtime takes them.
#pragma once

#include "ir/stmt.h"

namespace narabi::distribute {

using Words = std::vector<ir::Expr>;

ir::Expr addressOf(ir::Expr place);
ir::Expr startOf(ir::Var array);

/// Appends a NarabiArray. One whose size is not known gets a last dimension of one element.
void describe(ir::Var array, Words& words);
ir::Expr descriptionOf(ir::Var array);

/// The conditions under which `array` can be named, and be taken for contiguous if `mustBeContiguous`.
std::vector<std::string> guardsFor(ir::Var array, bool mustBeContiguous = false);

/// Gives the array another mapping.
ir::Block remap(ir::Var array, const std::vector<ir::Placement::Axis>& axes);

/// A description cannot hold the tables of GEN_BLOCK and INDIRECT, so this must run before any.
ir::Block ensureTables(ir::Var array);

/// Old programs declare a dummy array as `a(1)` or `a(2)`, whatever its size.
bool hasKnownSize(ir::Var array);

inline bool isMapped(ir::Var array) {
  return array->placement && !array->placement->axes.empty();
}

} // namespace narabi::distribute
