// How many threads a loop gets. The answer may depend on the clock, since no result depends on the answer.
#pragma once

#include <cstdint>

namespace narabi {

/// The most threads that the caller may start.
int64_t threadLimit();

/// The threads that `work` cycles in `chunks` pieces pay for just now.
int64_t threadsFor(double work, int64_t chunks);

// The planning thread reports on each region, so that threadsFor knows whether workers are awake and useful.

void noteOwnShareBegins();
/// The planning thread has done `ownChunks` of the team's `chunks`.
void noteOwnShareEnds(int64_t ownChunks, int64_t chunks);
void noteRegionEnd(int64_t threads);

} // namespace narabi
