// The arrays that the library is passed, and walks over several of them at once.
#pragma once

#include "cluster/outside/gfortran.h"

#include <array>
#include <cstring>
#include <utility>

namespace narabi::library {

using outside::Descriptor;
using outside::maxRank;
__extension__ using Integer16 = __int128;

template <class T> T load(const char* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T> void store(char* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

/// A logical of any kind is 0 or 1, and its lowest byte comes first.
inline bool isTrue(const char* logical) {
  return *logical != 0;
}

/// A scalar is an array whose strides are all zero, so it conforms with any other.
struct Array {
  char* address = nullptr;
  size_t bytes = 0; ///< Of an element.
  int rank = 0;
  std::array<ptrdiff_t, maxRank> extents{};
  std::array<ptrdiff_t, maxRank> strides{}; ///< In bytes.

  Array() = default;
  explicit Array(const Descriptor& descriptor);
  /// Stands for a logical argument that is absent.
  static Array always(bool value);

  ptrdiff_t size() const;
  /// A value too wide for the result becomes the nearest one that fits.
  int64_t integerAt(const char* element) const;
  /// Also stores a logical.
  void setInteger(char* element, int64_t value) const;

  void moveToFront(int dimension);
  /// Makes array element order run backwards.
  void reverse();
};

/// Calls `visit` with the first elements of the arrays' columns, in array element order. The arrays conform
/// with the first.
template <size_t Count, class Visit> void forEachColumn(const std::array<Array, Count>& arrays, Visit visit) {
  const Array& shape = arrays[0];
  if (shape.size() == 0)
    return;
  std::array<char*, Count> starts;
  for (size_t i = 0; i < Count; ++i)
    starts[i] = arrays[i].address;
  std::array<ptrdiff_t, maxRank> positions{};
  for (int d = 1;; d = 1) {
    visit(std::as_const(starts));
    for (; d < shape.rank && ++positions[d] == shape.extents[d]; ++d) {
      positions[d] = 0;
      for (size_t i = 0; i < Count; ++i)
        starts[i] -= arrays[i].strides[d] * (shape.extents[d] - 1);
    }
    if (d >= shape.rank)
      return;
    for (size_t i = 0; i < Count; ++i)
      starts[i] += arrays[i].strides[d];
  }
}

} // namespace narabi::library
