// What the parts of a READ or WRITE statement have in common.
#pragma once

#include "results.h"

namespace narabi::outside {

/// While a defined I/O procedure works on an internal unit, the number that it was given for it; else 0.
extern thread_local constinit int32_t internalParentUnit;

/// Whether each rank has the library carry out the statement, which then needs no messages of its own.
inline bool runsEverywhere(const Transfer& transfer) {
  return transfer.has(Transfer::HasInternalUnit) ||
         (transfer.unit < 0 && transfer.unit == internalParentUnit);
}

inline bool runsHere(const Transfer& transfer) {
  return !isFollower() || runsEverywhere(transfer);
}

enum class Direction { Read, Write };

/// Whether the followers wait for each step of the statement. They must if it can go on after a failure,
/// because implied DO loops then stop.
inline bool isAwaited(const Transfer& transfer, Direction direction) {
  return !runsEverywhere(transfer) && (direction == Direction::Read || transfer.survivesFailure());
}

/// One step of a statement: calls `real` where the statement runs, and shares the outcome if it is awaited.
template <class Real> void takeStep(Transfer& transfer, Direction direction, Real real, Place result = {}) {
  const bool awaited = isAwaited(transfer, direction);
  if (awaited)
    promiseResults();
  if (runsHere(transfer))
    real();
  if (awaited)
    shareOutcome(transfer, {&result, 1});
}

} // namespace narabi::outside
