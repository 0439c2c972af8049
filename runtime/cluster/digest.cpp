#include "digest.h"

// Users' programs then need no further library.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace narabi::cluster {

uint64_t digestOf(const void* data, size_t bytes, uint64_t soFar) {
  const uint64_t own = XXH3_64bits(data, bytes);
  return XXH3_64bits_withSeed(&own, sizeof own, soFar);
}

} // namespace narabi::cluster
