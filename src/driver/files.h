// Whole files and paths, as strings of bytes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace narabi::driver {

/// Nothing if the file cannot be read. "-" is standard input.
std::optional<std::string> readFile(const std::string& path);

/// Throws Failure.
void writeFile(const std::string& path, llvm::StringRef bytes);

/// Makes the folder and its parents, and returns `path`. Throws Failure.
std::string makeFolder(const std::string& path);

/// `name` itself if it is absolute or `folder` is empty.
std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

std::string currentFolder();

/// Replaces each mention of one of our temporary paths by the path that the user knows.
void respell(std::string& text, llvm::StringRef ourPath, llvm::StringRef userPath);

/// Changes whenever the file is replaced. Much cheaper than a hash of a large program.
std::string fileStamp(const std::string& path);

} // namespace narabi::driver
