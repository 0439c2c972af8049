// The array of the global program of which a local procedure's dummy is a part.
#pragma once

#include "library/layout.h"

#include <span>

namespace narabi::library {

struct GlobalArray {
  Array shape; ///< Only its rank and extents.
  std::array<int64_t, maxRank> lowerBounds{};
  Layout layout; ///< Only its distributed axes.
};

/// Some of the subscripts that a processor has along one dimension. They count from 0.
struct Progression {
  int64_t first, step, count;
  int64_t before; ///< How many smaller ones the processor has.
};

struct Processors {
  int own = 0, count = 1;
  bool runApart = false; ///< Whether this is local code.
};

struct Association {
  const GlobalArray* array = nullptr; ///< Null unless the dummy is a part.
  bool mayBeCopy = false;             ///< It looks like a part that gfortran has copied.
};

// Only a cluster program has these functions.
__attribute__((weak)) Processors processorsOfJob();
__attribute__((weak)) Association associationOf(const Array& dummy);
__attribute__((weak)) std::span<const Progression> subscriptsOn(const GlobalArray& array, int processor,
                                                                int dimension);

} // namespace narabi::library
