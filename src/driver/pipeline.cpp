#include "driver/pipeline.h"

namespace narabi::driver {

PipelineOutput runPipeline(const PipelineInput&) {
  return {};
}

} // namespace narabi::driver
