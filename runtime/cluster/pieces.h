// Moves runs of elements in and out of spread arrays, for input and output. All ranks make the same calls.
//
// A run is `count` elements of `elementBytes`, the first at `first` and each `strideBytes` (of any sign)
// after the last. Its elements need not be the array's: parts of complex numbers will do. It may also lie
// in whole storage. `buffer` holds the run's elements without gaps.
#pragma once

#include <cstdint>

namespace narabi::cluster {

/// Whether the address lies in a spread array.
bool isSpread(const void* address);

/// Fills rank 0's buffer with the owners' values, and leaves the array alone. Other ranks need no buffer.
void collect(const void* first, int64_t count, int64_t elementBytes, int64_t strideBytes, void* buffer);

/// Stores what this rank owns from a buffer that is the same on all ranks. Fetched copies cease to count.
void keep(void* first, int64_t count, int64_t elementBytes, int64_t strideBytes, const void* buffer);

} // namespace narabi::cluster
