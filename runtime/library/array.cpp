#include "library/array.h"

#include <algorithm>

namespace narabi::library {

Array::Array(const Descriptor& descriptor)
    : address(descriptor.address), bytes(descriptor.type.bytes), rank(descriptor.type.rank) {
  for (int d = 0; d < rank; ++d) {
    const auto& [stride, lower, upper] = descriptor.dimensions[d];
    extents[d] = std::max<ptrdiff_t>(upper - lower + 1, 0);
    // gfortran may write 0 for a first stride of 1.
    strides[d] = (d == 0 && stride == 0 ? 1 : stride) * static_cast<ptrdiff_t>(bytes);
  }
}

Array Array::always(bool value) {
  static char values[] = {0, 1};
  Array scalar;
  scalar.address = &values[value ? 1 : 0];
  scalar.bytes = 1;
  return scalar;
}

ptrdiff_t Array::size() const {
  ptrdiff_t product = 1;
  for (int d = 0; d < rank; ++d)
    product *= extents[d];
  return product;
}

int64_t Array::integerAt(const char* element) const {
  switch (bytes) {
  case sizeof(int8_t): return load<int8_t>(element);
  case sizeof(int16_t): return load<int16_t>(element);
  case sizeof(int32_t): return load<int32_t>(element);
  case sizeof(int64_t): return load<int64_t>(element);
  default: return static_cast<int64_t>(std::clamp<Integer16>(load<Integer16>(element), INT64_MIN, INT64_MAX));
  }
}

void Array::setInteger(char* element, int64_t value) const {
  const Integer16 widest = value;
  std::memcpy(element, &widest, bytes);
}

void Array::moveToFront(int dimension) {
  std::swap(extents[0], extents[dimension]);
  std::swap(strides[0], strides[dimension]);
}

void Array::reverse() {
  for (int d = 0; d < rank; ++d) {
    address += strides[d] * std::max<ptrdiff_t>(extents[d] - 1, 0);
    strides[d] = -strides[d];
  }
}

} // namespace narabi::library
