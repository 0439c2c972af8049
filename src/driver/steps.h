// gfortran's driver reads the user's command line, and calls narabi in place of two of its own steps.
#pragma once

#include "driver/arguments.h"

namespace narabi::driver {

/// In place of f951: compiles as usual, and adds the record to the assembly code.
[[noreturn]] void compileStep(const Arguments& words);

/// In place of collect2 or ld: links with rebuilt objects in place of those that carry records.
[[noreturn]] void linkStep(const std::string& linkerName, const Arguments& words);

/// If this variable names a file, the compile step writes the record there, whatever else it is asked for.
inline constexpr const char* recordFileVariable = "NARABI_RECORD_FILE";

} // namespace narabi::driver
