#include "plan.h"

#include "pipeline.h"
#include "world.h"

#include <bit>

namespace narabi::cluster {
namespace {

Merge additionFor(NarabiMode mode, int64_t elementBytes) {
  if (mode != NarabiAddInteger)
    return mode == NarabiAddReal4 ? Merge::AddReal4 : Merge::AddReal8;
  constexpr std::array BySize{Merge::AddInteger1, Merge::AddInteger2, Merge::AddInteger4, Merge::AddInteger8,
                              Merge::AddInteger16};
  return BySize[std::countr_zero(static_cast<uint64_t>(elementBytes) | 16)];
}

/// Shares out the adding of an array that has no owners. A short vector goes to few ranks, to save messages.
Boxes addersOf(const Box& sums, int64_t elementBytes) {
  constexpr int64_t LeastBytes = 4096;
  const size_t longest = std::ranges::max_element(sums, std::less_equal{}, &Span::count) - sums.begin();
  const int64_t adders = std::clamp<int64_t>(sums.count() * elementBytes / LeastBytes, 1, size());
  Boxes parts(size(), sums);
  for (int adder = 0; adder < size(); ++adder)
    parts[adder][longest] = adder < adders ? sums[longest].part(adder, adders) : Span{};
  return parts;
}

class Planner {
public:
  Planner(const Nest& nest, Plan& plan) : nest(nest), plan(plan) {}

  void planArray(int index, const Spread& before) {
    const NestArray& array = nest.arrays[index];
    if (array.geometry.bytes() == 0 || array.accesses.empty())
      return;
    const bool written = array.isWritten();
    if (before.owners) {
      Spread fetched = fetch(index, before, written && array.mapping != before.owners);
      if (!written && fetched.identity() != before.identity())
        plan.outcomes.push_back({index, false, std::move(fetched)});
    }
    if (!written)
      return;
    if (before.owners || array.mapping)
      plan.outcomes.push_back({index, true, {array.mapping}});
    if (array.accesses.front().adds())
      deliverSums(index);
    else
      deliver(stores, index, array.mapping ? &array.mapping->parts : nullptr);
  }

  void finish() {
    std::ranges::partition(plan.outcomes, std::logical_not{}, &Plan::Outcome::written);
    const auto append = [&](Schedule& schedule) {
      if (!schedule.empty())
        plan.deliveries.push_back(std::move(schedule));
    };
    // Stores wait for the sums, to share a message with the totals that go to all ranks.
    for (auto& [addition, schedule] : sums)
      append(schedule);
    append(stores);
  }

private:
  /// Remapping is one more read: of what a rank is about to own, unless the nest overwrites that. It moves
  /// nothing if two spellings give the same owners.
  Spread fetch(int index, const Spread& before, bool remaps) {
    const NestArray& array = nest.arrays[index];
    return planFetch(plan.fetch, index, before, self, [&](int reader, Boxes& needs) {
      if (remaps) {
        needs.push_back(array.mapping ? array.mapping->parts[reader] : array.geometry.bounds);
        for (const Access& access : array.accesses)
          if (access.mode == NarabiOverwrite)
            subtract(needs, array.touched(access, nest.allIterations));
      }
      if (const auto& iterations = nest.iterations[reader])
        for (const Access& access : array.accesses)
          if (access.reads())
            needs.push_back(array.touched(access, *iterations));
    });
  }

  /// Sends what is written to the ranks whose `parts` it meets. Without parts, all ranks get all of it.
  void deliver(Schedule& schedule, int index, const Boxes* parts) {
    const NestArray& array = nest.arrays[index];
    const auto partOf = [&](int owner) -> const Box& {
      return parts ? (*parts)[owner] : array.geometry.bounds;
    };
    Transfers transfers(schedule, index, array.geometry);
    for (const Access& access : array.accesses) {
      if (!access.stores() && !access.adds())
        continue;
      for (const int writer : nest.active) {
        const Box box = array.touched(access, *nest.iterations[writer]);
        if (writer != self)
          transfers.receive(writer, box.within(partOf(self)));
        else
          forEachPeer([&](int owner) { transfers.send(owner, box.within(partOf(owner))); });
      }
    }
  }

  void deliverSums(int index) {
    const NestArray& array = nest.arrays[index];
    const Merge addition = additionFor(array.accesses.front().mode, array.geometry.elementBytes);
    const Boxes parts =
        array.mapping ? array.mapping->parts : addersOf(aroundSums(array), array.geometry.elementBytes);
    sums[addition].merge = addition;
    deliver(sums[addition], index, &parts);

    if (const auto& iterations = nest.iterations[self]) {
      Boxes partial;
      for (const Access& access : array.accesses)
        partial.push_back(array.touched(access, *iterations));
      std::erase_if(partial, [](const Box& box) { return box.empty(); });
      subtract(partial, parts[self]);
      for (const Box& box : partial)
        plan.zeroings.push_back({array.geometry.patchOf(index, box), addition});
    }

    if (!array.mapping) {
      Transfers totals(stores, index, array.geometry);
      forEachPeer([&](int peer) {
        totals.send(peer, parts[self]);
        totals.receive(peer, parts[peer]);
      });
    }
  }

  /// A box without gaps around all that is added to.
  Box aroundSums(const NestArray& array) const {
    Box around(array.geometry.bounds.rank());
    for (const Access& access : array.accesses) {
      const Box box = array.touched(access, nest.allIterations);
      if (box.empty())
        continue;
      for (size_t d = 0; d < box.rank(); ++d) {
        const Span earlier = around[d].empty() ? box[d] : around[d];
        around[d] = {std::min(earlier.first, box[d].first), std::max(earlier.last, box[d].last)};
      }
    }
    return around;
  }

  template <class Visit> void forEachPeer(Visit visit) const {
    for (int peer = 0, ranks = size(); peer < ranks; ++peer)
      if (peer != self)
        visit(peer);
  }

  const Nest& nest;
  Plan& plan;
  const int self = rank();
  Schedule stores;
  std::map<Merge, Schedule> sums;
};

} // namespace

Plan planNest(const Nest& nest, std::span<const Spread> states) {
  Plan plan;
  Planner planner(nest, plan);
  for (int index = 0; index < std::ssize(states); ++index)
    planner.planArray(index, states[index]);
  planner.finish();

  plan.active = nest.active;
  if (const auto self = std::ranges::find(plan.active, rank()); self != plan.active.end()) {
    plan.previous = self == plan.active.begin() ? -1 : self[-1];
    plan.next = self + 1 == plan.active.end() ? -1 : self[1];
    planStrips(nest, plan);
  }
  return plan;
}

} // namespace narabi::cluster
