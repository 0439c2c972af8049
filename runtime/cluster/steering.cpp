#include "steering.h"

#include "digest.h"
#include "registry.h"
#include "remarks.h"
#include "section.h"
#include "world.h"

namespace narabi::cluster {
namespace {

uint64_t digestOf(const Geometry& geometry, const Box& box, int64_t address) {
  if (box.empty())
    return 0;
  const Patch patch = geometry.patchOf(0, box);
  char* const array = pointerTo(address);
  if (patch.levels.empty())
    return cluster::digestOf(array + patch.offset, patch.bytes);
  std::vector<char> piece(std::min<int64_t>(patch.bytes, 1 << 14));
  uint64_t digest = 0;
  for (int64_t from = 0; from < patch.bytes; from += std::ssize(piece)) {
    const int64_t bytes = std::min(patch.bytes - from, std::ssize(piece));
    pack(patch, &array, from, bytes, piece.data());
    digest = cluster::digestOf(piece.data(), bytes, digest);
  }
  return digest;
}

/// All ranks hold the same, so each looks at a part.
uint64_t digestOfWhole(const Geometry& geometry, int64_t address) {
  Box share = geometry.bounds;
  share[share.rank() - 1] = share[share.rank() - 1].part(rank(), size());
  return digestOf(geometry, share, address);
}

} // namespace

Steering::Steering(const int64_t* words) {
  const NarabiSteering& header = take<NarabiSteering>(words).front();
  asserted = header.isAsserted != 0;
  const std::span scalars = take<int64_t>(words, header.scalars);
  shapeDigest = digestOf(scalars.data(), scalars.size_bytes());
  for (int64_t index = 0; index < header.arrays; ++index) {
    const NarabiTrust trust = take<NarabiTrust>(words).front();
    const ArrayWords& array = arrays.emplace_back(trust, ArrayWords(words)).second;
    shapeDigest = digestOf(array.dimensions.data(), array.dimensions.size_bytes(), shapeDigest);
    const int64_t address = array.header->address;
    const Guard* guard = trust.isGuarded && array.bytes() != 0 ? guardAround(address) : nullptr;
    stamps.push_back(guard ? Stamp{guard->number, address - guard->address} : Stamp{});
  }
}

std::optional<uint64_t> Steering::digestOfShare(size_t index) const {
  const auto& [trust, array] = arrays[index];
  const int64_t address = array.header->address;
  if (!trust.isSized) {
    // One that may be spread always has a size.
    const Guard* guard = stamps[index].guard != 0 ? guardAround(address) : nullptr;
    if (!guard)
      return std::nullopt;
    Geometry rest{1, Box(1)};
    rest.bounds[0].last = guard->bytes - stamps[index].offset - 1;
    return digestOfWhole(rest, address);
  }
  const SpreadArray* entry = array.bytes() != 0 ? findSpread(address) : nullptr;
  const auto section =
      entry ? Section::find(array, entry->owners().geometry, address - entry->address) : std::nullopt;
  if (!section)
    return digestOfWhole(array.geometry(), address);
  return digestOf(entry->owners().geometry,
                  section->inArray(section->bounds).within(entry->owners().parts[rank()]), entry->address);
}

} // namespace narabi::cluster
