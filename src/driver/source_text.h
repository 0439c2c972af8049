// A source file and all that it includes as one text, with line markers that say where each line came from.
#pragma once

#include "fortran/dialect.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace narabi::driver {

struct IncludeRules {
  fortran::Dialect dialect;
  std::vector<std::string> folders; ///< In gfortran's order. An empty name is the current folder.
};

/// Under OpenMP, a line that starts with "!$ " is code. Gives that code, or else the line itself.
std::string withoutSentinel(llvm::StringRef line, const fortran::Dialect& dialect);

/// `# 12 "file"`, with its line end.
std::string lineMarker(int line, llvm::StringRef file);

/// The file that preprocessed text came from, if its first line says so.
std::optional<std::string> originalName(llvm::StringRef preprocessed);

/// The files that the text's line markers name, in order, with repetitions.
std::vector<std::string> markedFiles(llvm::StringRef text);

/// Reads the lines as gfortran does: without byte-order marks, carriage returns or stray preprocessor
/// directives, and with INCLUDE lines expanded. An INCLUDE whose file cannot be found stays.
std::string expandSource(llvm::StringRef bytes, llvm::StringRef name, const IncludeRules& rules);

/// Adds cpp's flags for entering and leaving a file to the line markers. Without them gfortran takes a marker
/// as renaming the current file, and its run-time messages name the wrong one.
std::string withNestedMarkers(llvm::StringRef text);

} // namespace narabi::driver
