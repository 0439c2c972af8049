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

  Geometry geometry() const {
    Geometry result{header->elementBytes, Box(rank())};
    for (size_t d = 0; d < rank(); ++d)
      result.bounds[d].last = extent(d) - 1;
    return result;
  }

  /// Whether, `offset` bytes into an array, it is all of that, or a section that is whole in all but its last
  /// dimension.
  bool isSectionOf(const Geometry& geometry, int64_t offset) const {
    if (geometry.elementBytes != header->elementBytes || offset < 0 || offset + bytes() > geometry.bytes() ||
        offset % header->elementBytes != 0 || geometry.bounds.rank() < rank())
      return false;
    const Box corner = geometry.elementAt(offset / header->elementBytes);
    bool fits = true;
    for (size_t d = 0; d < rank(); ++d) {
      const int64_t spare = geometry.bounds[d].count() - corner[d].first - extent(d);
      fits = fits && (d + 1 == rank() ? spare >= 0 : spare == 0 && corner[d].first == 0);
    }
    return fits;
  }

  bool has(const Geometry& geometry) const {
    bool same = geometry.elementBytes == header->elementBytes && geometry.bounds.rank() == rank();
    for (size_t d = 0; same && d < rank(); ++d)
      same = geometry.bounds[d].last == extent(d) - 1;
    return same;
  }
};

inline char* pointerTo(int64_t address) {
  return reinterpret_cast<char*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace narabi::cluster
