// Which module files a source reads and writes. gfortran tells only for sources that it preprocesses.
#pragma once

#include "fortran/dialect.h"

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>

namespace narabi::driver {

/// File names, such as "grid.mod" and "grid@solver.smod".
struct ModuleUse {
  std::set<std::string> read;
  std::set<std::string> written;
};

/// Looks only at the shape of statements, and so may list a file that does not exist.
ModuleUse scanModules(llvm::StringRef text, const fortran::Dialect& dialect);

} // namespace narabi::driver
