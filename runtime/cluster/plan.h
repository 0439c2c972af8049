// All that this rank does around one loop nest. A plan holds no addresses, and is made without communication.
#pragma once

#include "fetch.h"
#include "nest.h"
#include "strips.h"

namespace narabi::cluster {

struct Plan {
  /// What becomes of an array. Those that are written come last.
  struct Outcome {
    int array;
    bool written;
    Spread state;
    Box changes = Box(); ///< Around all that is written.
  };
  /// Where partial results start from the identity.
  struct Zeroing {
    Patch patch;
    Merge addition;
  };

  // In the order of their use.
  Schedule fetch;
  std::vector<Zeroing> zeroings;
  std::vector<Outcome> outcomes;
  Boxes strips;                 ///< This rank's iterations.
  std::optional<Pieces> pieces; ///< If there are gaps in those, what is run in their place.
  bool overlaps = false; ///< The first strip needs nothing of `fetch`, and runs while that is under way.
  /// In a pipeline, one before each strip and one after the last. Otherwise none.
  std::vector<Schedule> handovers;
  std::vector<Schedule> deliveries;

  std::vector<int> active;            ///< The ranks with iterations, in the order of their first.
  int64_t place = -1;                 ///< This rank's among those, or -1.
  int upstream = -1, downstream = -1; ///< Its neighbours among all ranks, as a wavefront reaches them, or -1.

  // For the inspector, as in Nest.
  std::vector<NotedAccess> noted;
  uint64_t homeDigest = 0;

  /// Roughly the memory that it takes.
  size_t bytes() const;

  int64_t stripCount() const { return pieces ? pieces->count() : std::ssize(strips); }
  /// As narabi_next_strip.
  void giveStrip(int64_t strip, int64_t* ranges) const {
    pieces ? pieces->give(strip, ranges) : giveBox(strips[strip], ranges);
  }
};

Plan planNest(const Nest& nest);

} // namespace narabi::cluster
