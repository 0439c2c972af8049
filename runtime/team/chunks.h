// How the threads of a region come by their chunks.
#pragma once

#include "narabi.h"

namespace narabi {

/// The calling thread's chunk after `previous`, which is -1 at first; or -1 if there are no more. Each thread
/// of the region, or the one thread outside any, calls it until it gets -1. Workers take on the planner's
/// rounding mode.
int64_t nextChunk(NarabiTeam& team, int64_t previous);

/// Called by the planning thread after a parallel region. Gives it the workers' exception flags.
void finishRegion(NarabiTeam& team);

} // namespace narabi
