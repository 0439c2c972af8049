#include "registry.h"

#include "address_filter.h"
#include "remarks.h"
#include "section.h"
#include "world.h"

#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace narabi::cluster {
namespace {

struct Registry {
  std::map<int64_t, SpreadArray> arrays;
  /// Held to add or end an entry, and by other threads to look. It is recursive because ending an entry frees
  /// memory, which in a static link comes back here.
  std::recursive_mutex lock;
  std::vector<bool> frames; ///< Whether each open frame has anything that ends with it.
};

/// It is never destroyed, since memory is freed until the very end.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

constinit AddressFilter starts;

/// Huge pages save misses in the TLB, but outside this rank's part they would bring in what other ranks own.
void advisePages(const SpreadArray& array) {
  constexpr int64_t HugePageBytes = 2 << 20;
  if (array.bytes < HugePageBytes)
    return;
  const auto advise = [](int64_t address, int64_t bytes, int64_t pageBytes, int advice) {
    const int64_t first = divideUp(address, pageBytes) * pageBytes;
    if (const int64_t pages = (address + bytes - first) / pageBytes; pages > 0)
      madvise(pointerTo(first), pages * pageBytes, advice);
  };
  advise(array.address, array.bytes, sysconf(_SC_PAGESIZE), MADV_NOHUGEPAGE);
  const Box& part = array.owners().parts[rank()];
  if (part.empty() || part.hasGaps())
    return;
  // Each run splits the system's record of the mapping, of which a process may have only so many.
  constexpr int64_t MostRuns = 32;
  const Patch own = array.owners().geometry.patchOf(0, part);
  const Patch::Level runs = own.levels.empty() ? Patch::Level{1, 0} : own.levels.front();
  for (int64_t run = 0; own.levels.size() <= 1 && runs.count <= MostRuns && run < runs.count; ++run)
    advise(array.address + own.offset + run * runs.strideBytes, own.runBytes, HugePageBytes, MADV_HUGEPAGE);
}

} // namespace

SpreadArray* findSpread(int64_t address, int64_t bytes) {
  if (localDepth() > 0)
    return nullptr;
  auto& arrays = registry().arrays;
  const auto after = arrays.lower_bound(address);
  if (after != arrays.begin() && (after == arrays.end() || after->first != address))
    if (SpreadArray& before = std::prev(after)->second; address < before.address + before.bytes)
      return &before;
  return after != arrays.end() && after->first < address + bytes ? &after->second : nullptr;
}

SpreadArray* claim(const ArrayWords& array) {
  // An empty array may share its address with a neighbour on some ranks only.
  if (array.bytes() == 0)
    return nullptr;
  const Span addresses = array.addresses();
  while (SpreadArray* found = findSpread(addresses.first, addresses.count())) {
    if (Section::find(array, found->owners().geometry, array.header->address - found->address))
      return found;
    makeWhole(*found);
  }
  return nullptr;
}

size_t frameFor(const ArrayWords& array) {
  auto& frames = registry().frames;
  if (array.header->lifetime == NarabiLasting || frames.empty())
    return 0;
  frames.back() = true;
  return frames.size();
}

void addSpread(const ArrayWords& array, const Spread& state, const Box& changes) {
  auto& [arrays, lock, frames] = registry();
  const int64_t address = array.header->address;
  const auto lifetime = static_cast<NarabiLifetime>(array.header->lifetime);
  const size_t frame = frameFor(array);

  const std::scoped_lock guard(lock);
  const auto [entry, isNew] = arrays.insert_or_assign(
      address,
      SpreadArray{address, array.bytes(), state, {}, lifetime, frame, newIdentity(), newIdentity(), changes});
  if (isNew)
    starts.add(address);
  ++registryChanges;
  advisePages(entry->second);
}

void makeWhole(SpreadArray& array) {
  Schedule schedule;
  planFetch(schedule, 0, array.state, rank(), [&](int, Boxes& needs) { needs.push_back(array.changed); });
  char* const address = pointerTo(array.address);
  execute(schedule, &address);
  forget(array);
}

void forget(SpreadArray& array) {
  const int64_t address = array.address;
  const std::scoped_lock guard(registry().lock);
  starts.remove(address);
  ++registryChanges;
  registry().arrays.extract(address);
}

bool forgetFreed(const void* address) {
  const auto start = reinterpret_cast<int64_t>(address);
  forgetRemarks(start);
  if (!starts.mayHold(start))
    return false;
  const std::scoped_lock guard(registry().lock);
  const auto entry = registry().arrays.find(start);
  if (entry == registry().arrays.end())
    return false;
  forget(entry->second);
  return true;
}

void enterFrame() {
  registry().frames.push_back(false);
}

void leaveFrame() {
  auto& frames = registry().frames;
  if (frames.back()) {
    std::vector<SpreadArray*> ending;
    for (auto& [address, array] : registry().arrays)
      if (array.frame == frames.size())
        ending.push_back(&array);
    std::ranges::sort(ending, {}, &SpreadArray::order);
    for (SpreadArray* array : ending)
      array->lifetime == NarabiBorrowed ? makeWhole(*array) : forget(*array);
    endRemarksOf(frames.size());
  }
  frames.pop_back();
}

} // namespace narabi::cluster
