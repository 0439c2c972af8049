#include "driver/installation.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

namespace narabi::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

const std::string& ownProgram() {
  static const std::string program = fs::getMainExecutable("narabi", nullptr);
  return program;
}

/// By name, so that two installations in one search path do not call each other for ever.
bool isNarabi(const std::string& program) {
  llvm::SmallString<256> target;
  return !fs::real_path(program, target) && (path::filename(target) == "narabi" || target == ownProgram());
}

} // namespace

std::string supportFile(const std::string& name) {
  const std::string file = joinPath(path::parent_path(path::parent_path(ownProgram())), "lib/narabi/" + name);
  if (!fs::exists(file))
    throw Failure("the installation is incomplete: '" + file + "' is missing");
  return file;
}

std::string analyserProgram() {
  return supportFile("narabi-analyser");
}

std::string buildIdentity() {
  return fileStamp(ownProgram()) + " " + fileStamp(analyserProgram());
}

std::string findOtherProgram(const std::string& name, const std::string& searchPath) {
  llvm::SmallVector<llvm::StringRef> folders;
  llvm::StringRef(path::has_parent_path(name) ? "" : searchPath.c_str()).split(folders, ':');
  for (llvm::StringRef folder : folders) {
    const std::string program = joinPath(folder, name);
    if (fs::can_execute(program) && !isNarabi(program))
      return path::is_absolute(program) ? program : joinPath(currentFolder(), program);
  }
  return "";
}

void prependToSearchPath(const char* variable, const std::string& folder) {
  const std::string rest = environment(variable);
  setenv(variable, (rest.empty() ? folder : folder + ":" + rest).c_str(), /*overwrite=*/1);
}

void interceptSteps() {
  prependToSearchPath("COMPILER_PATH", supportFile("steps"));
}

void stopInterceptingSteps() {
  const std::string searchPath = environment("COMPILER_PATH");
  std::vector<llvm::StringRef> kept;
  for (llvm::StringRef folder : llvm::split(searchPath, ':'))
    if (!folder.empty() && !isNarabi(joinPath(folder, "f951")))
      kept.push_back(folder);
  if (kept.empty())
    unsetenv("COMPILER_PATH");
  else
    setenv("COMPILER_PATH", llvm::join(kept, ":").c_str(), /*overwrite=*/1);
}

} // namespace narabi::driver
