// Plans transfers between this rank and each peer, without sending twice what has been sent.
//
// The two ends of a pair keep the same record of what has passed between them. So they agree on what to leave
// out, and no rank needs to know about other pairs.
#pragma once

#include "ownership.h"
#include "schedule.h"

#include <map>

namespace narabi::cluster {

/// The boxes of one array that this rank has sent or received, by peer.
struct Copies {
  /// A digest of how they came about, so that nests which feed one another come back to the same plans.
  int64_t identity = 0;
  std::map<int, Boxes> sent, received;
};

/// The state of an array. It is immutable, so that a plan can name the states before and after it.
struct Spread {
  std::shared_ptr<const Ownership> owners; ///< Null if the array is whole.
  std::shared_ptr<const Copies> copies;    ///< Since the last shared write. Null if there are none.

  int64_t identity() const { return (copies ? copies->identity : 0) ^ (owners ? owners->identity : 0); }
};

/// Adds boxes of one array to a schedule.
class Transfers {
public:
  /// Whatever is in `earlier` is left out.
  Transfers(Schedule& schedule, int array, const Geometry& geometry,
            std::shared_ptr<const Copies> earlier = {})
      : schedule(schedule), array(array), geometry(geometry), earlier(std::move(earlier)) {}

  void send(int peer, const Box& box) { add(schedule.sends, &Copies::sent, peer, box); }
  void receive(int peer, const Box& box) { add(schedule.receives, &Copies::received, peer, box); }

  /// The earlier copies and those added. It is the earlier object if nothing was added.
  std::shared_ptr<const Copies> copies() const { return updated ? updated : earlier; }

private:
  void add(Messages& messages, std::map<int, Boxes> Copies::* direction, int peer, const Box& box);

  Schedule& schedule;
  int array;
  const Geometry& geometry;
  std::shared_ptr<const Copies> earlier;
  std::shared_ptr<Copies> updated;
};

/// Schedules what the ranks need from the owners of a spread array, and returns its state after that.
/// `addNeeds(rank, boxes)` appends what a rank needs.
template <class AddNeeds>
Spread planFetch(Schedule& schedule, int array, const Spread& before, int self, AddNeeds addNeeds) {
  const Boxes& parts = before.owners->parts;
  Transfers transfers(schedule, array, before.owners->geometry, before.copies);
  Boxes ownNeeds, peerNeeds;
  addNeeds(self, ownNeeds);
  for (int peer = 0; peer < std::ssize(parts); ++peer) {
    if (peer == self)
      continue;
    for (const Box& need : ownNeeds)
      transfers.receive(peer, need.within(parts[peer]));
    peerNeeds.clear();
    addNeeds(peer, peerNeeds);
    for (const Box& need : peerNeeds)
      transfers.send(peer, need.within(parts[self]));
  }
  return {before.owners, transfers.copies()};
}

} // namespace narabi::cluster
