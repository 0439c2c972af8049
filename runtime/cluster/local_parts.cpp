// The entry points for procedures that each rank calls with its own part of an array.
#include "local_parts.h"

#include "layout.h"
#include "mappings.h"
#include "registry.h"
#include "world.h"

using namespace narabi::cluster;

namespace {

Sharing sharingOf(const ArrayWords& array) {
  const Section whole(array.geometry().bounds);
  if (array.bytes() == 0 || localDepth() > 0)
    return {whole, nullptr};
  const SpreadArray* entry = findSpread(array.header->address);
  if (!entry)
    return {whole, size() == 1 ? mappingOf(array, nullptr) : nullptr};
  return {
      Section::find(array, entry->owners().geometry, array.header->address - entry->address).value_or(whole),
      entry->state.owners};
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
  if (size() > 1)
    narabi_spread(array);
  const ArrayWords words(array);
  if (SpreadArray* entry = claim(words))
    moveToOwners(words, *entry);
  const Sharing sharing = sharingOf(words);
  if (localDepth() == 0)
    addLocalArgument(words, sharing);
  const Box part = sharing.partOn(rank());
  for (size_t d = 0; d < part.rank(); ++d) {
    const Span own = part[d].empty() ? Span{} : part[d];
    const int64_t lower = words.dimensions[d].lower;
    for (const int64_t word : {own.count(), lower + own.first, lower + own.last, own.several ? 0 : own.step})
      *ranges++ = word;
  }
}

void narabi_copy_own_part(const int64_t* array, const int64_t* copy, const int64_t* isBack) {
  const ArrayWords words(array);
  if (localDepth() == 0 && *isBack == 0)
    setCopyOfLocalArgument(words, *copy);
  const Box part = sharingOf(words).partOn(rank());
  if (part.empty())
    return;
  const Patch patch = words.geometry().patchOf(0, part);
  char* const address = pointerTo(words.header->address);
  *isBack ? unpack(patch, &address, 0, patch.bytes, pointerTo(*copy))
          : pack(patch, &address, 0, patch.bytes, pointerTo(*copy));
}

void narabi_begin_local() {
  if (localDepth() == 0)
    beforeLocalCode();
  beginLocal();
}

void narabi_end_local() {
  endLocal();
  if (localDepth() > 0)
    return;
  forgetLocalArguments();
  afterLocalCode();
}
