#include "chain.h"

#include "clock.h"

#include <algorithm>
#include <sched.h>

namespace narabi {
namespace {

/// A few microseconds: longer than a running thread holds the turn.
constexpr int SpinsBeforeYield = 400;

constexpr int64_t MaxSuspicion = 3;

thread_local int64_t yielded;

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

} // namespace

int64_t nanosecondsYielded() {
  return yielded;
}

void backOff(Chain& chain) {
  // A failed attempt costs about a sixth of a serial stretch, so even the first is spread over four.
  chain.suspicion = std::min(chain.suspicion + 1, MaxSuspicion);
  chain.serialStretches = int64_t{1} << (2 * chain.suspicion);
}

void leaveToCaller(Chain& chain, int64_t first, int64_t n, int64_t* range) {
  const int64_t stretch = first / NarabiStretch;
  const int64_t taken = std::min(chain.serialStretches, (n - 1) / NarabiStretch + 1 - stretch);
  chain.serialStretches -= taken;
  range[0] = first;
  range[1] = std::min(n, (stretch + taken) * NarabiStretch);
}

} // namespace narabi

// Chunks are handed out in order, so the holder of the turn is always a thread that has started its chunk.
void narabi_await(int64_t* chain, const int64_t* ticket) {
  if (*ticket < 0)
    return;
  const auto& turn = reinterpret_cast<narabi::Chain*>(chain)->turn;
  const auto isOurs = [&] { return turn.load(std::memory_order_acquire) == *ticket; };
  for (int spins = 0; spins < narabi::SpinsBeforeYield; ++spins) {
    if (isOurs())
      return;
    narabi::relax();
  }
  const int64_t start = narabi::nanoseconds();
  while (!isOurs())
    sched_yield();
  narabi::yielded += narabi::nanoseconds() - start;
}

void narabi_pass(int64_t* chain, const int64_t* ticket) {
  if (*ticket >= 0)
    reinterpret_cast<narabi::Chain*>(chain)->turn.store(*ticket + 1, std::memory_order_release);
}
