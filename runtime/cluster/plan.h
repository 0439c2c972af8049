// All that this rank does around one loop nest. A plan holds no addresses, and is made without communication.
#pragma once

#include "fetch.h"
#include "nest.h"

namespace narabi::cluster {

struct Plan {
  /// What becomes of an array. Those that are written come last.
  struct Outcome {
    int array;
    bool written;
    Spread state;
  };
  /// Where partial sums start from zero.
  struct Zeroing {
    Patch patch;
    Merge addition;
  };

  // In the order of their use.
  Schedule fetch;
  std::vector<Zeroing> zeroings;
  std::vector<Outcome> outcomes;
  Boxes strips;          ///< This rank's iterations.
  bool overlaps = false; ///< The first strip needs nothing of `fetch`, and runs while that is under way.
  /// In a pipeline, one before each strip and one after the last. Otherwise none.
  std::vector<Schedule> handovers;
  std::vector<Schedule> deliveries;

  std::vector<int> active;            ///< The ranks with iterations, in the order of their first.
  int64_t place = -1;                 ///< This rank's among those, or -1.
  int upstream = -1, downstream = -1; ///< Its neighbours among all ranks, as a wavefront reaches them, or -1.
};

Plan planNest(const Nest& nest);

} // namespace narabi::cluster
