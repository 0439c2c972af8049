// How arriving values meet those in memory.
#pragma once

#include "narabi_cluster.h"

#include <compare>
#include <cstdint>
#include <limits>

namespace narabi::cluster {

struct Merge {
  NarabiOperation operation = NarabiReplace;
  NarabiNumbers numbers = NarabiIntegers;
  int64_t elementBytes = 0;

  static const Merge Replace;
  auto operator<=>(const Merge&) const = default;
};
inline constexpr Merge Merge::Replace{};

/// Calls visit(identity, combine) for a merge of integers, which wrap round.
template <class Signed, class Unsigned, class Visit> void withIntegerFold(const Merge& merge, Visit visit) {
  constexpr auto Greatest = static_cast<Signed>(static_cast<Unsigned>(-1) >> 1);
  switch (merge.operation) {
  case NarabiMultiply: return visit(Unsigned{1}, [](auto a, auto b) { return 1U * a * b; });
  case NarabiMin: return visit(Greatest, [](auto a, auto b) { return b < a ? b : a; });
  case NarabiMax: return visit(static_cast<Signed>(~Greatest), [](auto a, auto b) { return b > a ? b : a; });
  case NarabiAnd:
    return visit(static_cast<Unsigned>(merge.numbers == NarabiLogicals ? 1 : -1),
                 [](auto a, auto b) { return a & b; });
  case NarabiOr: return visit(Unsigned{}, [](auto a, auto b) { return a | b; });
  case NarabiXor: return visit(Unsigned{}, [](auto a, auto b) { return a ^ b; });
  default: return visit(Unsigned{}, [](auto a, auto b) { return a + b; });
  }
}

template <class Real, class Visit> void withRealFold(const Merge& merge, Visit visit) {
  constexpr Real Infinity = std::numeric_limits<Real>::infinity();
  switch (merge.operation) {
  case NarabiMin: return visit(Infinity, [](Real a, Real b) { return b < a ? b : a; });
  case NarabiMax: return visit(-Infinity, [](Real a, Real b) { return b > a ? b : a; });
  default: return visit(-Real{}, [](Real a, Real b) { return a + b; }); // -0 + 0 is 0.
  }
}

/// Calls visit(identity, combine), where the identity has the type of the numbers.
template <class Visit> void withFold(const Merge& merge, Visit visit) {
  if (merge.numbers == NarabiReals4)
    return withRealFold<float>(merge, visit);
  if (merge.numbers == NarabiReals8)
    return withRealFold<double>(merge, visit);
  switch (merge.elementBytes) {
  case 1: return withIntegerFold<int8_t, uint8_t>(merge, visit);
  case 2: return withIntegerFold<int16_t, uint16_t>(merge, visit);
  case 4: return withIntegerFold<int32_t, uint32_t>(merge, visit);
  case 8: return withIntegerFold<int64_t, uint64_t>(merge, visit);
  default: return withIntegerFold<__int128_t, __uint128_t>(merge, visit);
  }
}

} // namespace narabi::cluster
