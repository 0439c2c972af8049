// Arranges the ranks in a grid.
#pragma once

#include "narabi_cluster.h"

#include <span>
#include <vector>

namespace narabi::cluster {

/// The number of ranks along each axis. Their product is `ranks`. Unless they are declared, they depend only
/// on the template's extents, so that aligned arrays agree.
std::vector<int64_t> chooseGrid(std::span<const NarabiAxis> axes, int64_t ranks);

/// The positions of the template along an axis. An empty template counts as one position.
int64_t positionsOn(const NarabiAxis& axis);

} // namespace narabi::cluster
