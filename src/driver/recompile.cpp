#include "driver/recompile.h"

#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

Compiled resultOf(const Ending& ending, const std::string& jobFolder) {
  const std::optional<std::string> object = readFile(joinPath(jobFolder, "unit.o"));
  if (ending.succeeded() && object)
    return {.object = *object};
  return {.faultLog = ending.errors.empty() ? "the back end failed without a message\n" : ending.errors};
}

} // namespace

std::string nameOf(GeneratedFile::Role role) {
  switch (role) {
  case GeneratedFile::Role::Entries: return "entries";
  case GeneratedFile::Role::Kernels: return "kernels";
  case GeneratedFile::Role::KernelsAvx2: return "kernels-avx2";
  case GeneratedFile::Role::KernelsAvx512: return "kernels-avx512";
  }
  llvm_unreachable("every role is named");
}

std::string Recompiler::folderWithModules(const std::string& job) const {
  std::string jobFolder = makeFolder(joinPath(folder, job));
  for (const fortran::ModuleFile& module : record.modules)
    writeFile(joinPath(jobFolder, llvm::sys::path::filename(module.name)), module.bytes);
  return jobFolder;
}

Ending Recompiler::runBackEnd(const std::string& jobFolder, const std::string& name, const std::string& text,
                              Arguments flags) const {
  // With -fpreprocessed, the first two markers name the source and its folder in the debug information.
  std::string header = lineMarker(1, name);
  if (!record.workingFolder.empty())
    header += lineMarker(1, record.workingFolder + "//");
  writeFile(joinPath(jobFolder, "unit.f90"), header + withNestedMarkers(lineMarker(1, name) + text));

  if (!usesVectorMath(record, strict))
    llvm::append_range(flags,
                       Arguments{"-nostdinc", "-fintrinsic-modules-path", backEnd.intrinsicModuleFolder()});
  flags.insert(flags.begin(), backEnd.driver());
  llvm::append_range(flags, Arguments{"-fpreprocessed", "-c", "unit.f90"});
  return runCaptured({.words = flags, .folder = jobFolder});
}

Compiled Recompiler::compileUnchanged() const {
  const std::string jobFolder = folderWithModules("unchanged");
  return resultOf(runBackEnd(jobFolder, record.sourceName, record.text, userTextFlags(record, strict)),
                  jobFolder);
}

Compiled Recompiler::compileSpliced(const std::string& text, PipelineInput::Stage stage) const {
  const std::string jobFolder = folderWithModules("spliced");
  return resultOf(runBackEnd(jobFolder, record.sourceName, text, splicedTextFlags(record, strict, stage)),
                  jobFolder);
}

Compiled Recompiler::compileGenerated(const GeneratedFile& file, const std::string& job) const {
  const std::string jobFolder = makeFolder(joinPath(folder, job));
  const std::string name = llvm::sys::path::stem(record.sourceName).str() + "." + nameOf(file.role) + ".f90";
  return resultOf(runBackEnd(jobFolder, name, file.text, generatedFileFlags(record, strict, file.role)),
                  jobFolder);
}

bool Recompiler::accepts(const std::string& text) const {
  Arguments flags = userTextFlags(record, strict);
  flags.emplace_back("-fsyntax-only");
  return runBackEnd(folderWithModules("syntax"), record.sourceName, text, flags).succeeded();
}

bool Recompiler::hasNameOfLaterIntrinsic() const {
  if (!lastMatching(record.flags, {"-std=*"}).starts_with("-std=f"))
    return false;
  Arguments flags = userTextFlags(record, strict);
  std::erase(flags, "-w");
  llvm::append_range(flags, Arguments{"-fsyntax-only", "-Werror=intrinsics-std", "-Wno-line-truncation"});
  return !runBackEnd(folderWithModules("standard"), record.sourceName, record.text, flags).succeeded();
}

} // namespace narabi::driver
