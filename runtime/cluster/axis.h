// How one axis of the grid of ranks cuts up a template.
#pragma once

#include "narabi_cluster.h"
#include "span.h"

namespace narabi::cluster {

/// What GEN_BLOCK or INDIRECT names.
using Table = std::vector<int64_t>;

class Axis : public NarabiAxis {
public:
  /// `lowerBound` is that of the array's dimension. `table` may be null.
  Axis(const NarabiAxis& words, int64_t lowerBound, int64_t places, const Table* table);

  /// Subscripts count from 0. If the axis has no dimension, any will do.
  int64_t placeOf(int64_t subscript) const;
  /// Where subscript 0 lies in the template.
  int64_t firstPosition() const { return lower + origin; }

  /// For each place, those of `subscripts` that it holds.
  std::vector<Span> shareOut(const Span& subscripts) const;

  int64_t places; ///< The grid's extent.
  int64_t length; ///< Of a block, under NarabiBlock and NarabiCyclic.

private:
  int64_t origin;            ///< The position of subscript 0, counted from the template's start.
  std::vector<int64_t> ends; ///< Unless it is cyclic or indirect: for each place, one past its last position.
  std::vector<int> holders;  ///< If it is indirect: the place of each position.
};

} // namespace narabi::cluster
