#include "library/scans.h"

namespace narabi::library {

Scan::Scan(Call& call, bool isSuffix, bool takesMask, bool takesExclusive) {
  const Array array = call.array();
  const std::optional<int> dimension = call.dimension(array);
  const Array mask = takesMask ? call.mask(array) : Array::always(true);
  arrays = {call.result, array, mask, call.segment(array)};
  isExclusive = takesExclusive && call.exclusive();
  restartsEachColumn = dimension.has_value();
  call.requireResultLike("the argument", array);
  for (Array& each : arrays) {
    each.moveToFront(dimension.value_or(0));
    if (isSuffix)
      each.reverse();
  }
}

void Scan::copy() const {
  const char* first = arrays[1].address;
  run([&](char* result, const char* element, bool /*isSelected*/, bool startsSegment) {
    first = startsSegment ? element : first;
    std::memcpy(result, first, arrays[0].bytes);
  });
}

} // namespace narabi::library
