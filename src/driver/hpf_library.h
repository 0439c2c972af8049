// Supplies the module HPF_LIBRARY. It holds only interfaces; runtime/library holds the procedures.
#pragma once

#include "driver/back_end.h"
#include "driver/link_line.h"
#include "driver/statements.h"

namespace narabi::driver {

inline constexpr llvm::StringRef libraryModuleFile = "hpf_library.mod";

/// The bytes of a module file with the routines that `statements` name, or with all of them. Module files are
/// tied to gfortran's version, so the user's gfortran makes it, in `folder`, and the cache keeps it.
std::string libraryModule(const std::vector<Statement>& statements, bool isWhole, int defaultIntegerKind,
                          const BackEnd& backEnd, const std::string& folder);

/// Adds the library's archive to a link that needs it. The inputs keep their positions.
Arguments withHpfLibrary(Arguments line, const std::vector<LinkInput>& inputs);

} // namespace narabi::driver
