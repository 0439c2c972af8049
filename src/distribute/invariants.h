// Takes out of a statement's loops what would hide their bounds, or be called once for each element.
#pragma once

#include "ir/stmt.h"

namespace narabi::distribute {

/// Assignments, and then the statement, which reads their results in place of integer elements such as `n(1)`
/// and of an array statement's scalar calls. That is right where what it adds to `conditions` holds.
ir::Block withInvariantsFirst(const ir::Stmt& site, std::vector<ir::Expr>& conditions);

} // namespace narabi::distribute
