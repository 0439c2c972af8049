// Moves a nest's iterations to the ranks where they cost the fewest bytes, keeping their counts even.
#pragma once

#include "pattern.h"

namespace narabi::cluster {

/// Each rank cuts its iterations into chunks, and measures a sample of each. All ranks then choose alike.
class Balance {
public:
  /// `changes` says, for each of the request's arrays, whether it must be moved anew each time. Nothing
  /// unless the iterations may move, and the pattern moves enough for that to matter. Every rank calls this.
  static std::optional<Balance> consider(const BoundPlan& bound, const Pattern& pattern,
                                         std::vector<bool> changes);

  /// The iterations to inspect, with no element left out of the notes.
  std::vector<Span> samples;

  void note(size_t sample, int64_t access, std::span<const int64_t> elements);

  /// Null if the present choice is about as good. Every rank calls this.
  std::shared_ptr<const Variant> choose();

private:
  Balance(Nest nest, std::vector<bool> changes);
  /// The bytes that a sample touches, by their owner.
  std::map<int, int64_t> bytesOf(size_t sample);
  Span chunkOf(int runner, int64_t chunk) const;

  Nest nest;
  std::vector<bool> changes;
  int64_t chunks;                                              ///< For each rank.
  std::vector<std::vector<std::pair<int64_t, int64_t>>> notes; ///< By sample: accesses and elements.
};

} // namespace narabi::cluster
