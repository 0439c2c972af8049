#include "library/scatters.h"

#include <cinttypes>

namespace narabi::library {
namespace {

constexpr int mostIndices = 7;

void copyElements(const Array& to, const Array& from) {
  const auto bytes = static_cast<ptrdiff_t>(to.bytes);
  forEachColumn(std::array{to, from}, [&](const std::array<char*, 2>& starts) {
    if (to.strides[0] == bytes && from.strides[0] == bytes)
      std::memcpy(starts[0], starts[1], to.extents[0] * bytes);
    else
      for (ptrdiff_t i = 0; i < to.extents[0]; ++i)
        std::memcpy(starts[0] + i * to.strides[0], starts[1] + i * from.strides[0], bytes);
  });
}

} // namespace

void scatter(Call& call, const Array& array, bool takesMask, Deliver deliver) {
  const Array base = call.array();
  const Array& result = call.result;
  constexpr int firstIndex = 2;
  std::array<Array, firstIndex + mostIndices> arrays = {array};
  for (int d = 0; d < base.rank; ++d)
    arrays[firstIndex + d] = call.index(d, array);
  const Array& mask = arrays[1] = takesMask ? call.mask(array) : Array::always(true);
  if (takesMask && array.bytes != base.bytes)
    fail(call.routine, "the elements of ARRAY have %zu bytes, but those of BASE have %zu", array.bytes,
         base.bytes);
  call.requireResultLike("BASE", base);

  copyElements(result, base);
  forEachColumn(arrays, [&](const auto& starts) {
    for (ptrdiff_t i = 0; i < array.extents[0]; ++i) {
      if (!isTrue(starts[1] + i * mask.strides[0]))
        continue;
      char* to = result.address;
      for (int d = 0; d < base.rank; ++d) {
        const Array& indices = arrays[firstIndex + d];
        const int64_t index = indices.integerAt(starts[firstIndex + d] + i * indices.strides[0]);
        if (index < 1 || index > base.extents[d])
          fail(call.routine, "INDX%d holds %" PRId64 ", but must be from 1 to %td", d + 1, index,
               base.extents[d]);
        to += (index - 1) * result.strides[d];
      }
      deliver(to, starts[0] + i * array.strides[0], base.bytes);
    }
  });
}

} // namespace narabi::library
