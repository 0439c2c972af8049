// Where the elements of a section lie in its array.
#pragma once

#include "request.h"

#include <optional>

namespace narabi::cluster {

class Section {
public:
  /// All of an array with these bounds.
  explicit Section(Box bounds) : bounds(std::move(bounds)) {}

  /// Nothing unless `words`, which start `offset` bytes into a contiguous array, could be written as a
  /// section of it, perhaps transposed.
  static std::optional<Section> find(const ArrayWords& words, const Geometry& array, int64_t offset);

  Box inArray(const Box& ofSection) const;
  /// Those of the array's elements that lie in the section.
  Box inSection(const Box& ofArray) const;

  Box bounds; ///< Counted from 0.

private:
  /// The array's dimension along which one of the section's runs. With one element, it has none.
  struct Direction {
    int dimension = -1;
    int64_t step = 0;
  };
  std::vector<Direction> directions; ///< Empty if it is all of the array.
  Box corner;
};

} // namespace narabi::cluster
