// A nest on a rank that is alone. All arrays are whole, so only the loops' bounds are needed.
#pragma once

#include <cstdint>

namespace narabi::cluster::lone {

void begin(const int64_t* request);
void nextStrip(int64_t* ranges);

/// The first run of each statement is inspected, so that a bad subscript is found as on more ranks.
void beginInspected(const int64_t* request);
int64_t nextStage(int64_t* own);

} // namespace narabi::cluster::lone
