// The entry points for loop nests, which find a plan and replay it.

#include "plan_cache.h"
#include "registry.h"
#include "world.h"

#include <utility>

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

/// The arrays of a request, and the plan for their present states.
class Binding {
public:
  std::vector<char*> addresses;

  /// Also gives the arrays the states that they have after the nest.
  const std::shared_ptr<const Plan>& bind(const int64_t* request) {
    const int64_t site = read(request).site;
    for (bool madeWhole = true; std::exchange(madeWhole, false);)
      for (size_t index = 0; index < arrays.size(); ++index)
        entries[index] = claim(arrays[index], madeWhole);
    for (size_t index = 0; index < arrays.size(); ++index)
      key[&arrays[index].header->address - request] = entries[index] ? entries[index]->state.identity() : 0;

    const auto& plan = plans.find(site, key, [&] {
      std::vector<Spread> states;
      states.reserve(entries.size());
      for (const SpreadArray* entry : entries)
        states.push_back(entry ? entry->state : Spread{});
      return planNest(Nest(request), states);
    });
    for (const Plan::Outcome& outcome : plan->outcomes)
      apply(outcome);
    return plan;
  }

private:
  const NarabiNest& read(const int64_t* const request) {
    const int64_t* words = request;
    const NarabiNest& header = take<NarabiNest>(words).front();
    take<NarabiPartition>(words, header.partitions);
    arrays.clear();
    addresses.clear();
    for (int64_t index = 0; index < header.arrays; ++index)
      addresses.push_back(pointerTo(arrays.emplace_back(words).header->address));
    for (int64_t index = 0; index < header.accesses; ++index) {
      const int64_t array = take<NarabiAccess>(words).front().array;
      take<NarabiSubscript>(words, arrays[array].header->rank);
    }
    key.assign(request, words);
    entries.resize(arrays.size());
    return header;
  }

  void apply(const Plan::Outcome& outcome) {
    SpreadArray* entry = entries[outcome.array];
    if (!entry) {
      if (outcome.state.owners)
        addSpread(arrays[outcome.array], outcome.state);
    } else if (!outcome.written) {
      entry->state = outcome.state;
    } else if (outcome.state.owners) {
      entry->changeTo(outcome.state);
    } else {
      // Two dummy arguments may name one array.
      std::ranges::replace(entries, entry, nullptr);
      forget(*entry);
    }
  }

  PlanCache plans;
  std::vector<ArrayWords> arrays;
  std::vector<SpreadArray*> entries;
  std::vector<int64_t> key;
};

/// The latest nest that did not run everywhere.
class SharedNest {
public:
  int64_t begin(const int64_t* request, bool everywhere) {
    Binding& binding = everywhere ? everywhereBinding : sharedBinding;
    const std::shared_ptr<const Plan>& found = binding.bind(request);
    execute(found->fetch, binding.addresses.data());
    if (everywhere)
      return 1;
    plan = found;
    strip = 0;
    for (const auto& [patch, addition] : plan->zeroings)
      fillWithZero(patch, binding.addresses.data(), addition);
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
      execute(delivery, sharedBinding.addresses.data());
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
      execute(plan->handovers[strip], sharedBinding.addresses.data());
  }

  Binding sharedBinding, everywhereBinding;
  /// A single rank makes no plans, and keeps this one.
  std::shared_ptr<const Plan> plan = std::make_shared<const Plan>(Plan{.active = {0}});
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
