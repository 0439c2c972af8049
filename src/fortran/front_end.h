// Fortran text to IR, by way of Flang.
#pragma once

#include "fortran/dialect.h"
#include "fortran/module_stubs.h"
#include "ir/stmt.h"

namespace narabi::fortran {

/// `scratchFolder` is empty and private. `intrinsicModuleDir` holds Flang's own module files.
ir::Program readFortran(const std::string& text, const Dialect& dialect,
                        const std::vector<ModuleFile>& modules, const std::string& scratchFolder,
                        const std::string& intrinsicModuleDir);

} // namespace narabi::fortran
