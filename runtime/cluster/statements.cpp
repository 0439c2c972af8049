// The entry points for statements that every rank runs.

#include "mappings.h"
#include "registry.h"
#include "remarks.h"
#include "world.h"

using namespace narabi::cluster;

void narabi_fetch_element(const int64_t* array, const int64_t* place, const int64_t* bytes) {
  SpreadArray* entry = findSpread(*array);
  if (!entry || *bytes <= 0 || *place < entry->address || *place >= entry->address + entry->bytes)
    return;
  const Ownership& owners = entry->owners();
  const int64_t elementBytes = owners.geometry.elementBytes;
  const int64_t offset = *place - entry->address;
  const int64_t end = std::min(offset + *bytes, entry->bytes);
  // Past this many, the program is probably walking through the array.
  const int64_t mostFetches = std::max<int64_t>(64, entry->bytes / elementBytes / 256);

  for (int64_t element = offset / elementBytes; element * elementBytes < end; ++element) {
    if (entry->elements.holds(element))
      continue;
    if (entry->elements.count() == mostFetches) {
      makeWhole(*entry);
      return;
    }
    broadcast(pointerTo(entry->address + element * elementBytes), elementBytes,
              owners.ownerOf(owners.geometry.elementAt(element)));
    entry->elements.add(element);
  }
}

void narabi_make_whole(const int64_t* array) {
  if (SpreadArray* entry = findSpread(*array))
    makeWhole(*entry);
}

void narabi_spread(const int64_t* array) {
  const int64_t* cursor = array;
  const ArrayWords words(cursor);
  // A lone rank spreads nothing, but inquiries ask for the mapping.
  if (jobSize() == 1 && !assignedMapping(words.header->address))
    narabi_remap(array);
  if (size() > 1 && !words.axes.empty() && words.bytes() != 0 && !claim(words) && words.isContiguous())
    addSpread(words, {mappingOf(words, nullptr)}, Box(words.rank()));
}

int64_t narabi_address(const void* place) {
  return reinterpret_cast<int64_t>(place);
}

int64_t narabi_start(const void* array) {
  return narabi_address(array);
}

int64_t narabi_strided_start(const NarabiVector* array) {
  return narabi_address(array->first);
}

int64_t narabi_stride(const NarabiVector* array, int64_t dimension) {
  const int64_t* const words = &array->lower + 3 * dimension;
  return words[1] > 1 ? words[2] : 0;
}

void narabi_enter() {
  enterFrame();
}

void narabi_leave() {
  leaveFrame();
}
