#include "driver/capture.h"

#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

namespace path = llvm::sys::path;

/// Where gfortran looks for INCLUDE files, in order.
Arguments includeFolders(const Arguments& arguments) {
  Arguments folders = {path::parent_path(arguments.front()).str()};
  for (llvm::StringRef option : {"-I", "-J", "-fintrinsic-modules-path"})
    llvm::append_range(folders, valuesOf(arguments, option));
  return folders;
}

/// The file that gfortran reads for a module, unless it is one of gfortran's own.
std::optional<std::string> findModuleFile(const Arguments& arguments, const std::string& name) {
  Arguments folders = includeFolders(arguments);
  if (const Arguments intrinsic = valuesOf(arguments, "-fintrinsic-modules-path");
      !intrinsic.empty() && path::filename(intrinsic.back()) == "finclude")
    folders.pop_back();
  folders.insert(folders.begin(), "");
  for (const std::string& folder : folders)
    if (std::string file = joinPath(folder, name); llvm::sys::fs::is_regular_file(file))
      return file;
  return std::nullopt;
}

std::optional<std::string> preprocess(const Compilation& compilation, const BackEnd& backEnd,
                                      const std::string& scratchFolder) {
  Arguments words = {backEnd.compiler()};
  const Arguments arguments = withoutPreprocessing(compilation.arguments);
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] == "-o")
      ++index;
    else
      words.push_back(arguments[index]);
  }
  const std::string output = joinPath(scratchFolder, "preprocessed");
  llvm::append_range(words, Arguments{"-cpp=" + output + ".unused", "-E", "-fsyntax-only",
                                      "-fno-working-directory", "-o", output});
  if (!runCaptured({.words = words, .input = compilation.input}).succeeded())
    return std::nullopt;
  return readFile(output);
}

} // namespace

bool isPreprocessedFirst(const Arguments& arguments) {
  return lastMatching(arguments, {"-cpp=*", "-nocpp"}).starts_with("-cpp=");
}

Arguments withoutPreprocessing(const Arguments& arguments) {
  Arguments words;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (matches(arguments[index], {"-MD", "-MMD", "-MF", "-MT", "-MQ"}))
      ++index;
    else if (!matches(arguments[index],
                      {"-cpp=*", "-M*", "-P", "-C", "-CC", "-dD", "-dM", "-dN", "-dI", "-dU"}))
      words.push_back(arguments[index]);
  }
  return words;
}

std::optional<Capture> captureRecord(const Compilation& compilation, const BackEnd& backEnd,
                                     const std::string& scratchFolder) {
  const Arguments& arguments = compilation.arguments;
  const bool isStandardInput = !compilation.input.empty();
  const std::optional<std::string> bytes =
      isPreprocessedFirst(arguments) ? preprocess(compilation, backEnd, scratchFolder)
                                     : readFile(isStandardInput ? compilation.input : arguments.front());
  if (!bytes)
    return std::nullopt;

  const Options options = currentOptions();
  Record record{.sourceName = isStandardInput ? "<stdin>" : arguments.front(),
                .flags = replayableFlags(arguments),
                .workingFolder =
                    matches(lastMatching(arguments, {"-g*"}), {"", "-g0"}) ? "" : currentFolder(),
                .backEndRelease = backEnd.release(),
                .floatingPoint = options.floatingPoint,
                .force = options.force,
                .mpi = options.mpi};
  record.flags.push_back(sourceFormFlag(record.flags, record.sourceName));
  if (anyMatching(arguments, {"-fpreprocessed"})) // As under CMake with Ninja.
    record.sourceName = originalName(*bytes).value_or(record.sourceName);
  const fortran::Dialect dialect = dialectOf(record.flags);
  record.text = expandSource(*bytes, record.sourceName, {dialect, includeFolders(arguments)});

  const ModuleUse use = scanModules(record.text, dialect);
  for (const std::string& name : use.read)
    if (const auto file = findModuleFile(arguments, name); file && !use.written.contains(name))
      record.modules.push_back({name, readFile(*file).value_or("")});

  Arguments included;
  for (const llvm::StringRef text : {llvm::StringRef(*bytes), llvm::StringRef(record.text)})
    for (const std::string& file : markedFiles(text))
      if (file != record.sourceName && !llvm::is_contained(included, file) &&
          llvm::sys::fs::is_regular_file(file))
        included.push_back(file);
  return Capture{std::move(record), std::move(included)};
}

std::string findStaleModule(const Compilation& compilation, const Record& record) {
  const Arguments moduleFolder = valuesOf(compilation.arguments, "-J");
  if (moduleFolder.empty())
    return ""; // Module files were written to the current folder, which is searched first.
  const ModuleUse use = scanModules(record.text, dialectOf(record.flags));
  for (const std::string& name : use.read) {
    const std::optional<std::string> file = findModuleFile(compilation.arguments, name);
    const std::optional<std::string> fresh = readFile(joinPath(moduleFolder.back(), name));
    if (use.written.contains(name) && file && fresh && readFile(*file) != fresh)
      return "gfortran read the stale file '" + *file + "', not the module that this source defines";
  }
  return "";
}

} // namespace narabi::driver
