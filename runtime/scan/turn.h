// A scan's side of the protocol in narabi.h: the turn, the state, and the stretches left to the caller.
#pragma once

#include "scan/call.h"
#include "scan/lanes.h"

namespace narabi::NARABI_TARGET {

template <class T> class Turn {
public:
  NARABI_INLINE explicit Turn(const Call<T>& call) : call(call) {}

  /// To be called before arithmetic that may overflow where the source's would not. False if that would trap.
  /// Asking the CPU takes as long as 30 iterations.
  NARABI_INLINE bool mayOverflow() {
    if (Real<T> && !asked) {
      const VectorStatus status = vectorStatus();
      earlierFlags = status.flags;
      traps = status.traps;
      asked = true;
    }
    return !traps;
  }

  /// Waits for the turn, and copies the `width` values of the state to `state`.
  NARABI_INLINE void take(T* state, int64_t width) const {
    if (call.ticket >= 0)
      narabi_await(call.chainWords, &call.ticket);
    for (int64_t i = 0; i < width; ++i)
      state[i] = call.state[i];
    if (call.range[0] == 0)
      for (int64_t i = 0; i < width; ++i)
        call.before[i] = state[i];
  }

  /// Offers each stretch to `attempt(first, count)`, which says how many of its iterations it did, until it
  /// falls short or the chain is backing off. Returns the first iteration not done.
  template <class Attempt> NARABI_INLINE int64_t walk(Attempt attempt) const {
    Chain& chain = call.chain();
    int64_t first = call.range[0];
    while (first < call.n && chain.serialStretches == 0) {
      const int count = static_cast<int>(smaller<int64_t>(NarabiStretch, call.n - first));
      const int done = attempt(first, count);
      first += done;
      ++chain.stretchesDone;
      if (done < count)
        backOff(chain);
      else if (chain.suspicion > 0)
        --chain.suspicion;
    }
    return first;
  }

  /// Publishes the state before iteration `stop`. Passes the turn on if that is the end, and otherwise tells
  /// the caller what to run.
  NARABI_INLINE void end(int64_t stop, const T* state, int64_t width) const {
    for (int64_t i = 0; i < width; ++i)
      call.state[i] = state[i];
    if (stop < call.n) {
      // The caller's own code raises these again if they are due.
      if (asked)
        lowerFlags(OverflowOrInvalid & ~earlierFlags);
      leaveToCaller(call.chain(), stop, call.n, call.range);
      return;
    }
    call.range[0] = call.range[1] = stop;
    if (call.ticket >= 0)
      narabi_pass(call.chainWords, &call.ticket);
  }

private:
  const Call<T>& call;
  uint32_t earlierFlags = 0;
  bool asked = false;
  bool traps = false;
};

/// Where the `count` iterations from `first` start in each stream.
template <class T> NARABI_INLINE int64_t lowestIndex(const Call<T>& call, int64_t first, int64_t count) {
  return call.has(NarabiBackward) ? call.n - first - count : first;
}

/// Prefetches the first `count` iterations, since the waits for memory do not need the turn. `fetch(load)`
/// names the inputs.
template <class T> NARABI_INLINE void warmCache(const Call<T>& call, int64_t count, auto fetch) {
  for (int64_t k = 0; k < smaller(call.n, count); k += 64 / sizeof(T)) {
    const auto touch = [&](const T* stream) NARABI_LAMBDA {
      __builtin_prefetch(stream + lowestIndex(call, k, 1));
      return T{};
    };
    fetch(touch);
    if (!call.has(NarabiLastOnly))
      touch(call.out);
  }
}

} // namespace narabi::NARABI_TARGET
