// A request for a loop nest, decoded, with each rank's share of its iterations.
#pragma once

#include "ownership.h"

#include <optional>

namespace narabi::cluster {

struct Access {
  NarabiMode mode;
  std::vector<NarabiSubscript> subscripts; ///< Counted from 0.

  bool adds() const { return mode >= NarabiAddInteger; }
  bool stores() const { return mode == NarabiWrite || mode == NarabiOverwrite; }
  bool reads() const { return mode <= NarabiWrite; }
};

struct NestArray {
  Geometry geometry;
  std::shared_ptr<const Ownership> mapping; ///< Null if it has none, or the nest has no use for it.
  std::vector<Access> accesses;

  bool isWritten() const;
  /// What some iterations touch. It is exact for stores and additions, and may be more for reads.
  Box touched(const Access& access, const Box& iterations) const;
};

struct Nest {
  std::vector<NarabiPartition> partitions;
  std::vector<NestArray> arrays;
  int64_t stripped;

  Box allIterations;
  std::vector<std::optional<Box>> iterations; ///< By rank.
  std::vector<int> active;                    ///< The ranks with iterations, in the order of their first.
  int64_t homeElements = 0;                   ///< A measure of the work.

  explicit Nest(const int64_t* request);

private:
  void shareIterations(const NestArray& home, const Access& access);
};

} // namespace narabi::cluster
