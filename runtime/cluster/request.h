// Reads the words of a request in place.
#pragma once

#include "box.h"
#include "narabi_cluster.h"

#include <span>

namespace narabi::cluster {

constexpr size_t WordBytes = sizeof(int64_t);
template <class Record> constexpr size_t WordsIn = sizeof(Record) / WordBytes;

/// Takes `count` records, and moves past them.
template <class Record> std::span<const Record> take(const int64_t*& words, int64_t count = 1) {
  const std::span records(reinterpret_cast<const Record*>(words), static_cast<size_t>(count));
  words += count * WordsIn<Record>;
  return records;
}

inline int64_t extentOf(const NarabiDimension& dimension) {
  return std::max<int64_t>(dimension.upper - dimension.lower + 1, 0);
}

/// A NarabiArray and what follows it.
struct ArrayWords {
  const NarabiArray* header;
  std::span<const NarabiDimension> dimensions;
  std::span<const NarabiAxis> axes;

  explicit ArrayWords(const int64_t*& words)
      : header(take<NarabiArray>(words).data()), dimensions(take<NarabiDimension>(words, header->rank)),
        axes(take<NarabiAxis>(words, header->axes)) {}

  int64_t bytes() const {
    int64_t product = header->elementBytes;
    for (const NarabiDimension& dimension : dimensions)
      product *= extentOf(dimension);
    return product;
  }

  /// A scalar counts as an array of one element.
  size_t rank() const { return std::max<size_t>(dimensions.size(), 1); }
  int64_t extent(size_t d) const { return dimensions.empty() ? 1 : extentOf(dimensions[d]); }

  /// The bytes from one element to the next along a dimension.
  int64_t stride(size_t d) const {
    if (!dimensions.empty() && dimensions[d].strideBytes != 0)
      return dimensions[d].strideBytes;
    return d == 0 ? header->elementBytes : stride(d - 1) * extent(d - 1);
  }

  bool isContiguous() const {
    int64_t expected = header->elementBytes;
    for (size_t d = 0; d < rank(); expected *= extent(d++))
      if (extent(d) > 1 && stride(d) != expected)
        return false;
    return true;
  }

  /// From the lowest byte to the highest.
  Span addresses() const {
    Span all{header->address, header->address + header->elementBytes - 1};
    for (size_t d = 0; d < rank(); ++d)
      (stride(d) < 0 ? all.first : all.last) += (extent(d) - 1) * stride(d);
    return all;
  }

  Geometry geometry() const {
    Geometry result{header->elementBytes, Box(rank())};
    for (size_t d = 0; d < rank(); ++d)
      result.bounds[d].last = extent(d) - 1;
    for (size_t d = 0; d < rank() && !isContiguous(); ++d)
      result.strides.push_back(stride(d));
    return result;
  }

  bool has(const Geometry& geometry) const {
    bool same = geometry.elementBytes == header->elementBytes && geometry.bounds.rank() == rank();
    for (size_t d = 0; same && d < rank(); ++d)
      same = geometry.bounds[d].last == extent(d) - 1;
    return same && isContiguous();
  }
};

inline char* pointerTo(int64_t address) {
  return reinterpret_cast<char*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace narabi::cluster
