#include "driver/recompile.h"

#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/source_text.h"
#include "driver/statements.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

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
  return runCaptured({.words = flags, .folder = jobFolder, .variables = {"LC_ALL=C"}});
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

std::vector<Complaint> Recompiler::complaintsAbout(std::string text) const {
  // With the markers as comments, gfortran counts the lines of the text itself.
  std::vector<llvm::StringRef> lines;
  fortran::hpf::forEachLine(text, [&](llvm::StringRef line, size_t offset) {
    lines.push_back(line);
    if (line.starts_with("#"))
      text[offset] = '!';
  });
  Arguments flags = userTextFlags(record, strict);
  llvm::append_range(flags, Arguments{"-fsyntax-only", "-fmax-errors=0", "-fmessage-length=0",
                                      "-fno-diagnostics-show-caret", "-fdiagnostics-color=never"});
  const Ending ending = runBackEnd(folderWithModules("syntax"), "unit", text, flags);

  const bool isFixedForm = dialectOf(flags).fixedForm;
  const llvm::Regex error("^unit:([0-9]+):([0-9]+)[-0-9]*: Error: (.*)");
  std::vector<Complaint> complaints;
  for (const llvm::StringRef message : llvm::split(ending.errors, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    size_t number = 0, column = 0;
    if (!error.match(message, &parts) || !llvm::to_integer(parts[1], number, 10) ||
        !llvm::to_integer(parts[2], column, 10) || number - 1 >= lines.size())
      continue;
    const llvm::StringRef line = lines[number - 1];
    column -= isFixedForm ? std::min(column, fixedFormColumn(line, 0)) : 0;
    // An error about a whole statement is placed past its end, and others may be in the blanks before it.
    const size_t first = line.size() - line.ltrim().size();
    const size_t place = std::max(first, std::min(column, line.rtrim().size() - 1));
    complaints.push_back({line.data() - text.data() + place, parts[3].str()});
  }
  return complaints;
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
