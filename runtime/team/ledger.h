// On a busy machine a region waits whole time slices for workers that have no core. The ledger notices, and
// rests the threads for long enough that trying them again costs little.
#pragma once

#include <algorithm>
#include <cstdint>

namespace narabi {

/// All times are in nanoseconds.
class Ledger {
public:
  bool resting(int64_t now) const { return now < restUntil; }

  /// Enters a region that ended at `now` and beat one thread by `saved`, which is negative if it lost.
  void enter(int64_t saved, int64_t now) {
    balance = std::min(balance + saved, MaxBalance);
    if (balance < 0) {
      restUntil = now + std::min(-balance * RestPerLoss, MaxRest);
      balance = 0;
    }
  }

private:
  /// Savings pay for an occasional stall, but old ones must not excuse a long run of them.
  static constexpr int64_t MaxBalance = 30'000'000;
  static constexpr int64_t RestPerLoss = 40;
  static constexpr int64_t MaxRest = 1'000'000'000;

  int64_t balance = 500'000; ///< Starting the workers is no sign of a busy machine.
  int64_t restUntil = 0;
};

} // namespace narabi
