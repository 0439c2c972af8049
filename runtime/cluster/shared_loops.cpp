// The entry points for loop nests, which find a plan and replay it.

#include "plan_cache.h"
#include "world.h"

namespace narabi::cluster {
namespace {

/// A list of pairs of an address and a size.
class Scalars {
public:
  Scalars(const int64_t* count, const int64_t* words) : places(take<Place>(words, *count)) {}

  size_t bytes() const {
    size_t sum = 0;
    for (const Place& place : places)
      sum += place.bytes;
    return sum;
  }
  void pack(char* buffer) const {
    for (const Place& place : places)
      buffer = std::copy_n(pointerTo(place.address), place.bytes, buffer);
  }
  void unpack(const char* buffer) const {
    for (const Place& place : places) {
      std::copy_n(buffer, place.bytes, pointerTo(place.address));
      buffer += place.bytes;
    }
  }

private:
  struct Place {
    int64_t address, bytes;
  };
  std::span<const Place> places;
};

/// Moves bytes between this rank and one peer.
void transfer(Messages Schedule::* direction, int peer, std::vector<char>& bytes) {
  if (bytes.empty())
    return;
  Schedule schedule;
  (schedule.*direction).add(peer, {0, 0, std::ssize(bytes)});
  char* const address = bytes.data();
  execute(schedule, &address);
}

/// The latest nest that did not run everywhere.
class SharedNest {
public:
  int64_t begin(const int64_t* request, bool everywhere) {
    BoundPlan& found = (everywhere ? everywherePlans : sharedPlans).find(request);
    found.applyOutcomes();
    execute(found.plan().fetch, found.addresses());
    if (everywhere)
      return 1;
    bound = &found;
    plan = &found.plan();
    strip = 0;
    for (const auto& [patch, addition] : plan->zeroings)
      fillWithZero(patch, found.addresses(), addition);
    return std::ssize(plan->strips);
  }

  const Box& nextStrip() {
    handOver();
    return plan->strips[strip++];
  }

  void end() {
    handOver();
    for (std::vector<char>& bytes : heldScalars)
      transfer(&Schedule::sends, plan->next, bytes);
    heldScalars.clear();
    for (const Schedule& delivery : plan->deliveries)
      execute(delivery, bound->addresses());
  }

  int64_t share(const Scalars& scalars) {
    shareBytes = scalars.bytes();
    shares.resize(shareBytes * size());
    scalars.pack(shares.data());
    gatherOnAll(shares.data(), shareBytes);
    return std::ssize(plan->active);
  }

  void takeShare(const Scalars& scalars, int64_t share) const {
    scalars.unpack(shares.data() + (plan->active[share] - rank() + size()) % size() * shareBytes);
  }

  void receive(const Scalars& scalars) const {
    if (plan->previous < 0)
      return;
    std::vector<char> bytes(scalars.bytes());
    transfer(&Schedule::receives, plan->previous, bytes);
    scalars.unpack(bytes.data());
  }

  void pass(const Scalars& scalars) {
    if (plan->next < 0)
      return;
    std::vector<char> bytes(scalars.bytes());
    scalars.pack(bytes.data());
    // In a pipeline, the next rank expects the elements first.
    if (plan->handovers.empty())
      transfer(&Schedule::sends, plan->next, bytes);
    else
      heldScalars.push_back(std::move(bytes));
  }

private:
  void handOver() const {
    if (!plan->handovers.empty())
      execute(plan->handovers[strip], bound->addresses());
  }

  /// Apart, so that a nest that runs everywhere does not displace the latest plan.
  PlanCache sharedPlans, everywherePlans;
  const Plan lonePlan{.active = {0}}; ///< A single rank makes no other.
  const BoundPlan* bound = nullptr;
  const Plan* plan = &lonePlan;
  size_t strip = 0;
  std::vector<std::vector<char>> heldScalars;
  std::vector<char> shares;
  size_t shareBytes = 0;
};

SharedNest& shared() {
  static auto* const nest = new SharedNest;
  return *nest;
}

// A single rank keeps all arrays whole, and needs only the loop's bounds.
std::array<NarabiPartition, NarabiMaxAxes> lonePartitions;
int64_t lonePartitionCount;

} // namespace
} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_begin_nest(const int64_t* request, int64_t* strips) {
  const int64_t* words = request;
  const NarabiNest& header = take<NarabiNest>(words).front();
  if (size() > 1) {
    *strips = shared().begin(request, header.everywhere != 0);
    return;
  }
  *strips = 1;
  if (!header.everywhere) {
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

void narabi_share(const int64_t* count, const int64_t* scalars, int64_t* shares) {
  *shares = shared().share({count, scalars});
}

void narabi_take_share(const int64_t* count, const int64_t* scalars, const int64_t* share) {
  shared().takeShare({count, scalars}, *share);
}

void narabi_receive_scalars(const int64_t* count, const int64_t* scalars) {
  shared().receive({count, scalars});
}

void narabi_pass_scalars(const int64_t* count, const int64_t* scalars) {
  shared().pass({count, scalars});
}
