// Keeps plans, so that a nest that comes again only replays one.
#pragma once

#include "plan.h"

#include <unordered_map>

namespace narabi::cluster {

class PlanCache {
public:
  /// `key` is a request in which each address is replaced by the identity of that array's state.
  template <class MakePlan>
  const std::shared_ptr<const Plan>& find(int64_t site, std::span<const int64_t> key, MakePlan makePlan) {
    std::vector<Kept>& plans = bySite[site];
    auto found = std::ranges::find_if(plans, [&](const Kept& kept) {
      return std::equal(key.begin(), key.end(), kept.key.begin(), kept.key.end());
    });
    if (found == plans.end()) {
      found = plans.size() < MostForSite ? plans.emplace(plans.end())
                                         : std::ranges::min_element(plans, {}, &Kept::lastUse);
      found->key.assign(key.begin(), key.end());
      found->plan = std::make_shared<const Plan>(makePlan());
    }
    found->lastUse = ++uses;
    return found->plan;
  }

private:
  /// Enough for each level of a multigrid cycle, in a few states.
  static constexpr size_t MostForSite = 32;

  struct Kept {
    std::vector<int64_t> key;
    std::shared_ptr<const Plan> plan;
    int64_t lastUse;
  };

  std::unordered_map<int64_t, std::vector<Kept>> bySite;
  int64_t uses = 0;
};

} // namespace narabi::cluster
