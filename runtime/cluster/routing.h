// Turns each rank's notes into routes. Every rank makes the same calls, and deals only with its own peers.
#pragma once

#include "pattern.h"

namespace narabi::cluster {

/// Fills in the routes of one stage from `notes`, which are by access, and empties those.
void routeStage(const Plan& plan, int64_t stage, std::span<Marks> notes, std::vector<Route>& routes);

/// After the last stage: leaves each element that is stored to the last rank that stores it. False if a rank
/// would read what an earlier one stores. `marks` is for scratch.
bool settleStores(const Plan& plan, Marks& marks, std::vector<Route>& routes);

} // namespace narabi::cluster
