#include "ownership.h"

#include "digest.h"
#include "grid.h"
#include "world.h"

#include <map>

namespace narabi::cluster {
namespace {

Ownership workOutOwnership(const ArrayWords& array, std::span<const Table> tables, uint64_t digest) {
  Ownership result{.digest = digest, .geometry = {array.header->elementBytes, array.geometry().bounds}};
  const std::vector<int64_t> grid = chooseGrid(array.axes, size());
  result.parts.assign(size(), result.geometry.bounds);
  int64_t ranksBefore = 1;
  auto table = tables.begin();
  for (const NarabiAxis& words : array.axes) {
    const auto d = static_cast<size_t>(std::max<int64_t>(words.dimension, 0));
    const Axis& axis =
        result.axes.emplace_back(words, array.dimensions[d].lower, grid[result.axes.size()],
                                 words.format > NarabiCyclic && table != tables.end() ? &*table++ : nullptr);
    const std::vector<Span> shares = axis.shareOut(result.geometry.bounds[d]);
    for (int owner = 0; owner < size(); ++owner)
      result.parts[owner][d] = result.parts[owner][d].meet(shares[owner / ranksBefore % axis.places]);
    ranksBefore *= axis.places;
  }
  return result;
}

uint64_t digestOfSpelling(const ArrayWords& array, std::span<const Table> tables) {
  std::vector<int64_t> spelling{array.header->elementBytes};
  for (const NarabiDimension& dimension : array.dimensions)
    spelling.insert(spelling.end(), {dimension.lower, dimension.upper});
  uint64_t digest = digestOf(array.axes.data(), array.axes.size_bytes(), digestOf(spelling));
  for (const Table& table : tables)
    digest = digestOf(table, digest);
  return digest;
}

} // namespace

int64_t newIdentity() {
  static int64_t latest = 0;
  return ++latest;
}

int Ownership::ownerOf(const Box& element) const {
  int64_t owner = 0;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis)
    owner = owner * axis->places + axis->placeOf(axis->dimension < 0 ? 0 : element[axis->dimension].first);
  return static_cast<int>(owner);
}

Ownership::Stretch Ownership::stretchFrom(int64_t element) const {
  const Box place = geometry.elementAt(element);
  const int owner = ownerOf(place);
  int64_t stride = 1;
  for (size_t d = 0; d < place.rank(); stride *= geometry.bounds[d++].count()) {
    const Span around = parts[owner][d].stretchAround(place[d].first);
    if (around.count() < geometry.bounds[d].count())
      return {owner, element - element % stride + (around.last - place[d].first + 1) * stride - 1};
  }
  return {owner, stride - 1};
}

std::shared_ptr<const Ownership> ownershipOf(const ArrayWords& array, std::span<const Table> tables) {
  static auto& kept = *new std::map<uint64_t, std::shared_ptr<const Ownership>>;
  static size_t piecesKept = 0;
  const uint64_t digest = digestOfSpelling(array, tables);
  if (const auto known = kept.find(digest); known != kept.end())
    return known->second;
  // One with many pieces is as large as its array, so only a few of those are kept.
  constexpr size_t Most = 256, MostIfLarge = 8, ManyPieces = 1 << 18;
  if (kept.size() >= (piecesKept > ManyPieces ? MostIfLarge : Most)) {
    kept.clear();
    piecesKept = 0;
  }
  const auto made = std::make_shared<const Ownership>(workOutOwnership(array, tables, digest));
  for (const Table& table : tables)
    piecesKept += table.size();
  for (const Box& part : made->parts)
    for (size_t d = 0; d < part.rank(); ++d)
      piecesKept += part[d].pieces().size() - (part[d].empty() ? 0 : 1);
  return kept[digest] = made;
}

} // namespace narabi::cluster
