// What the form of an expression says of its sign.
#pragma once

#include "ir/expr.h"

namespace narabi::analysis {

/// True only if it is never below zero. It may be a NaN.
bool isNonNegative(ir::Expr value);

} // namespace narabi::analysis
