// The matrix that carries the state of a constant-coefficient recurrence over a segment.
#pragma once

#include "scan/trust.h"

#include <bit>

namespace narabi::NARABI_TARGET {

template <class T, size_t Width> using Matrix = std::array<std::array<T, Width>, Width>;

template <class T, size_t Width>
NARABI_INLINE Matrix<T, Width> product(const Matrix<T, Width>& left, const Matrix<T, Width>& right) {
  Matrix<T, Width> result;
  for (size_t i = 0; i < Width; ++i)
    for (size_t j = 0; j < Width; ++j) {
      T sum = left[i][0] * right[0][j];
      for (size_t k = 1; k < Width; ++k)
        sum += left[i][k] * right[k][j];
      result[i][j] = sum;
    }
  return result;
}

/// For an `exponent` of at least 1.
template <class T, size_t Width>
NARABI_INLINE Matrix<T, Width> raised(const Matrix<T, Width>& base, int exponent) {
  Matrix<T, Width> result = base;
  for (unsigned bit = std::bit_floor(static_cast<unsigned>(exponent)) / 2; bit > 0; bit /= 2) {
    result = product(result, result);
    if (exponent & bit)
      result = product(result, base);
  }
  return result;
}

/// Rounding the matrix would err the same way at every jump, where the serial loop's errors average out. So
/// it is worked out in extended precision and kept as high + low.
template <class T, size_t Width> struct Power {
  Matrix<T, Width> high;
  Matrix<T, Width> low;
  bool usable;
  bool lasting; ///< Errors outlive a few jumps, so `low` matters.
  bool dropped; ///< A negligible entry was made 0.

  NARABI_INLINE void compute(const Matrix<T, Width>& oneStep, int steps) {
    *this = {};
    Matrix<long double, Width> wide;
    for (size_t i = 0; i < Width; ++i)
      for (size_t j = 0; j < Width; ++j) {
        // Within these, no power leaves the range of a long double.
        const double size = magnitude(oneStep[i][j]);
        if (size != 0 && !(size > 0x1p-400 && size < 0x1p400))
          return;
        wide[i][j] = oneStep[i][j];
      }
    wide = raised(wide, steps);
    for (size_t i = 0; i < Width; ++i)
      for (size_t j = 0; j < Width; ++j) {
        const long double size = magnitude(wide[i][j]);
        if (size > Bounds<T>::growth)
          return;
        if (size < Bounds<T>::negligible) {
          dropped |= size != 0;
          continue;
        }
        // Volatile, or the conversion is hoisted above the tests and raises flags.
        const volatile long double inRange = wide[i][j];
        high[i][j] = static_cast<T>(inRange);
        if (size > 0.25L) {
          low[i][j] = static_cast<T>(wide[i][j] - high[i][j]);
          lasting |= low[i][j] != 0;
        }
      }
    usable = true;
  }
};

} // namespace narabi::NARABI_TARGET
