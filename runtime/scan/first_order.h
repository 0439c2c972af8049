// The step x = a * x + b, as a Rule of matrix.h.
#pragma once

#include "scan/call.h"
#include "scan/lanes.h"

namespace narabi::NARABI_TARGET {

/// `Negated` is for streams of coefficients, where the sign folds into the multiply-add.
template <class T, bool Negated = false> struct FirstOrder {
  static constexpr int Width = 1, Outputs = 1, Coefficients = 1, Addends = 1;
  static constexpr int Sign = Negated ? -1 : 1;
  const T* a;
  const T* b;
  const T* c; ///< Null for one factor.

  explicit FirstOrder(const Call<T>& call)
      : a(call.a), b(call.b), c(call.has(NarabiTwoFactors) ? call.c : nullptr) {}

  NARABI_INLINE static T constant(const Call<T>& call, int) {
    return call.has(NarabiNegated) ? -*call.a : *call.a;
  }

  NARABI_INLINE auto addends(auto load) const {
    return std::array<decltype(load(b)), 1>{withFactor(load, load(b))};
  }

  /// As in a * (c - x).
  NARABI_INLINE bool coefficientIsFactor() const { return c && b == a; }

  /// What two such steps make of 0, in one operation less than the general way.
  template <class V> NARABI_INLINE static V twoSteps(V a, V c, V olderA, V olderC) {
    return a * mulAdd(Negated ? negative(olderA) : olderA, olderC, c);
  }

  NARABI_INLINE auto row(auto load) const {
    const auto coefficient = load(a);
    return std::array{coefficient, withFactor(load, coefficientIsFactor() ? coefficient : load(b))};
  }

  // NOLINTBEGIN(bugprone-branch-clone): each copy of the loop is compiled for its own case.
  NARABI_INLINE void specialise(auto loop, bool readsCoefficients) const {
    if (!c)
      loop();
    else if (readsCoefficients && b == a)
      loop();
    else
      loop();
  }
  // NOLINTEND(bugprone-branch-clone)

  NARABI_INLINE static void apply(auto& x, const auto& a, const auto& b) {
    x[0] = mulAdd(Negated ? negative(a[0]) : a[0], x[0], b[0]);
  }

private:
  NARABI_INLINE auto withFactor(auto load, auto first) const { return c ? times(first, load(c)) : first; }
};

} // namespace narabi::NARABI_TARGET
