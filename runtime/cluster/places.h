// Sets of elements that only an inspector can find. Elements count from 0, in the order of storage.
#pragma once

#include "schedule.h"

#include <cstdlib>
#include <memory>
#include <span>

namespace narabi::cluster {

using Words = std::vector<int64_t>;

/// Block-stride runs, and a list of what fits no long one. It travels, and is stored, as its words.
struct Places {
  Words words = {0}; ///< The number of runs, the runs, and the list.

  /// The elements rise.
  static Places of(std::span<const int64_t> elements);
  static Places between(int64_t first, int64_t last) { return {{1, first, last - first + 1, 1, 0}}; }

  int64_t count() const;
  /// In rising order.
  Words elements() const;
  std::vector<Patch> patches(int array, int64_t elementBytes) const;
};

/// Merges duplicates, at a cost that does not grow with the array.
class Marks {
public:
  /// It must be empty.
  void makeRoom(int64_t elements);

  /// The elements count from `offset`, in a stretch of `length`. Those outside that are ignored.
  void add(std::span<const int64_t> elements, int64_t offset = 0, int64_t length = INT64_MAX);
  bool holds(int64_t element) const { return (bits[element >> 6] >> (element & 63) & 1) != 0; }

  /// In rising order. Leaves it empty.
  Words take();

private:
  std::unique_ptr<uint64_t[], decltype(&std::free)> bits{nullptr, std::free};
  int64_t capacity = 0, room = 0;
  Words marked;
};

} // namespace narabi::cluster
