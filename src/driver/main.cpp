// One program under several names: narabi, the compilers that it stands in for, and gfortran's steps.
#include "driver/back_end.h"
#include "driver/commands.h"
#include "driver/failure.h"
#include "driver/installation.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/steps.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

constexpr const char* usage =
    "narabi " NARABI_VERSION R"(: a vectorising and threading compiler that stands in for gfortran

  narabi [OPTIONS] [FLAGS] FILES...                   compile and link, with any of gfortran's flags
  narabi explain [--json] [OPTIONS] [FLAGS] FILES...  say what is done to each loop, and why
  narabi exec [OPTIONS] COMMAND...                    run a build that names gfortran or mpif90 itself
  narabi inspect -n RANKS [-o PLAN] [OPTIONS] [FLAGS] FILES... [-- ARGUMENTS...]
                                                      find the program's irregular messages ahead of time

Options:
  --fp=reorder       reassociate recognised reductions and recurrences (the default)
  --fp=reproducible  the same bits on any number of ranks, and any vector width
  --fp=strict        keep every floating-point operation in the source's order
  --mpi              make a program for mpirun, with arrays spread as its HPF directives say
  --plan=FILE        the same, with the messages that 'narabi inspect' found built in
  --emit=DIR         keep the generated Fortran in DIR
  --force            transform every loop that may be transformed, however short
  --trace            print the commands that narabi runs
  --help             print this; gfortran answers --help=CLASS and --version

NARABI_FC names the back end (gfortran), NARABI_MPICC MPI's C compiler (mpicc),
and NARABI_MPIEXEC its launcher. OMP_NUM_THREADS sets a program's threads.
)";

int userCommand(const Arguments& words) {
  const std::string first = words.empty() ? "" : words.front();
  const Arguments rest(words.begin() + (words.empty() ? 0 : 1), words.end());
  if (first == "--help" || (matches(first, {"explain", "exec", "inspect"}) && rest == Arguments{"--help"})) {
    std::fputs(usage, stdout);
    return 0;
  }
  if (first == "explain")
    explainCommand(rest);
  if (first == "inspect")
    inspectCommand(rest);
  if (first == "exec")
    execCommand(rest);
  if (!first.starts_with("-") && !llvm::sys::fs::exists(first)) {
    if (first == "check")
      throw Failure("'narabi check' is not available yet");
    for (const char* command : {"explain", "exec", "inspect"})
      if (isNearMiss(first, command))
        throw Failure("no file or command '" + first + "'; did you mean 'narabi " + command + "'?");
  }
  compileCommand(findGfortran(), words);
}

int dispatch(const std::string& name, const Arguments& words) {
  currentOptions(); // A bad variable is reported once, before any work.
  if (matches(name, {"f951", "collect2", "ld"})) {
    stopInterceptingSteps();
    if (name == "f951")
      compileStep(words);
    linkStep(name, words);
  }
  if (matches(name, {"cc", "c++"})) {
    const std::string compiler = findOtherProgram(name, environment("PATH"));
    if (compiler.empty())
      throw Failure("cannot find the compiler '" + name + "'");
    compileCommand(compiler, words);
  }
  if (matches(name, {"gfortran", "f95"})) {
    const std::string compiler = findGfortran();
    unsetenv("NARABI_FC"); // It may name a wrapper, such as mpif90, that calls this link again.
    compileCommand(compiler, words);
  }
  return userCommand(words);
}

} // namespace
} // namespace narabi::driver

int main(int argc, char** argv) {
  using namespace narabi::driver;
  return reportingFailure(
      [&] { return dispatch(llvm::sys::path::filename(argv[0]).str(), {argv + 1, argv + argc}); });
}
