// Calls of HPF_LOCAL procedures.
#pragma once

#include "fortran/flang/lowering.h"

namespace narabi::fortran {

/// A packed ir::LocalCall; or null unless each rank is to call it with its own part of some arrays. It is an
/// error if a dummy cannot be given the mapping that it declares.
ir::Stmt lowerLocalCall(const parser::CallStmt& statement, const ir::Location& location, Variables& variables,
                        const SourceMap& map);

} // namespace narabi::fortran
