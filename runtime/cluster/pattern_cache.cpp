#include "pattern_cache.h"

#include "passes.h"
#include "savings.h"
#include "stored_plan.h"
#include "world.h"

namespace narabi::cluster {
namespace {

// Enough for each level of a multigrid cycle, or each colour of a sweep.
constexpr size_t MostForSite = 32, MostWithOneKey = 8;

} // namespace

PatternCache::PatternCache(int64_t site) {
  for (Pattern& stored : storedPatterns(site))
    if (patterns.size() < MostForSite)
      patterns.emplace_back(std::move(stored)).isStored = true;
}

std::optional<PatternCache::Place> PatternCache::findByStamps(const std::vector<Place>& candidates,
                                                              const Steering& steering) const {
  const bool allGuarded = std::ranges::count(steering.stamps, 0, &Steering::Stamp::guard) == 0;
  const Pass pass = currentPass();
  const auto isOfLoop = [&](Place pattern) { return pattern->loop == pass.loop; };
  // With two in the first pass, it is not known which this is.
  const bool repeats =
      !pass.isFirst && forgetfulLoop != pass.loop && std::ranges::count_if(candidates, isOfLoop) == 1;
  for (const Place pattern : candidates)
    if (pattern->uses > 0 && pattern->stamps == steering.stamps &&
        (allGuarded || (repeats && isOfLoop(pattern)) ||
         (steering.isAsserted() && pattern == patterns.begin())))
      return pattern;
  return std::nullopt;
}

PatternCache::Place PatternCache::findByContents(const std::vector<Place>& candidates, uint64_t key,
                                                 const Steering& steering) {
  KeptPattern now{{key}};
  for (size_t array = 0; array < steering.stamps.size(); ++array) {
    const auto unchanged = std::ranges::find_if(candidates, [&](Place pattern) {
      return pattern->uses > 0 && steering.stamps[array].guard != 0 &&
             pattern->stamps[array] == steering.stamps[array];
    });
    const auto digest =
        unchanged != candidates.end() ? (*unchanged)->digests[array] : steering.digestOfShare(array);
    now.isCheckable = now.isCheckable && digest;
    now.digests.push_back(digest.value_or(0));
  }
  if (!candidates.empty() && now.isCheckable) {
    int64_t fits = 0;
    for (size_t index = 0; index < candidates.size(); ++index)
      fits |= int64_t{candidates[index]->isCheckable && candidates[index]->digests == now.digests} << index;
    for (const int64_t theirs : gatherWords({fits}))
      fits &= theirs;
    if (fits != 0)
      return candidates[std::countr_zero(static_cast<uint64_t>(fits))];
  }
  if (!patterns.empty() && std::ranges::all_of(patterns, [](const auto& one) { return one.uses == 0; }))
    reportMisfit();
  changesInRow += !candidates.empty() || patterns.size() == MostForSite ? 1 : 0;
  if (candidates.size() >= MostWithOneKey || patterns.size() == MostForSite) {
    patterns.erase(candidates.size() >= MostWithOneKey ? candidates.back() : std::prev(patterns.end()));
    forgetfulLoop = currentPass().loop;
  }
  return patterns.insert(patterns.begin(), std::move(now));
}

void PatternCache::passOver() {
  forgetfulLoop = currentPass().loop;
}

KeptPattern& PatternCache::find(uint64_t key, const Steering& steering) {
  if (!uses(Saving::Reuse))
    patterns.clear();
  std::vector<Place> candidates;
  for (auto pattern = patterns.begin(); pattern != patterns.end(); ++pattern)
    if (pattern->key == key)
      candidates.push_back(pattern);
  const std::optional<Place> stamped = findByStamps(candidates, steering);
  const Place found = stamped ? *stamped : findByContents(candidates, key, steering);
  patterns.splice(patterns.begin(), patterns, found);
  found->stamps = steering.stamps;
  if (const Pass pass = currentPass(); pass.isFirst)
    found->loop = pass.loop;
  if (found->uses > 0)
    changesInRow = 0;
  return *found;
}

} // namespace narabi::cluster
