#include "plan_cache.h"

#include "digest.h"
#include "remarks.h"
#include "savings.h"

#include <utility>

namespace narabi::cluster {

ArrayWords BoundPlan::wordsOf(const Array& array) const {
  const int64_t* words = &request[array.word];
  return ArrayWords(words);
}

bool BoundPlan::fits(const int64_t* other) const {
  if (registryVersion != currentRegistryVersion())
    return false;
  for (const Array& array : arrays)
    if (array.entry && array.entry->state.identity() != array.state)
      return false;
  // The other request may be shorter, so nothing past the first difference may be read.
#pragma GCC unroll 8
  for (size_t word = 0; word < request.size(); ++word)
    if (request[word] != other[word])
      return false;
  return true;
}

void BoundPlan::bind(const int64_t* const other) {
  const int64_t* words = other;
  const NarabiNest& header = take<NarabiNest>(words).front();
  take<NarabiPartition>(words, header.partitions);
  const size_t firstArray = words - other;
  bool hasSameArrays = std::ssize(arrays) == header.arrays && registryVersion == currentRegistryVersion();
  arrays.resize(header.arrays);
  for (Array& array : arrays) {
    hasSameArrays &= std::exchange(array.word, words - other) == static_cast<size_t>(words - other);
    const ArrayWords passed(words);
  }
  hasSameArrays = hasSameArrays && words - other <= std::ssize(request) &&
                  std::equal(other + firstArray, words, request.data() + firstArray);
  for (int64_t access = 0; access < header.accesses; ++access) {
    const int64_t* array = other + arrays[take<NarabiAccess>(words).front().array].word;
    take<NarabiSubscript>(words, take<NarabiArray>(array).front().rank);
  }
  request.assign(other, words);

  // To claim one array may end the entry of another.
  while (!std::exchange(hasSameArrays, true) || registryVersion != currentRegistryVersion()) {
    registryVersion = currentRegistryVersion();
    for (Array& array : arrays) {
      array.entry = claim(wordsOf(array));
      const auto assigned = assignedMapping(request[array.word]);
      array.assigned = assigned ? assigned->identity : 0;
    }
  }
  firstElements.clear();
  for (Array& array : arrays) {
    array.state = array.entry ? array.entry->state.identity() : 0;
    firstElements.push_back(pointerTo(array.entry ? array.entry->address : request[array.word]));
  }
}

Known BoundPlan::placeOf(size_t index) const {
  const SpreadArray* entry = arrays[index].entry;
  Known place{.offset = entry ? (request[arrays[index].word] - entry->address) /
                                    entry->owners().geometry.elementBytes
                              : 0};
  for (size_t earlier = 0; entry && earlier < index; ++earlier)
    if (arrays[earlier].entry == entry)
      place.sameAs = static_cast<int64_t>(earlier);
  return place;
}

std::vector<Known> BoundPlan::known() const {
  std::vector<Known> all;
  for (const Array& array : arrays)
    all.emplace_back(placeOf(all.size())).state = array.entry ? array.entry->state : Spread{};
  return all;
}

void BoundPlan::applyOutcomes() {
  for (const auto& [index, written, state, changes] : plan().outcomes) {
    const Array& array = arrays[index];
    // Two dummy arguments may name one array, so an earlier outcome may have ended the entry.
    SpreadArray* entry = array.entry;
    if (entry && registryVersion != currentRegistryVersion())
      entry = findSpread(request[array.word]);
    if (entry && !written)
      entry->state = state;
    else if (entry && state.owners)
      entry->changeTo(state, changes);
    else if (entry)
      forget(*entry);
    else if (state.owners)
      addSpread(wordsOf(array), state, changes);
  }
}

BoundPlan& PlanCache::find(const int64_t* request, const std::shared_ptr<const Variant>& variant) {
  const int64_t* header = request;
  Site& site = sites[take<NarabiNest>(header).front().site];
  static const bool reuses = uses(Saving::Reuse);
  if (!reuses)
    site = {};
  for (BoundPlan& bound : site.recent)
    if (bound.variant == variant && bound.fits(request))
      return bound;

  BoundPlan& bound = site.recent[site.bindings++ % site.recent.size()];
  bound.bind(request);
  bound.variant = variant;
  bound.sharedPlan = planFor(bound, site);
  return bound;
}

std::shared_ptr<const Plan> PlanCache::planFor(BoundPlan& bound, Site& site) {
  key = bound.request;
  for (size_t index = 0; index < bound.arrays.size(); ++index) {
    const Known place = bound.placeOf(index);
    key[bound.arrays[index].word] = place.offset;
    key.push_back(place.sameAs);
  }
  bound.requestDigest = digestOf(key);
  key.assign(1, bound.variant ? bound.variant->identity : 0);
  for (const BoundPlan::Array& array : bound.arrays)
    key.insert(key.end(), {array.state, array.assigned});
  const uint64_t digest = digestOf(key, bound.requestDigest);
  if (const auto kept = site.plans.find(digest); kept != site.plans.end())
    return kept->second;

  // Enough for each plane of a wavefront, and at least for each level of a multigrid cycle in a few states.
  constexpr size_t MostBytes = 2 << 20, LeastPlans = 32;
  if (site.bytes > MostBytes && site.plans.size() >= LeastPlans) {
    site.plans.clear();
    site.bytes = 0;
  }
  const auto plan = std::make_shared<const Plan>(planNest(bound.decoded()));
  site.bytes += plan->bytes();
  return site.plans[digest] = plan;
}

} // namespace narabi::cluster
