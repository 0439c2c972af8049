// What the inspector has found of one nest, and the transfers that follow from it.
#pragma once

#include "places.h"
#include "plan_cache.h"

namespace narabi::cluster {

/// Of one access with a stage. Both ends of a pair hold the same places.
struct Route {
  std::map<int, Places> remote; ///< What this rank touches, by owner.
  std::map<int, Places>
      served; ///< What it owns, by the rank that touches it. Until stores are settled, that may be itself.
};

/// It holds no addresses, so it may come from another run.
struct Pattern {
  uint64_t key = 0;              ///< Of the request, the mappings and the steering scalars.
  std::vector<uint64_t> digests; ///< Of this rank's share of each steering array.
  std::shared_ptr<const Variant> variant;
  std::vector<Route> routes; ///< As Plan::noted.
};

/// The schedules of a pattern, each made when it is first needed.
class Executor {
public:
  /// Fetches for the accesses up to `lastStage`, unless no shared write has come since they were last served.
  void gather(const Pattern& pattern, const BoundPlan& bound, int64_t lastStage = Unbounded);
  /// Starts partial results from their identity.
  void prepare(const Pattern& pattern, const BoundPlan& bound);
  /// Sends what has been written to its owners.
  void deliver(const BoundPlan& bound) const;

private:
  Words gathered; ///< By route: the array's `contents` at the last gather.
  std::vector<char> stale;
  std::map<std::vector<char>, Schedule> gathers; ///< By the routes that they serve.
  bool isPrepared = false;
  std::vector<Plan::Zeroing> zeroings;
  std::map<Merge, Schedule> deliveries;
};

} // namespace narabi::cluster
