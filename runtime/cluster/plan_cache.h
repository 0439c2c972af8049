// Keeps plans, so that a nest that comes again only replays one.
#pragma once

#include "plan.h"
#include "registry.h"

#include <unordered_map>

namespace narabi::cluster {

/// A plan, with the arrays that it was last used on.
class BoundPlan {
public:
  const Plan& plan() const { return *sharedPlan; }
  char* const* addresses() const { return firstElements.data(); }

  /// Gives the arrays the states that they have after the nest.
  void applyOutcomes();

  /// The entry of one of the request's arrays, or null.
  const SpreadArray* entryOf(int array) const { return arrays[array].entry; }

  const std::vector<int64_t>& words() const { return request; }
  /// Of the request, apart from addresses.
  uint64_t digest() const { return requestDigest; }

  Nest decoded() const { return {request.data(), known(), variant.get()}; }

private:
  friend class PlanCache;

  struct Array {
    size_t word; ///< Where it starts in the request.
    SpreadArray* entry;
    int64_t state, assigned; ///< The identities of its Spread, and of what narabi_remap has given it.
  };

  bool fits(const int64_t* other) const;
  /// Finds the request's arrays in the registry. That communicates if one is spread under another shape.
  void bind(const int64_t* other);
  /// Without its state.
  Known placeOf(size_t index) const;
  std::vector<Known> known() const;
  ArrayWords wordsOf(const Array& array) const;

  std::vector<int64_t> request;
  std::vector<Array> arrays;
  std::vector<char*> firstElements;
  int64_t registryVersion = -1;
  uint64_t requestDigest = 0;
  std::shared_ptr<const Variant> variant;
  std::shared_ptr<const Plan> sharedPlan;
};

/// A hit or a miss changes only the time taken, so ranks need not agree on it.
class PlanCache {
public:
  /// The result lasts until the next call.
  BoundPlan& find(const int64_t* request, const std::shared_ptr<const Variant>& variant = nullptr);

private:
  struct Site {
    std::array<BoundPlan, 4> recent; ///< These spare the search of the registry.
    size_t bindings = 0;
    /// By a digest of the request, with what is known of each array in place of its address.
    std::unordered_map<uint64_t, std::shared_ptr<const Plan>> plans;
    size_t bytes = 0;
  };

  std::shared_ptr<const Plan> planFor(BoundPlan& bound, Site& site);

  std::unordered_map<int64_t, Site> sites;
  std::vector<int64_t> key;
};

} // namespace narabi::cluster
