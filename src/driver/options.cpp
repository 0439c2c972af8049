#include "driver/options.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstdlib>

namespace narabi::driver {
namespace {

optimize::FloatingPoint floatingPointOf(const std::string& mode) {
  const std::array names{"reorder", "reproducible", "strict"};
  const auto found = std::ranges::find(names, mode);
  if (found == names.end())
    throw Failure("'" + mode +
                  "' is not a floating-point mode; use --fp=reorder, --fp=reproducible or --fp=strict");
  return static_cast<optimize::FloatingPoint>(found - names.begin());
}

unsigned savingsIn(const std::string& list) {
  const std::array<llvm::StringRef, 4> names{"split", "partial-sums", "run-ahead", "overlap"};
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(list, words, ",");
  unsigned bits = 0;
  for (const llvm::StringRef word : words) {
    const auto found = std::ranges::find(names, word);
    if (found == names.end())
      throw Failure("NARABI_WITHOUT may list " + llvm::join(names, ", ") + "; not '" + word.str() + "'");
    bits |= 1U << (found - names.begin());
  }
  return bits;
}

void readPositive(const char* variable, unsigned& value) {
  const std::string text = environment(variable);
  if (!text.empty() && (!llvm::to_integer(text, value, 10) || value == 0))
    throw Failure(std::string(variable) + " must be a positive whole number, not '" + text + "'");
}

void rejectNearMiss(llvm::StringRef word) {
  const llvm::StringRef name = word.split('=').first;
  for (llvm::StringRef usage : {"--fp=strict", "--emit=DIR", "--force", "--trace", "--mpi", "--plan=FILE"})
    if (name == usage.split('=').first || isNearMiss(name, usage.split('=').first) || isNearMiss(word, usage))
      throw Failure("unknown option '" + word.str() + "'; did you mean '" + usage.str() + "'?");
}

bool takeOption(llvm::StringRef word) {
  llvm::StringRef value = word;
  if (value.consume_front("--fp=")) {
    floatingPointOf(value.str());
    setenv("NARABI_FP", value.str().c_str(), 1);
  } else if (value.consume_front("--emit=") && !value.empty())
    setenv("NARABI_EMIT", joinPath(currentFolder(), value).c_str(), 1);
  else if (value.consume_front("--plan=") && !value.empty())
    setenv("NARABI_PLAN", joinPath(currentFolder(), value).c_str(), 1);
  else if (word == "--force")
    setenv("NARABI_FORCE", "1", 1);
  else if (word == "--trace")
    setenv("NARABI_TRACE", "1", 1);
  else if (word == "--mpi")
    setenv("NARABI_MPI", "1", 1);
  else
    return false;
  return true;
}

} // namespace

Options currentOptions() {
  const std::string mode = environment("NARABI_FP");
  Options options{.floatingPoint = floatingPointOf(mode.empty() ? "reorder" : mode),
                  .force = environment("NARABI_FORCE") == "1",
                  .mpi = environment("NARABI_MPI") == "1" || !environment("NARABI_PLAN").empty(),
                  .trace = environment("NARABI_TRACE") == "1",
                  .debug = environment("NARABI_DEBUG") == "1",
                  .emitFolder = environment("NARABI_EMIT"),
                  .planFile = environment("NARABI_PLAN"),
                  .withoutSavings = savingsIn(environment("NARABI_WITHOUT"))};
  readPositive("NARABI_ANALYSIS_SECONDS", options.analysisSeconds);
  readPositive("NARABI_ANALYSIS_MEGABYTES", options.analysisMegabytes);
  return options;
}

Arguments takeOptions(const Arguments& words) {
  Arguments rest;
  for (const std::string& word : words) {
    if (!rest.empty() && matches(rest.back(), {"-o", "-Xlinker", "-Xassembler", "-Xpreprocessor"})) {
      rest.push_back(word);
    } else if (const Arguments inFile = expandResponseFiles({word}); inFile != Arguments{word}) {
      // A response file is kept if it can be, since its words may not fit on a command line.
      const Arguments kept = takeOptions(inFile);
      llvm::append_range(rest, kept == inFile ? Arguments{word} : kept);
    } else if (word == "-module") {
      rest.emplace_back("-J"); // What fpm passes to a compiler whose name it does not know.
    } else if (!takeOption(word)) {
      if (matches(word, {"--*", "-fp=*", "-emit=*", "-plan=*", "-force"}))
        rejectNearMiss(word);
      rest.push_back(word);
    }
  }
  return rest;
}

bool isNearMiss(llvm::StringRef word, llvm::StringRef intended) {
  const unsigned edits = word.edit_distance(intended);
  return edits == 1 ||
         (edits == 2 && std::is_permutation(word.begin(), word.end(), intended.begin(), intended.end()));
}

} // namespace narabi::driver
