#include "elements.h"

namespace narabi::outside {

Elements::Elements(const Descriptor& array, size_t elementBytes) : Elements(array.address, elementBytes) {
  for (int index = 0; index < array.type.rank; ++index) {
    const auto& dimension = array.dimensions[index];
    repeat(dimension.upper - dimension.lower + 1,
           dimension.stride * static_cast<ptrdiff_t>(array.type.bytes));
  }
}

void Elements::repeat(ptrdiff_t times, ptrdiff_t strideBytes) {
  const size_t extent = std::max<ptrdiff_t>(times, 0);
  count_ *= extent;
  if (count_ == 0 || extent == 1)
    return;
  if (rank_ > 0) {
    Dimension& last = dimensions_[rank_ - 1];
    if (strideBytes == static_cast<ptrdiff_t>(last.extent) * last.strideBytes) {
      last.extent *= extent;
      return;
    }
  }
  dimensions_[rank_++] = {extent, strideBytes};
}

bool Elements::isContiguous() const {
  return count_ <= 1 || (rank_ == 1 && dimensions_[0].strideBytes == static_cast<ptrdiff_t>(elementBytes_));
}

Elements::Run Elements::runAt(size_t from, size_t to) const {
  const auto elementBytes = static_cast<ptrdiff_t>(elementBytes_);
  if (rank_ == 0)
    return {first_, 1, elementBytes, elementBytes};
  const size_t count = std::min(to - from, dimensions_[0].extent - from % dimensions_[0].extent);
  char* address = first_;
  for (int index = 0; index < rank_; ++index) {
    const auto& [extent, strideBytes] = dimensions_[index];
    address += static_cast<ptrdiff_t>(from % extent) * strideBytes;
    from /= extent;
  }
  return {address, static_cast<ptrdiff_t>(count), elementBytes, dimensions_[0].strideBytes};
}

char* pieceBuffer(size_t bytes) {
  // Never freed, because exit handlers may still do I/O.
  static char* buffer = nullptr;
  static size_t capacity = 0;
  if (bytes > capacity) {
    delete[] buffer;
    buffer = new char[bytes];
    capacity = bytes;
  }
  return buffer;
}

Descriptor vectorOf(ElementType type, char* address, size_t count) {
  Descriptor vector;
  vector.address = address;
  vector.offset = -1;
  vector.type = type;
  vector.type.rank = 1;
  vector.span = static_cast<ptrdiff_t>(type.bytes);
  vector.dimensions[0] = {1, 1, static_cast<ptrdiff_t>(count)};
  return vector;
}

} // namespace narabi::outside
