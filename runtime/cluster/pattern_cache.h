// Keeps a statement's patterns for as long as they hold. Inspecting takes all ranks, so all choose alike.
#pragma once

#include "pattern.h"
#include "steering.h"

#include <list>

namespace narabi::cluster {

struct KeptPattern : Pattern {
  Executor executor = {};
  std::vector<Steering::Stamp> stamps = {}; ///< Under which its digests were last found right.
  Words firstContents = {};                 ///< Those of the request's arrays when it was made.
  int64_t uses = 0;
  int64_t loop = 0;      ///< The latest loop in whose first pass it was used.
  bool isStored = false; ///< It comes from the plan that the program was built with.
  bool isCheckable = true;
};

class PatternCache {
public:
  explicit PatternCache(int64_t site);

  /// A pattern that has not been used is new, and has no routes unless it is stored. It lasts until the next
  /// call.
  KeptPattern& find(uint64_t key, const Steering& steering);

  /// For a run of the statement that asks for no pattern.
  void passOver();

  /// How many calls in a row have given a new pattern in place of an old one.
  int64_t changesInRow = 0;

private:
  using Place = std::list<KeptPattern>::iterator;

  std::optional<Place> findByStamps(const std::vector<Place>& candidates, const Steering& steering) const;
  Place findByContents(const std::vector<Place>& candidates, uint64_t key, const Steering& steering);

  std::list<KeptPattern> patterns; ///< The latest first.
  int64_t forgetfulLoop = 0;       ///< The latest loop in which a pattern was dropped or not made.
};

} // namespace narabi::cluster
