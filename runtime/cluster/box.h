// Rectangular sets of elements or iterations.
#pragma once

#include "patch.h"

#include <algorithm>
#include <array>

namespace narabi::cluster {

// The divisor is positive.
inline int64_t divideDown(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0);
}
inline int64_t divideUp(int64_t number, int64_t divisor) {
  return -divideDown(-number, divisor);
}

/// A rising progression. Unless it is empty, `last` belongs to it.
struct Span {
  int64_t first = 0, last = -1, step = 1;

  bool empty() const { return first > last; }
  int64_t count() const { return empty() ? 0 : step == 1 ? last - first + 1 : (last - first) / step + 1; }

  /// Keeps the members from `least` to `greatest`.
  void clip(int64_t least, int64_t greatest) {
    if (first < least)
      first = step == 1 ? least : first + divideUp(least - first, step) * step;
    if (last > greatest)
      last = step == 1 ? greatest : last - divideUp(last - greatest, step) * step;
  }

  /// Keeps the members x for which `factor * x + offset` runs from `least` to `greatest`.
  void clipImage(int64_t factor, int64_t offset, int64_t least, int64_t greatest);

  /// One of `parts` nearly equal parts. The step must be 1.
  Span part(int64_t index, int64_t parts) const;
};

/// Further than any subscript, yet safe to add to one.
constexpr int64_t Unbounded = int64_t{1} << 61;

/// The product of one span for each dimension. Plans make many, so common ranks avoid the heap.
class Box {
public:
  explicit Box(size_t rank = 0) : dimensions(rank), many(rank > Few ? rank : 0) {}

  size_t rank() const { return dimensions; }
  const Span* begin() const { return dimensions > Few ? many.data() : few.data(); }
  const Span* end() const { return begin() + dimensions; }
  const Span& operator[](size_t dimension) const { return begin()[dimension]; }
  Span& operator[](size_t dimension) { return dimensions > Few ? many[dimension] : few[dimension]; }

  bool empty() const { return std::ranges::any_of(*this, &Span::empty); }
  int64_t count() const;
  /// What lies between the other's ends, whatever its steps.
  Box within(const Box& other) const;
  bool contains(const Box& other) const;

private:
  static constexpr size_t Few = 4;
  size_t dimensions;
  std::array<Span, Few> few;
  std::vector<Span> many;
};

using Boxes = std::vector<Box>;

/// Cuts `removed` out of the boxes. One whose steps do not fit those of `removed` stays as it is.
void subtract(Boxes& boxes, const Box& removed);

/// How an array lies in memory.
struct Geometry {
  int64_t elementBytes = 0;
  Box bounds; ///< Counted from 0.

  int64_t bytes() const { return elementBytes * bounds.count(); }
  Patch patchOf(int array, const Box& box) const;
  /// The subscripts of an element, which is counted from 0 in the order of storage.
  Box elementAt(int64_t element) const;
};

} // namespace narabi::cluster
