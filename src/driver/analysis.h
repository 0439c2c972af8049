// Runs the pipeline in a process of its own, within a budget, so that nothing it does can fail a build.
#pragma once

#include "driver/pipeline.h"

namespace narabi::driver {

/// The analyser's exit status when it runs out of memory.
inline constexpr int outOfMemoryStatus = 3;

struct Analysis {
  PipelineOutput output;
  std::string stoppedBecause; ///< A sentence, if there is no output.
  std::string faultLog;       ///< What the analyser printed, if it crashed.
  bool repeatable = true;     ///< False if something outside stopped it.
};

Analysis analyse(const PipelineInput& input, const std::string& folder);

} // namespace narabi::driver
