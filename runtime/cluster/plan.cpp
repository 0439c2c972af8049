#include "plan.h"

#include "overlap.h"
#include "pipeline.h"
#include "world.h"

#include <bit>
#include <ranges>

namespace narabi::cluster {
namespace {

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

  void planArray(int index) {
    const NestArray& array = nest.arrays[index];
    // Each end of a pair must have one record of an array's copies, under however many names it comes.
    const Spread before = array.known.sameAs < 0 ? array.known.state : fetched[array.known.sameAs];
    fetched.push_back(before);
    if (array.geometry.bytes() == 0 || (array.accesses.empty() && !array.isWritten))
      return;
    const bool written = array.isWritten;
    if (before.owners) {
      fetched.back() = fetch(index, before, written && array.mapping != before.owners);
      if (!written && fetched.back().identity() != before.identity())
        plan.outcomes.push_back({index, false, fetched.back()});
    }
    if (!written)
      return;
    if (before.owners || array.mapping)
      plan.outcomes.push_back({index, true, {array.mapping}, aroundWrites(array)});
    if (array.accesses.empty())
      return;
    if (array.accesses.front().combines())
      deliverSums(index);
    else if (array.mapping)
      deliver(stores, index, array.mapping->parts);
    else
      deliverToAll(index, [&](int writer) { return leftBy(writer, array); });
  }

  void finish() {
    std::ranges::sort(plan.outcomes, {},
                      [](const Plan::Outcome& one) { return std::pair(one.written, one.array); });
    const auto append = [&](Schedule& schedule) {
      if (!schedule.empty())
        plan.deliveries.push_back(std::move(schedule));
    };
    // Stores wait for the sums, to share a message with the totals that go to all ranks.
    for (auto& [addition, schedule] : sums)
      append(schedule);
    append(stores);
    for (Schedule& round : std::views::values(rounds))
      append(round);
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
          if (access.reads() ||
              (access.mode == NarabiUpdateInTurn && nest.turnsAround(reader, array).first < 0))
            needs.push_back(array.touched(access, *iterations));
    });
  }

  /// What a rank writes, and no later rank updates.
  Boxes leftBy(int writer, const NestArray& array) const {
    Boxes boxes;
    for (const Access& access : array.accesses)
      if (nest.iterations[writer] && (access.stores() || access.combines()) &&
          (access.mode != NarabiUpdateInTurn || nest.turnsAround(writer, array).second < 0))
        boxes.push_back(array.touched(access, *nest.iterations[writer]));
    return boxes;
  }

  /// Sends what is written to the ranks whose `parts` it meets.
  void deliver(Schedule& schedule, int index, const Boxes& parts) {
    const NestArray& array = nest.arrays[index];
    Transfers transfers(schedule, index, array.geometry);
    for (const int writer : nest.active)
      for (const Box& box : leftBy(writer, array)) {
        if (writer != self)
          transfers.receive(writer, box.within(parts[self]));
        else
          forEachPeer([&](int owner) { transfers.send(owner, box.within(parts[owner])); });
      }
  }

  /// A few ranks send to one another directly. More use Bruck's rounds, each of which doubles what a rank
  /// holds.
  template <class BoxesOf> void deliverToAll(int index, BoxesOf boxesOf) {
    constexpr int MostDirect = 4;
    const int ranks = size();
    const bool direct = ranks <= MostDirect;
    for (int distance = 1; distance < ranks; distance += direct ? 1 : distance) {
      Transfers transfers(direct ? stores : rounds[distance], index, nest.arrays[index].geometry);
      for (int held = 0; held < (direct ? 1 : std::min(distance, ranks - distance)); ++held) {
        for (const Box& box : boxesOf((self + held) % ranks))
          transfers.send((self - distance + ranks) % ranks, box);
        for (const Box& box : boxesOf((self + distance + held) % ranks))
          transfers.receive((self + distance) % ranks, box);
      }
    }
  }

  void deliverSums(int index) {
    const NestArray& array = nest.arrays[index];
    const Merge addition = array.accesses.front().merge;
    const Boxes parts =
        array.mapping ? array.mapping->parts : addersOf(aroundWrites(array), array.geometry.elementBytes);
    sums[addition].merge = addition;
    deliver(sums[addition], index, parts);

    if (const auto& iterations = nest.iterations[self]) {
      Boxes partial;
      for (const Access& access : array.accesses)
        partial.push_back(array.touched(access, *iterations));
      std::erase_if(partial, [](const Box& box) { return box.empty(); });
      subtract(partial, parts[self]);
      for (const Box& box : partial)
        plan.zeroings.push_back({array.geometry.patchOf(index, box), addition});
    }

    if (!array.mapping)
      deliverToAll(index, [&](int adder) { return Boxes{parts[adder]}; });
  }

  /// A box without gaps around all that is written.
  Box aroundWrites(const NestArray& array) const {
    Box around(array.geometry.bounds.rank());
    for (const Access& access : array.accesses)
      if (access.stores() || access.combines())
        around.enclose(array.touched(access, nest.allIterations));
    for (const NotedAccess& access : nest.noted)
      if (access.mode != NarabiRead && &nest.arrays[access.array] == &array)
        around.enclose(array.section.inArray(array.section.bounds));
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
  std::map<int, Schedule> rounds; ///< By distance.
  std::vector<Spread> fetched;    ///< By array.
};

} // namespace

size_t Plan::bytes() const {
  size_t sum = sizeof(Plan) + strips.size() * sizeof(Box) + outcomes.size() * sizeof(Outcome) +
               active.size() * sizeof(int) + (pieces ? pieces->bytes() : 0);
  const auto add = [&](const Schedule& schedule) {
    for (const Messages* direction : {&schedule.sends, &schedule.receives})
      for (const Message& message : *direction)
        for (const Patch& patch : message.patches) {
          sum += sizeof(Message) + sizeof(Patch) + sizeof(Box); // The box is in an array's record of copies.
          for (const Patch::Level& level : patch.levels)
            sum += sizeof level + (level.offsets ? level.count * sizeof(int64_t) : 0);
        }
  };
  add(fetch);
  std::ranges::for_each(handovers, add);
  std::ranges::for_each(deliveries, add);
  return sum;
}

Plan planNest(const Nest& nest) {
  Plan plan;
  Planner planner(nest, plan);
  for (int index = 0; index < std::ssize(nest.arrays); ++index)
    planner.planArray(index);
  planner.finish();

  plan.active = nest.active;
  plan.noted = nest.noted;
  plan.homeDigest = nest.homeDigest;
  if (!nest.active.empty())
    planWavefront(nest, plan);
  if (const auto self = std::ranges::find(plan.active, rank()); self != plan.active.end()) {
    plan.place = self - plan.active.begin();
    planStrips(nest, plan);
    planOverlap(nest, plan);
    if (plan.strips.front().hasGaps())
      plan.pieces = Pieces(plan.strips.front(), nest.partitions);
  }
  return plan;
}

} // namespace narabi::cluster
