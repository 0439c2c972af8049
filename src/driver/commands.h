// What users type.
#pragma once

#include "driver/arguments.h"

namespace narabi::driver {

/// `narabi FLAGS FILES`: runs `compiler`, a GCC, with its steps intercepted.
[[noreturn]] void compileCommand(const std::string& compiler, const Arguments& words);

/// `narabi exec COMMAND`
[[noreturn]] void execCommand(const Arguments& words);

/// `narabi explain FLAGS FILES`
[[noreturn]] void explainCommand(const Arguments& words);

/// `narabi inspect -n RANKS FLAGS FILES`
[[noreturn]] void inspectCommand(const Arguments& words);

} // namespace narabi::driver
