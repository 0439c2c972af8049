// Running sums.
#pragma once

#include "scan/blocked.h"

namespace narabi::NARABI_TARGET {

/// A sum is too quick to ask at each step how many factors it has.
template <class T, bool TwoFactors> struct Sum : FormDefaults<T> {
  using V = Vector<T>;
  /// This way a sum of terms of one sign stays monotonic from segment to segment.
  static constexpr bool Accumulates = true;
  const T* b;
  const T* c;

  explicit Sum(const Call<T>& call) : b(call.b), c(call.c) {}

  NARABI_INLINE auto fetch(auto load) const {
    return std::array<decltype(load(b)), 1>{TwoFactors ? times(load(b), load(c)) : load(b)};
  }
  NARABI_INLINE void step(auto& x, const auto& row) const { x[0] = x[0] + row[0]; }

  /// -0, not +0, leaves the sign of every zero alone.
  NARABI_INLINE std::array<V, 1> emptySummary() const { return {splat<V>(-T{0})}; }
  NARABI_INLINE void absorb(auto& total, const auto& row) const { step(total, row); }
  NARABI_INLINE void jump(auto& x, const auto& total) const { step(x, total); }

  NARABI_INLINE Mask<T> trusts(const auto&, const auto& start, const auto& end) const {
    if constexpr (Real<T>)
      return keepsDigits(hn::Abs(start[0]), hn::Abs(end[0]));
    else
      return everyLane<T>();
  }
};

} // namespace narabi::NARABI_TARGET
