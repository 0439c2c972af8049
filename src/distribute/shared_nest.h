// The statements with which each rank runs its part of a nest.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

ir::Block shareNest(const Nest& nest, const Partition& partition, const ir::VarSet& liveAfter,
                    std::int64_t site);

/// An array that `allocation` makes, and that lasts until the generated block ends.
ir::Var scratchArray(const std::string& name, ir::Type type, std::vector<ir::Dimension> dimensions,
                     ir::Block& allocation);

} // namespace narabi::distribute
