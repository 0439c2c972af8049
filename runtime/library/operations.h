// The element types, and what each family of routines does with two elements.
#pragma once

#include "library/array.h"

#include <limits>
#include <type_traits>

namespace narabi::library {

#ifdef __x86_64__
__extension__ using Real16 = __float128;
#endif
template <class T> using Real = T;

template <class T> struct Complex {
  T re = 0, im = 0;

  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

/// A string, whose length only its array knows.
template <class Character> struct Text {};

template <class T> constexpr bool isInteger = std::is_integral_v<T> || std::is_same_v<T, Integer16>;

/// Fortran's HUGE. The standard library does not know the widest types.
template <class T> constexpr T huge() {
  if constexpr (isInteger<T>) {
    const T half = T{1} << (8 * sizeof(T) - 2);
    return half - 1 + half;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double> ||
                       std::is_same_v<T, long double>) {
    return std::numeric_limits<T>::max();
  } else {
    return (2 - T{0x1p-112L}) * T{0x1p16383L};
  }
}

/// What most operations share: they take elements as they are.
template <class T> struct Elementwise {
  using Value = T;
  static T term(const char* element) { return load<T>(element); }
};

template <class T> struct Sum : Elementwise<T> {
  static constexpr T identity{0};
  static T combine(T a, T b) { return static_cast<T>(a + b); }
};

template <class T> struct Product : Elementwise<T> {
  static constexpr T identity{1};
  static T combine(T a, T b) { return static_cast<T>(a * b); }
};

template <class T> struct Maximum : Elementwise<T> {
  static constexpr T identity = isInteger<T> ? -huge<T>() - 1 : -huge<T>();
  static T combine(T a, T b) { return b > a ? b : a; }
};

template <class T> struct Minimum : Elementwise<T> {
  static constexpr T identity = huge<T>();
  static T combine(T a, T b) { return b < a ? b : a; }
};

template <class T> struct BitAnd : Elementwise<T> {
  static constexpr T identity = -1;
  static T combine(T a, T b) { return a & b; }
};

template <class T> struct BitOr : Elementwise<T> {
  static constexpr T identity = 0;
  static T combine(T a, T b) { return a | b; }
};

template <class T> struct BitXor : Elementwise<T> {
  static constexpr T identity = 0;
  static T combine(T a, T b) { return a ^ b; }
};

template <class T> struct All : BitAnd<T> {
  static constexpr T identity = 1;
};

template <class T> struct Count : Sum<T> {
  static T term(const char* element) { return isTrue(element) ? 1 : 0; }
};

/// Moves bytes, so it is the same for every type.
struct Copier {};
template <class T> using Copy = Copier;

/// The order of sorting. A key holds a number, or finds a string.
template <class T> struct Order {
  using Key = T;
  static Key keyOf(const char* element) { return load<T>(element); }
  /// A NaN is greater than any number, which keeps the order strict.
  static bool less(Key a, Key b, size_t /*bytes*/) {
    return a < b || (a == a && b != b); // NOLINT(misc-redundant-expression)
  }
};

template <class Character> struct Order<Text<Character>> {
  using Key = const char*;
  static Key keyOf(const char* element) { return element; }
  static bool less(Key a, Key b, size_t bytes) {
    for (size_t i = 0; i < bytes; i += sizeof(Character))
      if (load<Character>(a + i) != load<Character>(b + i))
        return load<Character>(a + i) < load<Character>(b + i);
    return false;
  }
};

} // namespace narabi::library
