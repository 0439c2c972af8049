// Whether two array accesses can touch one element, decided by isl.
#pragma once

#include "analysis/iteration.h"

namespace narabi::analysis {

enum class When {
  InLaterIteration,
  InAnyIteration,
  /// In a later iteration, but an earlier one of the inner loop. Both accesses lie in that loop.
  Backwards,
};

/// False only if `second` never touches an element that `first` touches. Subscripts and bounds that are not
/// affine are taken to have any value, and so is everything if isl runs out of its budget.
bool mayConflict(const Iteration& iteration, const Access& first, const Access& second, When when);

} // namespace narabi::analysis
