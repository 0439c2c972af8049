// What the runtime keeps in a chain.
#pragma once

#include "narabi.h"

#include <atomic>

namespace narabi {

/// All but `turn` belongs to the holder of the turn. Back-off counts stretches, never calls, so it is the
/// same however the loop is cut.
struct Chain {
  std::atomic<int64_t> turn;
  int64_t serialStretches; ///< Still to be left to the caller.
  int64_t suspicion;       ///< Rises with each distrusted stretch and falls with each trusted one.
  int64_t stretchesDone;
};
static_assert(sizeof(Chain) <= NarabiChainWords * sizeof(int64_t));

/// How long, in all, the calling thread has waited for turns after it gave up spinning.
int64_t nanosecondsYielded();

/// Distrusts the stretch at hand, and some that follow it.
[[gnu::cold]] void backOff(Chain& chain);

/// Sets `range` to the iterations, from `first`, that the caller of a scan of `n` is to run.
[[gnu::cold]] void leaveToCaller(Chain& chain, int64_t first, int64_t n, int64_t* range);

} // namespace narabi
