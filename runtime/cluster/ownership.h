// Which rank owns each element of a mapped array.
#pragma once

#include "axis.h"
#include "request.h"

#include <memory>

namespace narabi::cluster {

/// A positive number that this process has not used before.
int64_t newIdentity();

struct Ownership {
  int64_t identity = newIdentity();
  uint64_t digest = 0; ///< Of its spelling.
  Geometry geometry;
  std::vector<Axis> axes;
  Boxes parts; ///< By rank. They cover the array without overlap, and some may be empty.

  int ownerOf(const Box& element) const;

  struct Stretch {
    int owner;
    int64_t last;
  };
  /// Elements from `element` on, in the order of storage, that have one owner.
  Stretch stretchFrom(int64_t element) const;
};

/// The array has axes. Equal spellings of a mapping usually give the same object.
std::shared_ptr<const Ownership> ownershipOf(const ArrayWords& array, std::span<const Table> tables = {});

} // namespace narabi::cluster
