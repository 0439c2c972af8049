// Arrays with a serial twin, and requests in the form that generated code makes.
#pragma once

#include "narabi_cluster.h"

#include <cstdint>
#include <functional>
#include <vector>

/// Ends the job with a message if the condition is false on this rank.
#define CHECK(condition) ((condition) ? void() : fail(#condition, __FILE__, __LINE__))
[[noreturn]] void fail(const char* condition, const char* file, int line);
/// Named in that message.
inline uint64_t currentSeed = 0;

using Indices = std::vector<int64_t>;
using Mapping = std::vector<NarabiAxis>;
using Subscripts = std::vector<NarabiSubscript>;

/// Visits all combinations, with the first range outermost.
void forEachIndex(const std::vector<NarabiPartition>& ranges,
                  const std::function<void(const Indices&)>& visit);

inline int64_t addressOf(const void* place) {
  return reinterpret_cast<int64_t>(place);
}

struct TestArray {
  std::vector<NarabiDimension> dimensions;
  std::vector<uint64_t> values; ///< What the runtime sees.
  std::vector<uint64_t> serial; ///< What a serial program would hold.
  Mapping spreadBy;             ///< Empty while the array must be whole.

  explicit TestArray(std::vector<NarabiDimension> dimensions);
  ~TestArray();
  TestArray(const TestArray&) = delete;

  int64_t size() const { return std::ssize(values); }
  /// The element's place in storage, or -1 if it lies outside the array.
  int64_t elementAt(const Indices& subscripts) const;
  /// The elements that one iteration touches.
  std::vector<int64_t> touched(const Subscripts& subscripts, const Indices& iteration) const;
  /// BLOCK along the last dimension.
  Mapping byColumns() const;
  /// The owner of each element, worked out from the interface's definition.
  std::vector<int> owners(const Mapping& mapping) const;
  Indices words(const Mapping& mapping, NarabiLifetime lifetime = NarabiLasting) const;

  /// Checks what this rank must hold after a shared write, and spoils the rest.
  void expectSpread(const Mapping& mapping);
  void expectWhole() { expectSpread({}); }
  void spread(const Mapping& mapping, NarabiLifetime lifetime = NarabiLasting);
  void makeWhole();
};

struct Request {
  int64_t site = 0, stripped = -1;
  NarabiRunning running = NarabiInOrder;
  std::vector<NarabiPartition> partitions;
  std::vector<Indices> arrays;
  struct Access {
    int64_t array;
    NarabiMode mode;
    Subscripts subscripts;
  };
  std::vector<Access> accesses;
  NarabiNumbers numbers = NarabiIntegers;

  Indices words() const;
  /// Runs this rank's iterations, and returns the number of strips.
  int64_t run(const std::function<void(const Indices&)>& body = {}) const;
};

/// `index + least` to `index + greatest`.
inline NarabiSubscript near(int64_t partition, int64_t least = 0, int64_t greatest = 0) {
  return {partition, 1, least, greatest};
}
inline NarabiSubscript fixed(int64_t least, int64_t greatest) {
  return {-1, 0, least, greatest};
}

void testAtRandom(uint64_t seed);
void testCases();
void testTransport();
