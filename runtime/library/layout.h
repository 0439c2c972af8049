// How an array is mapped, in the terms of HPF's inquiries.
#pragma once

#include "library/array.h"

namespace narabi::library {

/// An axis of the array's template.
struct TemplateAxis {
  int dimension = 0;  ///< Of the array. With -1, the whole array lies at `first`.
  int64_t first = 1;  ///< Where the array's first element lies on it.
  int64_t stride = 1; ///< From one element to the next.
  int64_t lower = 1, upper = 0;
  const char* format = "COLLAPSED";
  int64_t blockSize = 1;
  int64_t processors = 0; ///< None if it is not distributed.
};

struct Layout {
  std::array<TemplateAxis, size_t{2} * maxRank> axes;
  int rank = 0;
};

/// Adds the distributed axes of `array`, if it has any. Only a cluster program has this function.
__attribute__((weak)) void addDistributedAxes(const Array& array, Layout& layout);

} // namespace narabi::library
