// narabi-analyser REQUEST REPLY: the pipeline as a program. Only this one holds Flang, so narabi starts fast.
#include "driver/analysis.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/options.h"
#include "driver/packing.h"
#include "driver/process.h"

#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <new>
#include <sys/resource.h>
#include <unistd.h>

namespace narabi::driver {
namespace {

void limit(int resource, rlim_t amount) {
  rlimit limits{};
  getrlimit(resource, &limits);
  limits.rlim_cur = std::min(amount, limits.rlim_max);
  setrlimit(resource, &limits);
}

/// Processor time, not wall time, so that a busy machine builds the same program.
void enforceBudget(const Options& options) {
  constexpr rlim_t megabyte = 1 << 20;
  limit(RLIMIT_CPU, options.analysisSeconds);
  limit(RLIMIT_AS, options.analysisMegabytes * megabyte);
  limit(RLIMIT_STACK, 100 * megabyte); // Flang recurses over long expressions.
  limit(RLIMIT_CORE, 0);
  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(outOfMemoryStatus); });
}

int answer(const Arguments& words) {
  const auto input =
      words.size() == 2 ? unpack<PipelineInput>(readFile(words[0]).value_or("")) : std::nullopt;
  if (!input)
    throw Failure("narabi-analyser takes a request written by narabi, and a file for the reply");
  enforceBudget(currentOptions());
  writeFile(words[1], pack(runPipeline(*input)));
  return 0;
}

} // namespace
} // namespace narabi::driver

int main(int argc, char** argv) {
  using namespace narabi::driver;
  return reportingFailure([&] { return answer({argv + 1, argv + argc}); });
}
