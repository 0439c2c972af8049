// When a jump over a segment is as good as the serial steps. docs/runtime.md gives the reasoning.
#pragma once

#include "scan/lanes.h"

namespace narabi::NARABI_TARGET {

template <class T> struct Bounds;

template <> struct Bounds<double> {
  /// Added at each step of a product of coefficients, which so never becomes denormal.
  static constexpr double floor = 0x1p-900;
  /// No run of coefficients multiplies by more than this, if their squares add up to at most `squares`.
  static constexpr double growth = 0x1p256;
  static constexpr double squares = 0x1p21;
  /// In a smaller product the floor, grown, may show. Such a product counts as 0, which is lost in the
  /// rounding of a value that has shrunk by no more than `shrinkage`.
  static constexpr double negligible = 0x1p-580;
  static constexpr double shrinkage = 0x1p200;
  /// Values between these stay finite and normal under `growth`.
  static constexpr double huge = 0x1p760;
  static constexpr double small = 0x1p-760;
  /// Cancellation by this factor loses half the digits.
  static constexpr double halfDigits = 0x1p26;
  /// Values this close may differ only by the rounding of a segment.
  static constexpr double sameWithin = 0x1p47;
};

template <> struct Bounds<float> {
  static constexpr float floor = 0x1p-104F;
  static constexpr float growth = 0x1p32F;
  static constexpr float squares = 0x1p8F;
  static constexpr float negligible = 0x1p-48F;
  static constexpr float shrinkage = 0x1p22F;
  static constexpr float huge = 0x1p92F;
  static constexpr float small = 0x1p-92F;
  static constexpr float halfDigits = 0x1p14F;
  static constexpr float sameWithin = 0x1p20F;
};

/// The terms of a jump may be this much larger than the values at its ends.
constexpr int MaxAmplification = 16;

/// False for NaN.
template <class V, class T> NARABI_INLINE auto atMost(V value, T bound) {
  return value <= splat<V>(bound);
}

template <class T> NARABI_INLINE Mask<T> everyLane() {
  return hn::FirstN(Tag<T>(), Lanes<T>);
}

template <class T> NARABI_INLINE bool isFinite(T value) {
  if constexpr (Real<T>)
    return __builtin_isfinite(value);
  else
    return true;
}

/// Whether a jump stays in range and keeps half the digits of what it carries. All are magnitudes: `carried`
/// of the terms that come from the start, and `end` of the result.
template <class V> NARABI_INLINE auto keepsDigits(V carried, V end) {
  using Bound = Bounds<hn::TFromV<V>>;
  return hn::And(atMost(end, Bound::huge), carried <= end * splat<V>(Bound::halfDigits));
}

/// Whether growth goes into the result, rather than into terms that cancel. On an unstable fixed point the
/// serial loop may be exact while any error at all would grow without end, so there no excess is allowed.
template <class V> NARABI_INLINE auto growsHonestly(V start, V carried, V end) {
  using Bound = Bounds<hn::TFromV<V>>;
  const V size = hn::Max(start, end);
  const V change = hn::Abs(end - start);
  const auto onFixedPoint =
      hn::And(change * splat<V>(Bound::sameWithin) <= carried, carried - size > change * splat<V>(4));
  return hn::AndNot(onFixedPoint, carried <= size * splat<V>(MaxAmplification));
}

} // namespace narabi::NARABI_TARGET
