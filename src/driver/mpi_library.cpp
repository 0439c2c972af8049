#include "driver/mpi_library.h"

#include "driver/cache.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/packing.h"
#include "driver/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

#include <set>

namespace narabi::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Empty if the wrapper does not say.
Arguments commandOf(const std::string& wrapper) {
  const Ending ending = runCaptured({.words = {wrapper, "-show"}});
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> words;
  if (ending.succeeded())
    llvm::cl::TokenizeGNUCommandLine(ending.output, saver, words);
  return {words.begin(), words.end()};
}

/// What a compiler passes on to the linker.
Arguments linkerWords(const Arguments& command) {
  Arguments words;
  for (size_t index = 1; index < command.size(); ++index) {
    llvm::StringRef word = command[index];
    if (word.consume_front("-Wl,"))
      for (const llvm::StringRef part : llvm::split(word, ','))
        words.push_back(part.str());
    else if (word == "-Xlinker" && index + 1 < command.size())
      words.push_back(command[++index]);
    else if (word == "-pthread")
      words.emplace_back("-lpthread");
    else if (auto folder = takeValue(command, index, "-L"))
      words.push_back("-L" + *folder);
    else if (word.starts_with("-l") ||
             (!word.starts_with("-") && (word.ends_with(".so") || word.ends_with(".a"))))
      words.push_back(word.str());
  }
  return words;
}

/// The source and the headers beside it.
std::string transportText(const std::string& source) {
  std::set<std::string> files = {source};
  std::error_code error;
  for (fs::directory_iterator entry(path::parent_path(source), error), end; entry != end && !error;
       entry.increment(error))
    if (entry->path().ends_with(".h"))
      files.insert(entry->path());
  std::string text;
  for (const std::string& file : files)
    text += readFile(file).value_or("");
  return text;
}

} // namespace

MpiLibrary::MpiLibrary() {
  const std::string chosen = environment("NARABI_MPICC");
  const std::string name = chosen.empty() ? "mpicc" : chosen;
  wrapper = findOtherProgram(name, environment("PATH"));
  if (wrapper.empty())
    throw Failure("--mpi cannot find '" + name + "'; install MPI, or name its C compiler in NARABI_MPICC");
  command = commandOf(wrapper);
  if (command.empty())
    throw Failure("'" + name + " -show' does not name MPI's libraries; set NARABI_MPICC to MPI's C compiler");
}

Arguments MpiLibrary::libraries() const {
  return linkerWords(command);
}

std::string MpiLibrary::sibling(llvm::StringRef tool) const {
  std::string name = path::filename(wrapper).str();
  respell(name, "mpicc", tool);
  return joinPath(path::parent_path(wrapper), name);
}

Command MpiLibrary::localLaunch(int ranks) const {
  const std::string chosen = environment("NARABI_MPIEXEC");
  const std::string name = chosen.empty() ? sibling("mpiexec") : chosen;
  const std::string launcher = findOtherProgram(name, environment("PATH"));
  if (launcher.empty() || launcher == wrapper)
    throw Failure("cannot find the launcher " +
                  (launcher.empty() ? "'" + name + "'" : "for '" + wrapper + "'") +
                  "; name it in NARABI_MPIEXEC");
  // MPICH needs no leave to start more ranks than there are cores.
  return {.words = {launcher, "-host", "localhost", "-n", std::to_string(ranks)},
          .variables = {"OMPI_MCA_rmaps_base_oversubscribe=1",
                        "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                        "OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_orte_execute_quiet=1"}};
}

Arguments MpiLibrary::librariesForFortran() const {
  const std::string fortranWrapper = sibling("mpif90");
  Arguments words = fs::can_execute(fortranWrapper) ? linkerWords(commandOf(fortranWrapper)) : Arguments();
  llvm::append_range(words, libraries());
  return words;
}

std::string MpiLibrary::compileTransport(const std::string& scratchFolder) const {
  const std::string source = supportFile("transport.c");
  std::string object = joinPath(scratchFolder, "narabi-transport.o");
  const std::string key =
      digest(flatten(buildIdentity(), fileStamp(wrapper), command, transportText(source)));
  const Cache cache;
  if (const std::optional<std::string> cached = unseal(cache.load(key).value_or(""))) {
    writeFile(object, *cached);
    return object;
  }
  const Ending ending = runCaptured({.words = {wrapper, "-O2", "-fPIC", "-c", source, "-o", object}});
  const std::optional<std::string> bytes = readFile(object);
  if (!ending.succeeded() || !bytes) {
    std::fputs(ending.errors.c_str(), stderr);
    throw Failure("'" + wrapper + "' cannot compile '" + source + "'");
  }
  cache.store(key, seal(*bytes));
  return object;
}

} // namespace narabi::driver
