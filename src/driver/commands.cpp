#include "driver/commands.h"

#include "driver/back_end.h"
#include "driver/failure.h"
#include "driver/installation.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/supervisor.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {

void compileCommand(const std::string& compiler, const Arguments& words) {
  Arguments command = takeOptions(words);
  command.insert(command.begin(), compiler);
  // Build systems keep the answers to these questions, which must name gfortran's own files.
  if (anyMatching(command, {"-print-*", "--print-*"}))
    replaceProcess(command);
  interceptSteps();
  supervise([&](const std::string&) -> int { replaceProcess(command); });
}

void execCommand(const Arguments& words) {
  const auto program = llvm::find_if(words, [](const std::string& word) { return !word.starts_with("-"); });
  if (const Arguments unknown = takeOptions({words.begin(), program});
      !unknown.empty() && unknown != Arguments{"--"})
    throw Failure("unknown option '" + unknown.front() + "' for 'narabi exec'");
  if (program == words.end())
    throw Failure("'narabi exec' needs a command, as in 'narabi exec make'");
  findGfortran(); // Better to hear now that it is missing.

  // This reaches every GCC that the command runs, by any name or path, and so also those behind mpif90.
  interceptSteps();
  // CMake remembers the compilers that it finds on PATH. With these links it goes on using narabi later.
  prependToSearchPath("PATH", supportFile("shims"));
  replaceProcess({program, words.end()});
}

} // namespace narabi::driver
