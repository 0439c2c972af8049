// Rectangular sets of elements or iterations.
#pragma once

#include "patch.h"
#include "span.h"

#include <algorithm>
#include <array>

namespace narabi::cluster {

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
  bool hasGaps() const { return std::ranges::any_of(*this, &Span::hasGaps); }
  Box within(const Box& other) const;
  bool contains(const Box& other) const;
  /// Grows, and loses its gaps, to hold the other too.
  void enclose(const Box& other);

private:
  static constexpr size_t Few = 4;
  size_t dimensions;
  std::array<Span, Few> few;
  std::vector<Span> many;
};

using Boxes = std::vector<Box>;

/// Cuts `removed` out of the boxes.
void subtract(Boxes& boxes, const Box& removed);

/// How an array lies in memory.
struct Geometry {
  int64_t elementBytes = 0;
  Box bounds;                        ///< Counted from 0.
  std::vector<int64_t> strides = {}; ///< In bytes. Empty if it is contiguous.

  int64_t bytes() const { return elementBytes * bounds.count(); }
  Patch patchOf(int array, const Box& box) const;
  /// The subscripts of an element, which is counted from 0 in the order of storage.
  Box elementAt(int64_t element) const;
};

} // namespace narabi::cluster
