#include "grid.h"

#include "box.h"

#include <limits>

namespace narabi::cluster {
namespace {

/// Estimates the time of a stencil sweep on one rank, in elements.
double costOf(std::span<const NarabiAxis> axes, const std::vector<int64_t>& grid) {
  // For each element of a block's cross-section. Faces across the first axis are strided, and blocks that are
  // short along it use little of the pages that they touch.
  constexpr double FaceCost = 8, StridedFaceCost = 24, WastefulFaceCost = 48;
  constexpr int64_t SeveralPages = 2048;

  double volume = 1, costPerElement = 1;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const int64_t block = divideUp(positionsOn(axes[axis]), grid[axis]);
    const double faceCost = axis > 0 ? FaceCost : block < SeveralPages ? WastefulFaceCost : StridedFaceCost;
    volume *= static_cast<double>(block);
    if (block < positionsOn(axes[axis]))
      costPerElement += faceCost / static_cast<double>(block);
  }
  return volume * costPerElement;
}

struct Search {
  std::span<const NarabiAxis> axes;
  std::vector<int64_t> grid, best;
  double leastCost = std::numeric_limits<double>::infinity();

  /// Tries each way to share `ranks` among the axes from `axis` on. Ties go to the later axes.
  void share(size_t axis, int64_t ranks) {
    if (axis + 1 < axes.size()) {
      for (grid[axis] = 1; grid[axis] <= ranks; ++grid[axis])
        if (ranks % grid[axis] == 0)
          share(axis + 1, ranks / grid[axis]);
      return;
    }
    grid[axis] = ranks;
    // The margin keeps rounding from deciding a tie.
    if (const double cost = costOf(axes, grid); cost < leastCost * (1 - 1e-9)) {
      leastCost = cost;
      best = grid;
    }
  }
};

} // namespace

int64_t positionsOn(const NarabiAxis& axis) {
  return std::max<int64_t>(axis.upper - axis.lower + 1, 1);
}

std::vector<int64_t> chooseGrid(std::span<const NarabiAxis> axes, int64_t ranks) {
  std::vector<int64_t> declared;
  int64_t product = 1;
  for (const NarabiAxis& axis : axes) {
    declared.push_back(std::clamp<int64_t>(axis.ranks, 0, ranks + 1));
    product = std::min(product * declared.back(), ranks + 1);
  }
  if (product == ranks)
    return declared;

  Search search{axes, std::vector<int64_t>(axes.size())};
  search.share(0, ranks);
  return search.best;
}

} // namespace narabi::cluster
