// A search for the place of a minimum or maximum, in two passes. Keeping places costs four times as much as
// keeping values, so the first pass only finds the part of the loop that holds the winner.
#pragma once

#include "optimize/lanes.h"

namespace narabi::optimize {

/// The lanes of `job`, in two passes if it is such a search. `tinyParts` is for testing.
ir::Block emitSearch(const LaneJob& job, bool tinyParts);

} // namespace narabi::optimize
