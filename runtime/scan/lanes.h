// Arithmetic that reads the same on one value and on a vector, so that each recurrence is written once.
#pragma once

#include "float_status.h"

#include <hwy/highway.h>

#include <array>
#include <type_traits>
#include <utility>

#define NARABI_LAMBDA __attribute__((always_inline))

namespace narabi::NARABI_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

template <class T> using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
template <class T> using Vector = hn::Vec<Tag<T>>;
template <class T> using Mask = hn::Mask<Tag<T>>;
template <class T> constexpr int Lanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

/// Emulated vectors are slower than the serial loop.
constexpr bool HasVectors = HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR;

template <class X>
concept Scalar = std::is_arithmetic_v<X>;
template <class T>
concept Real = std::is_floating_point_v<T>;

/// Calls `body` with 0 to Count - 1, unrolled, so that arrays of vectors stay in registers.
template <int Count, class Body> NARABI_INLINE void unrolled(Body body) {
#pragma GCC unroll 32
  for (int i = 0; i < Count; ++i)
    body(i);
}

/// Hides where an address or index came from. Otherwise the compiler keeps a running pointer for each segment
/// of each stream, far more than there are registers.
template <class Word> NARABI_INLINE Word opaque(Word word) {
  asm("" : "+r"(word));
  return word;
}

/// Otherwise the compiler turns a shuffle of two copies into a general permutation, which is slower.
template <class V> NARABI_INLINE V opaqueVector(V vector) {
#ifdef __AVX2__
  asm("" : "+x"(vector.raw));
#endif
  return vector;
}

/// `value` in every lane of an X.
template <class X, class T> NARABI_INLINE X splat(T value) {
  if constexpr (Scalar<X>)
    return static_cast<X>(value);
  else
    return hn::Set(hn::DFromV<X>(), static_cast<hn::TFromV<X>>(value));
}

/// a * b + c, fused where the target can.
template <class X> NARABI_INLINE X mulAdd(X a, X b, X c) {
  if constexpr (!Scalar<X>) {
    if constexpr (Real<hn::TFromV<X>>)
      return hn::MulAdd(a, b, c);
    else
      return a * b + c;
  } else if constexpr (HWY_NATIVE_FMA && std::is_same_v<X, double>) {
    return __builtin_fma(a, b, c);
  } else if constexpr (HWY_NATIVE_FMA && std::is_same_v<X, float>) {
    return __builtin_fmaf(a, b, c);
  } else {
    return a * b + c;
  }
}

template <class X> NARABI_INLINE X smaller(X a, X b) {
  if constexpr (Scalar<X>)
    return a < b ? a : b;
  else
    return hn::Min(a, b);
}

template <class X> NARABI_INLINE X larger(X a, X b) {
  if constexpr (Scalar<X>)
    return a > b ? a : b;
  else
    return hn::Max(a, b);
}

template <class X> NARABI_INLINE X magnitude(X value) {
  if constexpr (Scalar<X>)
    return std::abs(value);
  else
    return hn::Abs(value);
}

template <class X> NARABI_INLINE X negative(X value) {
  if constexpr (Scalar<X>)
    return -value;
  else
    return hn::Neg(value);
}

template <class X> NARABI_INLINE X times(X a, X b) {
  return a * b;
}

template <class X, size_t Size>
NARABI_INLINE std::array<X, Size> times(std::array<X, Size> a, const std::array<X, Size>& b) {
  unrolled<Size>([&](int i) NARABI_LAMBDA { a[i] = a[i] * b[i]; });
  return a;
}

/// The Count elements of `all` from `first`.
template <size_t Count, class X, size_t Size>
NARABI_INLINE std::array<X, Count> slice(const std::array<X, Size>& all, int first) {
  std::array<X, Count> part;
  unrolled<Count>([&](int i) NARABI_LAMBDA { part[i] = all[first + i]; });
  return part;
}

template <class X, size_t Size, size_t Count>
NARABI_INLINE void place(std::array<X, Size>& all, int first, const std::array<X, Count>& part) {
  unrolled<Count>([&](int i) NARABI_LAMBDA { all[first + i] = part[i]; });
}

} // namespace narabi::NARABI_TARGET
