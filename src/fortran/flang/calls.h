// Calls of the user's procedures, in the terms of ir/calls.h. Each throws Unsupported if the call is in the
// way.
#pragma once

#include "fortran/flang/lowering.h"

namespace narabi::fortran {

/// Whether one rank alone may call it.
bool isKnownProcedure(const parser::Name& name, const Mappings& mappings);

Value lowerFunctionCall(const parser::FunctionReference& call, ir::Type type, ExpressionLowering& lowering,
                        const Variables& variables);

/// Empty unless the right side is a function that changes its arguments.
ir::Block lowerChangingCall(const parser::AssignmentStmt& statement, ExpressionLowering& lowering,
                            const Variables& variables);

ir::Block lowerSubroutineCall(const parser::CallStmt& statement, ExpressionLowering& lowering,
                              const Variables& variables);

} // namespace narabi::fortran
