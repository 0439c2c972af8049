// Cuts a source into statements, for the questions that the driver answers without a parser.
#pragma once

#include "fortran/hpf/lines.h"

#include <llvm/ADT/StringRef.h>

namespace narabi::driver {

/// Each character of a character literal is an apostrophe. Labels are kept only in free form.
using Statement = fortran::hpf::Squeezed;

std::vector<Statement> statementsOf(llvm::StringRef text, const fortran::Dialect& dialect);

/// The column, counted from 0, of a position in a fixed-form line, where a tab may stand for the label field.
size_t fixedFormColumn(llvm::StringRef line, size_t position);

} // namespace narabi::driver
