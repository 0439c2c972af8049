#include "library/sorts.h"

namespace narabi::library {

char* Run::operator[](ptrdiff_t place) const {
  char* element = start;
  for (int d = 0; d + 1 < rank; ++d) {
    element += place % array.extents[d] * array.strides[d];
    place /= array.extents[d];
  }
  return element + place * array.strides[rank - 1];
}

void* allocate(const Call& call, size_t bytes) {
  void* memory = std::malloc(std::max<size_t>(bytes, 1));
  if (!memory)
    fail(call.routine, "cannot allocate %zu bytes", bytes);
  return memory;
}

void sortRuns(Call& call, bool descends, bool givesPlaces, Arrange arrange) {
  std::array arrays = {call.result, call.array()};
  const std::optional<int> dimension = call.dimension(arrays[1]);
  if (givesPlaces && !dimension)
    fail(call.routine, "DIM is an optional argument that is absent");
  call.requireResultLike("ARRAY", arrays[1]);
  for (Array& each : arrays)
    each.moveToFront(dimension.value_or(0));

  const int rank = dimension ? 1 : arrays[0].rank;
  const ptrdiff_t size = Run{arrays[0], nullptr, rank}.size();
  auto* places = static_cast<ptrdiff_t*>(allocate(call, size * sizeof(ptrdiff_t)));
  const auto sortRun = [&](const std::array<char*, 2>& starts) {
    const Run to{arrays[0], starts[0], rank};
    const Run from{arrays[1], starts[1], rank};
    arrange(call, from, descends, places);
    for (ptrdiff_t i = 0; i < size; ++i)
      if (givesPlaces)
        to.array.setInteger(to[i], places[i] + 1);
      else
        std::memcpy(to[i], from[places[i]], to.array.bytes);
  };
  if (dimension)
    forEachColumn(arrays, sortRun);
  else
    sortRun({arrays[0].address, arrays[1].address});
  std::free(places);
}

void gradeWhole(Call& call, bool descends, Arrange arrange) {
  const Array array = call.array();
  const Array& result = call.result;
  Array coordinates;
  coordinates.rank = 2;
  coordinates.extents = {array.rank, array.size()};
  call.requireResultLike("the grade", coordinates);

  auto* places = static_cast<ptrdiff_t*>(allocate(call, array.size() * sizeof(ptrdiff_t)));
  arrange(call, {array, array.address, array.rank}, descends, places);
  for (ptrdiff_t i = 0; i < result.extents[1]; ++i)
    for (int d = 0; d < array.rank; ++d) {
      result.setInteger(result.address + d * result.strides[0] + i * result.strides[1],
                        places[i] % array.extents[d] + 1);
      places[i] /= array.extents[d];
    }
  std::free(places);
}

} // namespace narabi::library
