// Which rank owns each element of a mapped array.
#pragma once

#include "request.h"

#include <memory>

namespace narabi::cluster {

/// A positive number that this process has not used before.
int64_t newIdentity();

struct Ownership {
  int64_t identity = newIdentity();
  Geometry geometry;
  Boxes parts; ///< By rank. They cover the array without overlap, and some may be empty.

  int ownerOf(const Box& element) const;
};

/// The array has axes. Equal spellings of a mapping usually give the same object.
std::shared_ptr<const Ownership> ownershipOf(const ArrayWords& array);

} // namespace narabi::cluster
