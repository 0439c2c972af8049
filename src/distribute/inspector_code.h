// The statements with which a rank inspects its own iterations.
#pragma once

#include "distribute/own_part.h"

namespace narabi::distribute {

/// Begins a nest that has an inspection. Afterwards each counter has the value that the rank's first
/// iteration needs, and `finalCounts` gives them those that the whole nest leaves.
ir::Block beginInspected(const Nest& nest, const Partition& partition, const OwnPart& own, std::int64_t site,
                         ir::Block& finalCounts);

} // namespace narabi::distribute
