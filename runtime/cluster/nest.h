// A request for a loop nest, decoded, with each rank's share of its iterations.
#pragma once

#include "fetch.h"

#include <optional>

namespace narabi::cluster {

/// What the registry knows of one of a request's arrays.
struct Known {
  Spread state;
  int64_t offset = 0;  ///< In elements, from the start of the spread array of which it is a section.
  int64_t sameAs = -1; ///< The nearest earlier array of the request that lies in the same one.
};

struct Access {
  NarabiMode mode;
  std::vector<NarabiSubscript> subscripts; ///< Counted from 0.

  bool adds() const { return mode >= NarabiAddInteger; }
  bool stores() const { return mode >= NarabiWrite && mode <= NarabiUpdateInTurn; }
  bool reads() const { return mode <= NarabiWrite; }
};

/// A section is seen as the array that it lies in.
struct NestArray {
  Known known;
  Geometry geometry;
  Box window;                               ///< What the request's array covers.
  std::shared_ptr<const Ownership> mapping; ///< Null if it has none, or the nest has no use for it.
  std::vector<Access> accesses;

  NestArray(const ArrayWords& words, Known known);

  bool isWritten() const;
  /// What some iterations touch. It is exact for stores and additions, and may be more for reads.
  Box touched(const Access& access, const Box& iterations) const;
};

struct Nest {
  std::vector<NarabiPartition> partitions;
  std::vector<NestArray> arrays;
  int64_t stripped;
  bool inAnyOrder;

  Box allIterations;
  std::vector<std::optional<Box>> iterations; ///< By rank.
  std::vector<int> active;                    ///< The ranks with iterations, in the order of their first.
  int64_t homeElements = 0;                   ///< A measure of the work.

  Nest(const int64_t* request, std::span<const Known> known);

  /// The ranks before and after `runner` that update its box of `array` in turn, or -1.
  std::pair<int, int> turnsAround(int runner, const NestArray& array) const;

private:
  void shareIterations(const NestArray& home, const Access& access);
};

/// Those of `iterations` for which `access`, clamped to the array, lies in `part`.
std::optional<Box> iterationsOn(const Box& part, const Box& bounds, const Access& access, Box iterations);

} // namespace narabi::cluster
