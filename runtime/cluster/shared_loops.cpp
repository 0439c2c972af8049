// The entry points for loop nests, which find a plan and replay it.

#include "shared_loops.h"

#include "plan_cache.h"
#include "world.h"

namespace narabi::cluster {
namespace {

class SharedNest {
public:
  int64_t begin(const int64_t* request, bool everywhere) {
    BoundPlan& found = (everywhere ? everywherePlans : sharedPlans).find(request);
    found.applyOutcomes();
    if (found.plan().overlaps)
      launch(found.plan().fetch, found.addresses());
    else
      execute(found.plan().fetch, found.addresses());
    if (everywhere)
      return 1;
    bound = &found;
    plan = &found.plan();
    strip = handedOver = 0;
    for (const auto& [patch, addition] : plan->zeroings)
      fillWithZero(patch, found.addresses(), addition);
    return std::ssize(plan->strips);
  }

  const Box& nextStrip() {
    handOver();
    return plan->strips[strip++];
  }

  void handOver() {
    if (handedOver++ > strip)
      return;
    if (plan->overlaps && strip == 1)
      complete(plan->fetch);
    if (!plan->handovers.empty())
      execute(plan->handovers[strip], bound->addresses());
  }

  void end() {
    handOver();
    for (const Schedule& delivery : plan->deliveries)
      execute(delivery, bound->addresses());
  }

  const Plan& latest() const { return *plan; }

private:
  /// Apart, so that a nest that runs everywhere does not displace the latest plan.
  PlanCache sharedPlans, everywherePlans;
  const Plan lonePlan{.active = {0}, .place = 0}; ///< A single rank makes no other.
  const BoundPlan* bound = nullptr;
  const Plan* plan = &lonePlan;
  size_t strip = 0, handedOver = 0;
};

SharedNest& shared() {
  static auto* const nest = new SharedNest;
  return *nest;
}

// A single rank keeps all arrays whole, and needs only the loop's bounds.
std::array<NarabiPartition, NarabiMaxAxes> lonePartitions;
int64_t lonePartitionCount;

} // namespace

const Plan& latestPlan() {
  return shared().latest();
}

void finishStrips() {
  shared().handOver();
}

} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_begin_nest(const int64_t* request, int64_t* strips) {
  const int64_t* words = request;
  const NarabiNest& header = take<NarabiNest>(words).front();
  if (size() > 1) {
    *strips = shared().begin(request, header.running == NarabiEverywhere);
    return;
  }
  *strips = 1;
  if (header.running != NarabiEverywhere) {
    lonePartitionCount = header.partitions;
    std::ranges::copy(take<NarabiPartition>(words, header.partitions), lonePartitions.begin());
  }
}

void narabi_next_strip(int64_t* ranges) {
  const auto give = [&](int64_t least, int64_t greatest) {
    *ranges++ = least;
    *ranges++ = greatest;
  };
  if (size() > 1) {
    for (const Span& range : shared().nextStrip())
      give(range.first, range.last);
  } else {
    for (const NarabiPartition& partition : std::span(lonePartitions).first(lonePartitionCount))
      give(partition.least, partition.greatest);
  }
}

void narabi_end_nest() {
  if (size() > 1)
    shared().end();
}
