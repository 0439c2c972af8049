// The memory that a variable occupies.
#pragma once

#include "gfortran.h"

#include <algorithm>

namespace narabi::outside {

/// Adjacent bytes. An absent optional argument has none.
struct Place {
  char* address = nullptr;
  size_t bytes = 0;

  Place() = default;
  Place(void* start, size_t length) : address(static_cast<char*>(start)), bytes(start ? length : 0) {}
  template <class Scalar> Place(Scalar* scalar) : Place(scalar, sizeof(Scalar)) {}
  Place(AddressFirst text) : Place(text.address, text.bytes) {}
  Place(LengthFirst text) : Place(text.address, text.bytes) {}
};

/// A scalar, or an array with any strides, in array element order.
class Elements {
public:
  Elements(void* first, size_t elementBytes)
      : first_(static_cast<char*>(first)), elementBytes_(elementBytes) {}
  Elements(const Descriptor& array, size_t elementBytes);

  /// Adds a dimension that varies more slowly than those so far.
  void repeat(ptrdiff_t times, ptrdiff_t strideBytes);

  char* first() const { return first_; }
  size_t count() const { return count_; }
  size_t elementBytes() const { return elementBytes_; }
  bool isContiguous() const;
  /// Of contiguous elements.
  Place place() const { return {first_, count_ * elementBytes_}; }

  /// Evenly spaced elements.
  struct Run {
    char* first;
    ptrdiff_t count, elementBytes, strideBytes;
  };

  /// Calls `visit` with each run among the elements numbered `from` up to `to`, and with its part of a
  /// `buffer` that holds those elements.
  template <class Visit> void forEachRun(size_t from, size_t to, char* buffer, Visit visit) const {
    while (from < to) {
      const Run run = runAt(from, to);
      visit(run, buffer);
      from += run.count;
      buffer += run.count * run.elementBytes;
    }
  }

  /// Calls `visit` with `from` and `to` for pieces small enough to buffer, until it returns false.
  template <class Visit> void forEachPiece(Visit visit) const {
    const size_t step = std::max<size_t>(1, pieceBytes / std::max<size_t>(1, elementBytes_));
    for (size_t from = 0; from < count_ && visit(from, std::min(count_, from + step)); from += step) {
    }
  }

private:
  static constexpr size_t pieceBytes = size_t{256} * 1024;

  Run runAt(size_t from, size_t to) const;

  struct Dimension {
    size_t extent;
    ptrdiff_t strideBytes;
  };

  char* first_;
  size_t elementBytes_;
  size_t count_ = 1;
  /// Merged where possible. Each at least doubles the count, so there is room for all.
  Dimension dimensions_[64];
  int rank_ = 0;
};

/// Room for one piece, valid until the next call.
char* pieceBuffer(size_t bytes);

Descriptor vectorOf(ElementType type, char* address, size_t count);

} // namespace narabi::outside
