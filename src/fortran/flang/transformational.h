// Calls of HPF_LIBRARY's functions, and of MATMUL, RESHAPE, PACK and UNPACK.
#pragma once

#include "fortran/flang/lowering.h"

namespace narabi::fortran {

/// The loops for an assignment whose whole right side is such a call. Empty for any other assignment.
ir::Block lowerStoringCall(const parser::AssignmentStmt& statement, ExpressionLowering& lowering);

/// Nothing unless `call` is such a call.
std::optional<Value> lowerTransformational(const parser::FunctionReference& call, ir::Type type,
                                           ExpressionLowering& lowering);

} // namespace narabi::fortran
