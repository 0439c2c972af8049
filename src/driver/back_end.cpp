#include "driver/back_end.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/process.h"

#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

namespace path = llvm::sys::path;

std::string ask(const std::string& driver, const std::string& question) {
  return llvm::StringRef(runCaptured({.words = {driver, question}}).output).rtrim('\n').str();
}

std::string findCaller() {
  return findOtherProgram(environment("COLLECT_GCC"), environment("PATH"));
}

} // namespace

std::string findGfortran() {
  const std::string chosen = environment("NARABI_FC");
  const std::string name = chosen.empty() ? "gfortran" : chosen;
  std::string program = findOtherProgram(name, environment("PATH"));
  if (program.empty())
    throw Failure("cannot find the back end '" + name + "'; install gfortran, or name it in NARABI_FC");
  return program;
}

BackEnd::BackEnd(std::string driver)
    : driverPath(std::move(driver)), compilerPath(ask(driverPath, "-print-prog-name=f951")) {
  if (!path::has_parent_path(compilerPath))
    throw Failure("the back end '" + driverPath + "' has no Fortran compiler (f951)");
}

BackEnd BackEnd::forCompileStep() {
  const std::string caller = findCaller();
  return BackEnd(caller.empty() ? findGfortran() : caller);
}

BackEnd BackEnd::forLinkStep() {
  const std::string caller = findCaller();
  const llvm::StringRef name = path::filename(caller);
  return BackEnd(name.contains("fortran") || name.contains("f95") ? caller : findGfortran());
}

std::string BackEnd::release() const {
  const llvm::StringRef folder = path::parent_path(compilerPath);
  return joinPath(path::filename(path::parent_path(folder)), path::filename(folder));
}

std::string BackEnd::intrinsicModuleFolder() const {
  return ask(driverPath, "-print-file-name=finclude");
}

} // namespace narabi::driver
