// Keeps what EXTRINSIC prefixes say, for the passes that read the text after lowering has removed them.
#pragma once

#include "fortran/dialect.h"

#include <llvm/ADT/StringRef.h>

namespace narabi::driver {

/// Puts `!HPF$ EXTRINSIC(HPF_LOCAL)` or `!HPF$ EXTRINSIC(HPF_SERIAL)` after the first statement of each
/// program unit or interface body whose prefix names that model.
std::string withExtrinsicMarks(llvm::StringRef text, const fortran::Dialect& dialect);

} // namespace narabi::driver
