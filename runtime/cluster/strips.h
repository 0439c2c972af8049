// Iterations in the form in which generated loops take them.
#pragma once

#include "box.h"
#include "narabi_cluster.h"

namespace narabi::cluster {

constexpr size_t WordsForRange = 3;

inline void giveRange(const Span& range, int64_t* words) {
  words[0] = range.first;
  words[1] = range.last;
  words[2] = range.first < range.last ? range.step : 1;
}

/// As narabi_next_strip.
inline void giveBox(const Box& strip, int64_t* ranges) {
  for (size_t loop = 0; loop < strip.rank(); ++loop)
    giveRange(strip[loop], ranges + WordsForRange * loop);
}

/// A box of iterations with gaps, as a strip for each combination of its pieces.
class Pieces {
public:
  Pieces(const Box& iterations, std::span<const NarabiPartition> partitions) : byLoop(iterations.rank()) {
    for (size_t loop = 0; loop < byLoop.size(); ++loop)
      for (const Span& piece : iterations[loop].pieces()) {
        if (partitions[loop].takesSteps || !piece.hasGaps())
          byLoop[loop].push_back(piece);
        else
          piece.forEach([&](int64_t index) { byLoop[loop].push_back({index, index}); });
      }
  }

  int64_t count() const {
    int64_t product = 1;
    for (const auto& pieces : byLoop)
      product *= std::ssize(pieces);
    return product;
  }

  size_t bytes() const {
    size_t sum = 0;
    for (const auto& pieces : byLoop)
      sum += pieces.size() * sizeof(Span);
    return sum;
  }

  void give(int64_t strip, int64_t* ranges) const {
    for (size_t loop = byLoop.size() - 1; loop > 0; strip /= std::ssize(byLoop[loop--]))
      giveRange(byLoop[loop][strip % std::ssize(byLoop[loop])], ranges + WordsForRange * loop);
    giveRange(byLoop[0][strip], ranges);
  }

private:
  std::vector<std::vector<Span>> byLoop;
};

} // namespace narabi::cluster
