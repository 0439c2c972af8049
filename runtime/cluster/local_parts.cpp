// The entry points for procedures that each rank calls with its own part of an array.
#include "mappings.h"
#include "registry.h"
#include "section.h"
#include "world.h"

using namespace narabi::cluster;

namespace {

/// In the subscripts of `array`, counted from 0.
Box ownPartOf(const ArrayWords& array) {
  const SpreadArray* entry = array.bytes() != 0 ? findSpread(array.header->address) : nullptr;
  if (!entry)
    return array.geometry().bounds;
  return Section::find(array, entry->owners().geometry, array.header->address - entry->address)
      ->inSection(entry->owners().parts[rank()]);
}

void moveToOwners(const ArrayWords& array, SpreadArray& entry) {
  const auto mapping = mappingOf(array, entry.state.owners);
  Schedule schedule;
  planFetch(schedule, 0, entry.state, rank(),
            [&](int owner, Boxes& needs) { needs.push_back(mapping->parts[owner]); });
  char* const address = pointerTo(entry.address);
  execute(schedule, &address);
  entry.changeTo({mapping}, mapping->geometry.bounds);
}

} // namespace

void narabi_take_own_part(const int64_t* array, int64_t* ranges) {
  narabi_spread(array);
  const ArrayWords words(array);
  if (SpreadArray* entry = claim(words))
    moveToOwners(words, *entry);
  const Box part = ownPartOf(words);
  for (size_t d = 0; d < part.rank(); ++d) {
    const Span own = part[d].empty() ? Span{} : part[d];
    const int64_t lower = words.dimensions[d].lower;
    for (const int64_t word : {own.count(), lower + own.first, lower + own.last, own.several ? 0 : own.step})
      *ranges++ = word;
  }
}

void narabi_copy_own_part(const int64_t* array, const int64_t* copy, const int64_t* isBack) {
  const ArrayWords words(array);
  const Box part = ownPartOf(words);
  if (part.empty())
    return;
  const Patch patch = words.geometry().patchOf(0, part);
  char* const address = pointerTo(words.header->address);
  *isBack ? unpack(patch, &address, 0, patch.bytes, pointerTo(*copy))
          : pack(patch, &address, 0, patch.bytes, pointerTo(*copy));
}
