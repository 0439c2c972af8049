// GRADE_UP, GRADE_DOWN, SORT_UP and SORT_DOWN.
#pragma once

#include "library/call.h"

#include <algorithm>
#include <cstdlib>

namespace narabi::library {

/// The elements that are sorted together: a column, or a whole array.
struct Run {
  const Array& array;
  char* start;
  int rank; ///< It spans this many of the first dimensions.

  ptrdiff_t size() const { return rank == 1 ? array.extents[0] : array.size(); }
  char* operator[](ptrdiff_t place) const;
};

/// Fills `places` with the run's places, counted from 0, in the order of their elements.
using Arrange = void (*)(const Call& call, const Run& run, bool descends, ptrdiff_t* places);

/// Stops the program if there is no memory.
void* allocate(const Call& call, size_t bytes);

template <class Order> void arrange(const Call& call, const Run& run, bool descends, ptrdiff_t* places) {
  struct Item {
    typename Order::Key key;
    ptrdiff_t place;
  };
  const ptrdiff_t size = run.size();
  auto* items = static_cast<Item*>(allocate(call, size * sizeof(Item)));
  for (ptrdiff_t i = 0; i < size; ++i)
    items[i] = {Order::keyOf(run[i]), i};
  // std::stable_sort would need the C++ library, which programs are not linked with.
  std::sort(items, items + size, [descends, bytes = run.array.bytes](const Item& a, const Item& b) {
    if (Order::less(a.key, b.key, bytes))
      return !descends;
    return Order::less(b.key, a.key, bytes) ? descends : a.place < b.place;
  });
  for (ptrdiff_t i = 0; i < size; ++i)
    places[i] = items[i].place;
  std::free(items);
}

/// The result has the shape of ARRAY, and holds its elements or their places.
void sortRuns(Call& call, bool descends, bool givesPlaces, Arrange arrange);
/// The result has a column of coordinates for each element.
void gradeWhole(Call& call, bool descends, Arrange arrange);

template <class Order> void sort(Call& call, bool descends) {
  sortRuns(call, descends, /*givesPlaces=*/false, arrange<Order>);
}

template <class Order> void gradeAlong(Call& call, bool descends) {
  sortRuns(call, descends, /*givesPlaces=*/true, arrange<Order>);
}

template <class Order> void grade(Call& call, bool descends) {
  gradeWhole(call, descends, arrange<Order>);
}

} // namespace narabi::library
