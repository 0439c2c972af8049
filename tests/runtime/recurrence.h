// Any recurrence that the runtime takes, with its serial meaning and a caller that follows the protocol.
#pragma once

#include "narabi.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

enum class Family { Operation, Affine, Linear, Pair };

struct Shape {
  Family family;
  int64_t parameter; ///< The operation, distance or order.
  int64_t flags = 0;

  bool has(NarabiScanFlags flag) const { return (flags & flag) != 0; }
  int64_t width() const;
  int64_t coefficients() const;
  int64_t outputs() const { return family == Family::Pair ? 2 : 1; }
  std::string name() const;
};

/// How a loop is cut into calls.
struct Cutting {
  int64_t strip = 0;   ///< Iterations in a call, or 0 for all of them.
  int64_t threads = 0; ///< 0 for a ticket of -1.
  bool guardEnd = true;
};

/// Streams are in the order of iterations, whichever way they run in memory.
template <class T> using Streams = std::vector<std::vector<T>>;

template <class T> struct Outcome {
  Streams<T> out;
  std::vector<T> state;
  int64_t leftToCaller = 0;
};

template <class T> struct Recurrence {
  Shape shape;
  int64_t n;
  std::vector<T> start;
  Streams<T> a; ///< Of constant coefficients, only the first values count.
  Streams<T> b;
  std::vector<T> c;

  /// Starts with zeros in `start` and `b`, and ones in `a` and `c`.
  Recurrence(Shape shape, int64_t n);

  Outcome<T> serial() const;
  Outcome<long double> precise() const;
  Outcome<T> scanned(Cutting cutting = {}) const;
};

template <class T> bool sameBits(T one, T other) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  return std::bit_cast<Bits>(one) == std::bit_cast<Bits>(other);
}

template <class T> bool sameBits(const std::vector<T>& one, const std::vector<T>& other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](const T& left, const T& right) { return sameBits(left, right); });
}

/// Every NaN counts as the same, since which payload survives is up to the compiler.
template <class T> bool sameResults(Outcome<T> one, Outcome<T> other) {
  for (Outcome<T>* outcome : {&one, &other}) {
    outcome->out.push_back(outcome->state);
    for (auto& stream : outcome->out)
      std::replace_if(stream.begin(), stream.end(), [](T x) { return std::isnan(x); }, T{42});
  }
  return sameBits(one.out, other.out);
}

/// The worst error of `outcome`, in units of rounding of the greatest value among the latest `window`,
/// which is `size` at first.
template <class T>
long double worstError(const Outcome<T>& outcome, const Outcome<long double>& precise, size_t window,
                       long double size = 0) {
  long double worst = 0;
  const long double fading = 1 - 1.0L / window;
  for (size_t k = 0; k < precise.out[0].size(); ++k) {
    size = std::max<long double>(size * fading, std::numeric_limits<T>::min());
    for (const auto& stream : precise.out)
      size = std::max(size, std::abs(stream[k]));
    for (size_t i = 0; i < precise.out.size(); ++i) {
      const long double error = std::abs(outcome.out[i][k] - precise.out[i][k]) / size;
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  return worst / std::numeric_limits<T>::epsilon();
}
