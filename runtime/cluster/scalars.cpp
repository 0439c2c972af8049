// The entry points that bring the scalars of a nest together.

#include "shared_loops.h"
#include "world.h"

#include <cstring>

namespace narabi::cluster {
namespace {

/// A list of pairs of an address and a size.
class Scalars {
public:
  Scalars(const int64_t* count, const int64_t* words) : places(take<Place>(words, *count)) {}

  void appendTo(std::vector<char>& bytes) const {
    for (const Place& place : places)
      bytes.insert(bytes.end(), pointerTo(place.address), pointerTo(place.address + place.bytes));
  }

  void takeFrom(const char* bytes) const {
    for (const Place& place : places) {
      std::memcpy(pointerTo(place.address), bytes, place.bytes);
      bytes += place.bytes;
    }
  }

private:
  struct Place {
    int64_t address, bytes;
  };
  std::span<const Place> places;
};

/// Offers wait here, so that those of neighbouring nests go in one collective.
class Exchange {
public:
  void offer(const Scalars& scalars) {
    if (collected == offered) {
      offered = collected = 0;
      blocks.clear();
    }
    if (offered == offers.size())
      offers.emplace_back();
    offers[offered].start = blocks.size();
    offers[offered++].ranks = latestPlan().active;
    scalars.appendTo(blocks);
  }

  int64_t collect() {
    if (collected == 0) {
      blockBytes = blocks.size();
      blocks.resize(blockBytes * size());
      gatherOnAll(blocks.data(), blockBytes);
    }
    return std::ssize(offers[collected++].ranks);
  }

  const char* shareAt(int64_t share) const {
    const Offer& offer = offers[collected - 1];
    const int block = offer.ranks[share] - rank();
    return blocks.data() + (block < 0 ? block + size() : block) * blockBytes + offer.start;
  }

private:
  struct Offer {
    size_t start;
    std::vector<int> ranks;
  };
  std::vector<Offer> offers; ///< Kept for reuse.
  size_t offered = 0, collected = 0;
  std::vector<char> blocks;
  size_t blockBytes = 0;
};

Exchange& exchange() {
  static auto* const instance = new Exchange;
  return *instance;
}

/// Carries scalars and a flag between this rank and one peer. Returns the flag that was sent.
bool transfer(Messages Schedule::* direction, int peer, const Scalars& scalars, bool flag = false) {
  static auto& bytes = *new std::vector<char>;
  bytes.clear();
  scalars.appendTo(bytes);
  bytes.push_back(static_cast<char>(flag));
  Schedule schedule;
  (schedule.*direction).add(peer, {0, 0, std::ssize(bytes)});
  char* const address = bytes.data();
  execute(schedule, &address);
  scalars.takeFrom(address);
  return bytes.back() != 0;
}

bool upstreamWaits = false;

} // namespace
} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_find_place(int64_t* ranks, int64_t* place) {
  *ranks = std::ssize(latestPlan().active);
  *place = latestPlan().place;
}

void narabi_offer_share(const int64_t* count, const int64_t* scalars) {
  exchange().offer({count, scalars});
}

void narabi_collect_shares(int64_t* shares) {
  *shares = exchange().collect();
}

void narabi_take_share(const int64_t* count, const int64_t* scalars, const int64_t* share) {
  Scalars(count, scalars).takeFrom(exchange().shareAt(*share));
}

void narabi_receive_so_far(const int64_t* count, const int64_t* scalars) {
  const int upstream = latestPlan().upstream;
  upstreamWaits = upstream >= 0 && transfer(&Schedule::receives, upstream, {count, scalars});
}

void narabi_pass_so_far(const int64_t* count, const int64_t* scalars, const int64_t* suffices) {
  const Plan& plan = latestPlan();
  if (plan.downstream >= 0 && transfer(&Schedule::sends, plan.downstream, {count, scalars}, *suffices == 0))
    transfer(&Schedule::receives, plan.downstream, {count, scalars});
  if (upstreamWaits)
    transfer(&Schedule::sends, plan.upstream, {count, scalars});
}

void narabi_receive_scalars(const int64_t* count, const int64_t* scalars) {
  if (const Plan& plan = latestPlan(); plan.place > 0)
    transfer(&Schedule::receives, plan.active[plan.place - 1], {count, scalars});
}

void narabi_pass_scalars(const int64_t* count, const int64_t* scalars) {
  // In a pipeline, the next rank expects the elements first.
  finishStrips();
  if (const Plan& plan = latestPlan(); plan.place + 1 < std::ssize(plan.active))
    transfer(&Schedule::sends, plan.active[plan.place + 1], {count, scalars});
}
