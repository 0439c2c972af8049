#include "driver/hpf_source.h"

#include "driver/extrinsic_marks.h"
#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/hpf_ilen.h"
#include "driver/hpf_library.h"
#include "driver/hpf_syntax.h"
#include "driver/old_dialect.h"
#include "driver/recompile.h"
#include "driver/source_text.h"
#include "fortran/hpf/directives.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

namespace narabi::driver {
namespace {

namespace hpf = fortran::hpf;

/// Where the real compile finds the library's modules.
std::string libraryFolder(const std::string& scratchFolder) {
  return joinPath(scratchFolder, "library");
}

/// Adds the library modules that it uses to the record's, and says so. The user's own take precedence.
bool supplyLibrary(const HpfSyntax& syntax, Record& record, const BackEnd& backEnd,
                   const std::string& scratchFolder) {
  const fortran::Dialect dialect = dialectOf(record.flags);
  std::map<std::string, bool> isWholeByModule;
  for (const auto& [module, passesAllOn] : syntax.libraryUses()) {
    const std::string file = module + ".mod";
    if (llvm::none_of(record.modules, [&](const fortran::ModuleFile& read) { return read.name == file; }) &&
        !scanModules(record.text, dialect).written.contains(file))
      isWholeByModule[module] |= passesAllOn;
  }
  for (const auto& [module, isWhole] : isWholeByModule) {
    const std::string folder = makeFolder(libraryFolder(scratchFolder));
    record.modules.push_back({module + ".mod", libraryModule(module, syntax.statements(), isWhole,
                                                             dialect.defaultIntegerKind, backEnd, folder)});
    writeFile(joinPath(folder, record.modules.back().name), record.modules.back().bytes);
  }
  return !isWholeByModule.empty();
}

/// Only gfortran knows all the places where it needs a constant, so it is asked.
std::string lower(const HpfSyntax& syntax, const Recompiler& recompiler, Record& record,
                  std::vector<hpf::Diagnostic>& diagnostics) {
  const size_t count = syntax.inquiries().size();
  if (count == 0)
    return syntax.lowered(0);
  // Where there is no other sign of HPF, the names may be those of the user's functions.
  if (!syntax.hasExtrinsics() && syntax.libraryUses().empty() &&
      !hpf::hasDirectives(record.text, dialectOf(record.flags)) && recompiler.accepts(record.text))
    return record.text;
  if (recompiler.accepts(syntax.lowered(count)))
    return syntax.lowered(count);

  record.fixesProcessorCount = true;
  if (recompiler.accepts(syntax.lowered(0))) {
    size_t culprit = 0;
    while (culprit + 1 < count && recompiler.accepts(syntax.lowered(culprit + 1)))
      ++culprit;
    diagnostics.push_back({syntax.inquiries()[culprit].offset, false,
                           "Fortran needs a constant here, so outside directives the number of processors "
                           "is 1 in the whole program; arrays are still distributed over all ranks"});
  }
  return syntax.lowered(0);
}

/// Gives the record's text HPF's ILEN, and says so, if it calls a function of that name that is not its own.
bool supplyIlen(Record& record, const BackEnd& backEnd, const std::string& scratchFolder) {
  const fortran::Dialect dialect = dialectOf(record.flags);
  Record trial = record;
  trial.text = withIlenImported(record.text, dialect);
  if (trial.text == record.text)
    return false;
  supplyLibrary(HpfSyntax(trial.text, dialect), trial, backEnd, scratchFolder);
  if (!Recompiler(backEnd, trial, trial.isStrict(), joinPath(scratchFolder, "ilen")).accepts(trial.text))
    return false;
  record = std::move(trial);
  return true;
}

std::string quotedForMake(llvm::StringRef file) {
  std::string quoted;
  for (const char letter : file) {
    if (letter == ' ' || letter == '#' || letter == '$')
      quoted += letter == '$' ? '$' : '\\';
    quoted += letter;
  }
  return quoted;
}

/// f951's command line for another source, which it may name twice.
Arguments commandFor(const std::string& source, Arguments arguments, const BackEnd& backEnd) {
  const std::string original = arguments.front();
  arguments.insert(arguments.begin(), backEnd.compiler());
  for (size_t index = 1; index < arguments.size(); ++index)
    if (arguments[index] == original && arguments[index - 1] != "-dumpbase")
      arguments[index] = source;
  return arguments;
}

/// gfortran writes dependencies only when it preprocesses, which the real compile must not do a second time.
void writeDependencies(const Capture& capture, const Arguments& arguments, const std::string& lowered,
                       const std::string& ourFolder, const BackEnd& backEnd) {
  Arguments files;
  for (const llvm::StringRef option : {"-MD", "-MMD", "-MF"})
    llvm::append_range(files, valuesOf(arguments, option));
  if (files.empty() || !isPreprocessedFirst(arguments))
    return;
  const std::string sourceFolder = llvm::sys::path::parent_path(arguments.front()).str();
  Arguments kept = {arguments.front(), "-I" + (sourceFolder.empty() ? "." : sourceFolder)};
  for (size_t index = 1; index < arguments.size(); ++index)
    if (!takeValue(arguments, index, "-o") && !takeValue(arguments, index, "-D"))
      kept.push_back(arguments[index]);
  llvm::append_range(kept, Arguments{"-fsyntax-only", "-w", "-o", "/dev/null"});
  runCaptured({.words = commandFor(lowered, kept, backEnd)});

  std::optional<std::string> rules = readFile(files.back());
  if (!rules)
    return;
  std::string sources = quotedForMake(arguments.front());
  for (const std::string& file : capture.includedFiles) {
    sources += " " + quotedForMake(file);
    if (anyMatching(arguments, {"-MP"}))
      *rules += quotedForMake(file) + ":\n";
  }
  respell(*rules, quotedForMake(lowered), sources);
  for (const fortran::ModuleFile& module : capture.record.modules) {
    const std::string ours = quotedForMake(joinPath(ourFolder, module.name));
    respell(*rules, ours + ":", "");
    respell(*rules, ours, "");
  }
  writeFile(files.back(), *rules);
}

} // namespace

HpfReview reviewHpf(Record& record, const BackEnd& backEnd, const std::string& scratchFolder) {
  const fortran::Dialect dialect = dialectOf(record.flags);
  std::vector<hpf::Diagnostic> diagnostics = hpf::readDirectives(record.text, dialect).diagnostics;
  HpfReview review;
  auto report = [&] {
    std::ranges::sort(diagnostics, {}, &hpf::Diagnostic::offset);
    for (const hpf::Diagnostic& diagnostic : std::exchange(diagnostics, {}))
      (diagnostic.isError ? review.errors : record.warnings) += hpf::render(diagnostic, record.text);
  };
  const bool hasSyntax = mayHaveHpfSyntax(record.text);
  if (hasSyntax)
    review.isLowered = supplyLibrary(HpfSyntax(record.text, dialect), record, backEnd, scratchFolder);
  report();

  const Record asWritten = record;
  const Recompiler recompiler(backEnd, record, record.isStrict(), joinPath(scratchFolder, "trials"));
  repairOldDialect(record, recompiler);
  if (hasSyntax) {
    record.text = withExtrinsicMarks(record.text, dialect);
    std::string lowered = lower(HpfSyntax(record.text, dialect), recompiler, record, diagnostics);
    report();
    record.text = std::move(lowered);
  }
  review.isLowered |= record.text != asWritten.text || record.flags != asWritten.flags;
  if (llvm::StringRef(record.text).contains_insensitive("ilen") &&
      (review.isLowered || hpf::hasDirectives(record.text, dialect)))
    review.isLowered |= supplyIlen(record, backEnd, scratchFolder);
  return review;
}

Ending compileLowered(const Capture& capture, Arguments arguments, const BackEnd& backEnd,
                      const std::string& scratchFolder) {
  const Record& record = capture.record;
  // Module files and dependencies mention the source's name.
  const std::string lowered =
      joinPath(makeFolder(joinPath(scratchFolder, "lowered")), llvm::sys::path::filename(arguments.front()));
  // With -fpreprocessed, gfortran expects two markers at the start.
  writeFile(lowered, lineMarker(1, record.sourceName) + withNestedMarkers(record.text));

  const std::string ourFolder = libraryFolder(scratchFolder);
  if (llvm::sys::fs::exists(ourFolder))
    arguments.push_back("-I" + ourFolder);

  Arguments words = commandFor(lowered, withoutPreprocessing(arguments), backEnd);
  llvm::append_range(words, Arguments{"-fpreprocessed", sourceFormFlag(record.flags, record.sourceName)});
  llvm::append_range(words, allMatching(record.flags, {"-fallow-*", "-fno-allow-*"})); // Repairs add these.
  const Ending ending = run({.words = words});
  if (ending.succeeded())
    writeDependencies(capture, arguments, lowered, ourFolder, backEnd);
  return ending;
}

} // namespace narabi::driver
