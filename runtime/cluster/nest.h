// A request for a loop nest, decoded, with each rank's share of its iterations.
#pragma once

#include "fetch.h"
#include "section.h"

#include <optional>

namespace narabi::cluster {

/// What the registry knows of one of a request's arrays.
struct Known {
  Spread state;
  int64_t offset = 0;  ///< In elements, from the start of the spread array of which it is a section.
  int64_t sameAs = -1; ///< The nearest earlier array of the request that lies in the same one.
};

/// The inspector's choice of how a nest runs.
struct Variant {
  int64_t identity = newIdentity();
  std::vector<Span> iterations = {}; ///< Of the first partition, by rank. If empty, the home decides.
  bool takesBoxes = false;           ///< Accesses with stages move all that their subscripts may reach.
};

struct Access {
  NarabiMode mode;
  Merge merge;
  int64_t stage;
  std::vector<NarabiSubscript> subscripts = {}; ///< Counted from 0.

  bool combines() const { return mode == NarabiCombine; }
  bool stores() const { return mode >= NarabiWrite && mode <= NarabiUpdateInTurn; }
  bool reads() const { return mode <= NarabiWrite; }
};

/// A section is seen as the array that it lies in.
struct NestArray {
  Known known;
  Geometry geometry;
  Section section;                          ///< What the request's array covers.
  std::shared_ptr<const Ownership> mapping; ///< Null if it has none, or cannot be spread.
  std::vector<Access> accesses;             ///< Those with no stage.
  bool isWritten = false;

  NestArray(const ArrayWords& words, Known known);

  Box touched(const Access& access, const Box& iterations) const;

  /// Those of `iterations` for which `access`, clamped to the section, lies in `part` of the array. If the
  /// part has gaps, only the least subscripts count.
  std::optional<Box> iterationsOn(const Box& part, const Access& access, Box iterations) const;
};

/// An access with a stage.
struct NotedAccess {
  int array;
  NarabiMode mode;
  Merge merge;
  int64_t stage;
  int64_t offset, elements; ///< The section's start in the array, and its size.
  std::shared_ptr<const Ownership>
      owners;               ///< Those that it reads from, or writes to. Null if there are none.
  bool isContested = false; ///< One iteration may touch an element of its array that another stores.
};

struct Nest {
  std::vector<NarabiPartition> partitions;
  std::vector<NestArray> arrays;
  std::vector<NotedAccess> noted;
  int64_t stripped;
  NarabiRunning running;
  Box allIterations;
  std::vector<std::optional<Box>> iterations; ///< By rank.
  std::vector<int> active;                    ///< The ranks with iterations, in the order of their first.
  int64_t homeElements = 0;                   ///< A measure of the work.
  uint64_t homeDigest = 0;                    ///< Of the mapping that shares out the iterations.

  /// `variant` may be null.
  Nest(const int64_t* request, std::span<const Known> known, const Variant* variant);

  /// The ranks before and after `runner` that update its box of `array` in turn, or -1.
  std::pair<int, int> turnsAround(int runner, const NestArray& array) const;

private:
  void followHome(const NestArray& home, const Ownership* mapping, Access access);
  void cutIntoBlocks(size_t partition);
  /// Gives each rank `shareOf(rank)` of one partition, and all of the others.
  template <class ShareOf> void cut(size_t partition, ShareOf shareOf);
  void orderActive();
};

} // namespace narabi::cluster
