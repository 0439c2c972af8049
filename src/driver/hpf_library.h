// Supplies HPF_LIBRARY and HPF_LOCAL_LIBRARY. They hold only interfaces; runtime/library has the procedures.
#pragma once

#include "driver/back_end.h"
#include "driver/link_line.h"
#include "driver/statements.h"

namespace narabi::driver {

/// The bytes of a module file with the routines that `statements` name, or with all of them. Module files are
/// tied to gfortran's version, so the user's gfortran makes it, in `folder`, and the cache keeps it.
std::string libraryModule(const std::string& module, const std::vector<Statement>& statements, bool isWhole,
                          int defaultIntegerKind, const BackEnd& backEnd, const std::string& folder);

/// Adds the library's archive to a link that needs it. The inputs keep their positions.
Arguments withHpfLibrary(Arguments line, const std::vector<LinkInput>& inputs);

} // namespace narabi::driver
