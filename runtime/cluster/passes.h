// Where the program is among loops whose passes all have the same patterns.
#pragma once

#include <cstdint>

namespace narabi::cluster {

/// Of the outermost such loop that is running.
struct Pass {
  int64_t loop = 0; ///< Different each time that one starts. 0 if none is running.
  bool isFirst = true;
};

Pass currentPass();

} // namespace narabi::cluster
