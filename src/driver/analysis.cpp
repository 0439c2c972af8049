#include "driver/analysis.h"

#include "driver/files.h"
#include "driver/installation.h"
#include "driver/options.h"
#include "driver/packing.h"
#include "driver/process.h"

#include <csignal>
#include <cstring>

namespace narabi::driver {

Analysis analyse(const PipelineInput& input, const std::string& folder) {
  const std::string request = joinPath(folder, "request");
  const std::string reply = joinPath(folder, "reply");
  writeFile(request, pack(input));
  const Ending ending =
      runCaptured({.words = {analyserProgram(), request, reply}, .folder = input.scratchFolder});
  if (ending.succeeded())
    if (std::optional<PipelineOutput> output = unpack<PipelineOutput>(readFile(reply).value_or("")))
      return {.output = std::move(*output)};

  const Options options = currentOptions();
  if (ending.signal == SIGXCPU)
    return {.stoppedBecause = "its analysis exceeded the budget of " +
                              std::to_string(options.analysisSeconds) + " s (NARABI_ANALYSIS_SECONDS)"};
  if (ending.status == outOfMemoryStatus)
    return {.stoppedBecause = "its analysis exceeded the budget of " +
                              std::to_string(options.analysisMegabytes) + " MB (NARABI_ANALYSIS_MEGABYTES)"};
  const std::string how =
      ending.signal != 0 ? strsignal(ending.signal) : "status " + std::to_string(ending.status);
  return {.stoppedBecause = "its analysis ended abnormally (" + how + ")",
          .faultLog = ending.output + ending.errors + "narabi-analyser: " + how + "\n",
          .repeatable = ending.signal == SIGABRT || ending.signal == SIGSEGV};
}

} // namespace narabi::driver
