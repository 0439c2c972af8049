#include "plan_cache.h"

#include "digest.h"
#include "remarks.h"
#include "savings.h"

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
  arrays.resize(header.arrays);
  firstElements.clear();
  for (Array& array : arrays) {
    array.word = words - other;
    firstElements.push_back(pointerTo(ArrayWords(words).header->address));
  }
  for (int64_t access = 0; access < header.accesses; ++access) {
    const int64_t* array = other + arrays[take<NarabiAccess>(words).front().array].word;
    take<NarabiSubscript>(words, take<NarabiArray>(array).front().rank);
  }
  request.assign(other, words);

  // To claim one array may end the entry of another.
  do {
    registryVersion = currentRegistryVersion();
    for (Array& array : arrays)
      array.entry = claim(wordsOf(array));
  } while (registryVersion != currentRegistryVersion());
  for (size_t index = 0; index < arrays.size(); ++index) {
    Array& array = arrays[index];
    array.state = array.entry ? array.entry->state.identity() : 0;
    if (array.entry)
      firstElements[index] = pointerTo(array.entry->address);
  }
}

std::vector<Known> BoundPlan::known() const {
  std::vector<Known> all(arrays.size());
  for (int64_t index = 0; index < std::ssize(arrays); ++index) {
    const SpreadArray* entry = arrays[index].entry;
    if (!entry)
      continue;
    all[index] = {entry->state,
                  (request[arrays[index].word] - entry->address) / entry->owners().geometry.elementBytes};
    for (int64_t earlier = 0; earlier < index; ++earlier)
      if (arrays[earlier].entry == entry)
        all[index].sameAs = earlier;
  }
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
  bound.sharedPlan = planFor(bound, site.plans);
  return bound;
}

std::shared_ptr<const Plan> PlanCache::planFor(BoundPlan& bound, std::vector<Kept>& plans) {
  key = bound.request;
  for (const BoundPlan::Array& array : bound.arrays)
    key[array.word] = 0;
  const std::vector<Known> known = bound.known();
  for (const Known& array : known)
    key.insert(key.end(), {array.offset, array.sameAs});
  bound.requestDigest = digestOf(key);
  for (const BoundPlan::Array& array : bound.arrays) {
    const auto assigned = assignedMapping(bound.request[array.word]);
    key.insert(key.end(), {array.state, assigned ? assigned->identity : 0});
  }
  key.push_back(bound.variant ? bound.variant->identity : 0);

  auto kept = std::ranges::find(plans, key, &Kept::key);
  if (kept == plans.end()) {
    // Enough for each level of a multigrid cycle, in a few states.
    constexpr size_t MostForSite = 32;
    kept = plans.size() < MostForSite ? plans.emplace(plans.end())
                                      : std::ranges::min_element(plans, {}, &Kept::lastUse);
    kept->key = key;
    kept->plan =
        std::make_shared<const Plan>(planNest(Nest(bound.request.data(), known, bound.variant.get())));
  }
  kept->lastUse = ++lookups;
  return kept->plan;
}

} // namespace narabi::cluster
