#include "driver/back_end.h"
#include "driver/commands.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/mpi_library.h"
#include "driver/options.h"
#include "driver/plan_file.h"
#include "driver/process.h"
#include "driver/supervisor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <sys/resource.h>

namespace narabi::driver {
namespace {

namespace fs = llvm::sys::fs;

struct Request {
  int ranks = 0;
  std::string output = "narabi.plan";
  Arguments build; ///< gfortran's flags and files.
  Arguments programArguments;
};

int rankCountIn(const std::string& text) {
  int count = 0;
  if (!llvm::to_integer(text, count, 10) || count < 1)
    throw Failure("-n needs a positive whole number of ranks, not '" + text + "'");
  return count;
}

/// A mistake here would otherwise show only after the build and the run.
void checkOutput(const Request& request) {
  const std::string folder = llvm::sys::path::parent_path(joinPath(".", request.output)).str();
  if (fs::is_directory(request.output) || !fs::is_directory(folder) || !fs::can_write(folder))
    throw Failure("cannot write the plan to '" + request.output + "'");
  if (llvm::any_of(request.build,
                   [&](const std::string& word) { return fs::equivalent(word, request.output); }))
    throw Failure("the plan would overwrite the input '" + request.output + "'");
}

Request parseRequest(const Arguments& all) {
  const auto dashes = llvm::find(all, "--");
  Request request{.programArguments = {dashes == all.end() ? dashes : dashes + 1, all.end()}};
  const Arguments given = expandResponseFiles({all.begin(), dashes});
  if (const std::string word = lastMatching(given, {"--plan*", "-c", "-S", "-E", "-fsyntax-only", "-shared"});
      !word.empty())
    throw Failure("'narabi inspect' builds and runs a program to make a plan, so it does not take '" + word +
                  "'");

  const Arguments words = takeOptions(given);
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (matches(word, {"-n", "-o"}) && index + 1 == words.size())
      throw Failure("'" + word + "' needs a value");
    if (word == "-n" || (word.starts_with("-n") && llvm::isDigit(word[2])))
      request.ranks = rankCountIn(*takeValue(words, index, "-n"));
    else if (const auto output = takeValue(words, index, "-o"))
      request.output = *output;
    // The build may write only in the scratch folder.
    else if (const auto modules = takeValue(words, index, "-J"))
      request.build.push_back("-I" + *modules);
    else if (matches(word, {"-MF", "-MT", "-MQ"}))
      ++index;
    else if (!matches(word, {"-M*", "-save-temps*"}))
      request.build.push_back(word);
  }
  if (request.ranks == 0)
    throw Failure("'narabi inspect' needs the number of ranks, as in 'narabi inspect -n 4 solver.f90'");
  if (llvm::all_of(request.build, [](const std::string& word) { return word.starts_with("-"); }))
    throw Failure("'narabi inspect' needs the program's sources or objects");
  checkOutput(request);
  return request;
}

/// Gives the program's identity.
std::vector<std::string> build(const Request& request, const std::string& program,
                               const std::string& scratchFolder) {
  const std::string modules = makeFolder(joinPath(scratchFolder, "modules"));
  const std::string identityFile = joinPath(scratchFolder, "identity");
  Arguments words = {findGfortran(), "-I" + modules, "-J" + modules, "-o", program};
  llvm::append_range(words, request.build);
  interceptSteps();
  const Ending ending =
      run({.words = words,
           .input = "/dev/null",
           .variables = {"NARABI_MPI=1", "NARABI_PLAN=", identityFileVariable + ("=" + identityFile)}});
  stopInterceptingSteps();
  if (!ending.succeeded())
    endLike(ending);
  std::optional identity = unpack<std::vector<std::string>>(readFile(identityFile).value_or(""));
  if (!identity)
    throw Failure("narabi compiled no part of this program, so there is nothing to inspect");
  return std::move(*identity);
}

Ending runOnRanks(const Request& request, Command launch, const std::string& program,
                  const std::string& folder) {
  launch.variables.push_back("NARABI_INSPECT=" + folder);
  // A launcher would take an argument such as ':' for its own, so the arguments pass it in the environment.
  std::string script = R"(exec "$0")";
  for (const auto& [index, argument] : llvm::enumerate(request.programArguments)) {
    const std::string name = "NARABI_ARGUMENT_" + std::to_string(index);
    launch.variables.push_back(name + "=" + argument);
    script += " \"$" + name + "\"";
  }
  llvm::append_range(launch.words, Arguments{"/bin/sh", "-c", script, program});
  const rlimit noCoreFiles{};
  setrlimit(RLIMIT_CORE, &noCoreFiles);
  return runCaptured(launch);
}

std::string describe(const Ending& ending) {
  return ending.signal != 0 ? "signal " + std::to_string(ending.signal)
                            : "status " + std::to_string(ending.status);
}

/// What the ranks wrote. Its results being nonsense, a program may well end in an error once it has
/// inspected.
std::vector<std::string> findings(const Request& request, const std::string& folder, const Ending& ending) {
  auto fail = [&](const std::string& cause) {
    std::fputs((ending.output + ending.errors).c_str(), stderr);
    return Failure("no plan was written: the program ended with " + describe(ending) + ", and " + cause);
  };
  std::vector<std::string> ranks;
  for (int rank = 0; rank < request.ranks; ++rank) {
    std::optional<std::string> words = readFile(joinPath(folder, std::to_string(rank)));
    if (!words || words->size() % sizeof(uint64_t) != 0)
      throw fail("rank " + std::to_string(rank) + " did not finish inspecting");
    ranks.push_back(std::move(*words));
  }
  const bool isEmpty = llvm::all_of(ranks, std::mem_fn(&std::string::empty));
  if (isEmpty && !ending.succeeded())
    throw fail("had not yet inspected anything");
  std::fputs(ending.errors.c_str(), stderr);
  if (isEmpty)
    std::fputs("narabi: warning: the program inspected nothing, so the plan is empty\n", stderr);
  if (!ending.succeeded())
    std::fprintf(stderr, "narabi: warning: the program ended with %s; the plan holds what it had inspected\n",
                 describe(ending).c_str());
  return ranks;
}

int inspect(const Request& request, const std::string& scratchFolder) {
  const Command launch = MpiLibrary().localLaunch(request.ranks);
  const std::string program = joinPath(scratchFolder, "program");
  const std::string folder = makeFolder(joinPath(scratchFolder, "ranks"));
  Plan plan{.program = build(request, program, scratchFolder)};
  plan.ranks = findings(request, folder, runOnRanks(request, launch, program, folder));
  writePlan(request.output, plan);
  return 0;
}

} // namespace

void inspectCommand(const Arguments& words) {
  const Request request = parseRequest(words);
  supervise([&](const std::string& scratchFolder) { return inspect(request, scratchFolder); });
}

} // namespace narabi::driver
