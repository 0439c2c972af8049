#include "ownership.h"

#include "grid.h"
#include "world.h"

#include <map>

namespace narabi::cluster {
namespace {

/// Keeps what lies in one block of an axis.
void clipToBlock(Box& part, const ArrayWords& array, const NarabiAxis& axis, int64_t block, int64_t blocks) {
  const int64_t positions = positionsOn(axis);
  const int64_t length = std::clamp(axis.blockSize, divideUp(positions, blocks), positions);
  const int64_t start = block * length;
  const int64_t least = block == 0 ? -Unbounded : axis.lower + start;
  const int64_t greatest = start + length >= positions ? Unbounded : axis.lower + start + length - 1;
  if (start >= positions)
    part[0] = {};
  else if (axis.dimension < 0)
    part[0].clipImage(0, axis.offset, least, greatest);
  else
    part[axis.dimension].clipImage(
        axis.stride, axis.stride * array.dimensions[axis.dimension].lower + axis.offset, least, greatest);
}

Ownership workOutOwnership(const ArrayWords& array) {
  Ownership result{.geometry = array.geometry()};
  const std::vector<int64_t> grid = chooseGrid(array.axes, size());
  result.parts.assign(size(), result.geometry.bounds);
  for (int owner = 0; owner < size(); ++owner) {
    int64_t place = owner;
    for (size_t axis = 0; axis < grid.size(); ++axis) {
      clipToBlock(result.parts[owner], array, array.axes[axis], place % grid[axis], grid[axis]);
      place /= grid[axis];
    }
  }
  return result;
}

} // namespace

int64_t newIdentity() {
  static int64_t latest = 0;
  return ++latest;
}

int Ownership::ownerOf(const Box& element) const {
  const auto owned = std::ranges::find_if(parts, [&](const Box& part) { return part.contains(element); });
  return static_cast<int>(owned - parts.begin());
}

std::shared_ptr<const Ownership> ownershipOf(const ArrayWords& array) {
  constexpr size_t MostKept = 256;
  static auto& bySpelling = *new std::map<std::vector<int64_t>, std::shared_ptr<const Ownership>>;

  std::vector<int64_t> spelling(&array.header->elementBytes,
                                reinterpret_cast<const int64_t*>(array.axes.data() + array.axes.size()));
  spelling[&array.header->lifetime - &array.header->elementBytes] = 0;
  if (const auto known = bySpelling.find(spelling); known != bySpelling.end())
    return known->second;
  if (bySpelling.size() == MostKept)
    bySpelling.clear();
  return bySpelling[std::move(spelling)] = std::make_shared<Ownership>(workOutOwnership(array));
}

} // namespace narabi::cluster
