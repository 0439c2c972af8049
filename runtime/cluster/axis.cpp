#include "axis.h"

#include "grid.h"

#include <algorithm>

namespace narabi::cluster {
namespace {

int64_t remainderOf(int64_t number, int64_t divisor) {
  return number - divideDown(number, divisor) * divisor;
}

/// A table for another number of ranks has its neighbouring blocks joined, or leaves places empty.
std::vector<int64_t> endsOf(const Table& sizes, int64_t places, int64_t positions) {
  std::vector<int64_t> ends(places);
  for (int64_t block = 0, end = 0; block < std::ssize(sizes); ++block) {
    end = std::min(end + std::clamp<int64_t>(sizes[block], 0, positions), positions);
    ends[block * places / std::ssize(sizes)] = end;
  }
  for (int64_t place = 1; place < places; ++place)
    ends[place] = std::max(ends[place], ends[place - 1]);
  ends.back() = positions;
  return ends;
}

} // namespace

Axis::Axis(const NarabiAxis& words, int64_t lowerBound, int64_t places, const Table* table)
    : NarabiAxis(words), places(places) {
  if (dimension < 0)
    stride = 0;
  origin = stride * lowerBound + offset - lower;
  if (format > NarabiCyclic && (!table || table->empty()))
    format = NarabiBlock;
  const int64_t positions = positionsOn(words);
  length = format == NarabiCyclic ? std::max<int64_t>(blockSize, 1)
                                  : std::clamp(blockSize, divideUp(positions, places), positions);
  if (format == NarabiBlock)
    for (int64_t place = 1; place <= places; ++place)
      ends.push_back(std::min(place * length, positions));
  if (format == NarabiGenBlock)
    ends = endsOf(*table, places, positions);
  if (format == NarabiIndirect)
    for (const int64_t processor : *table)
      holders.push_back(static_cast<int>(remainderOf(processor % places - 1, places)));
}

int64_t Axis::placeOf(int64_t subscript) const {
  const int64_t position = origin + stride * subscript;
  if (format == NarabiCyclic)
    return remainderOf(divideDown(position, length), places);
  if (format == NarabiIndirect)
    return holders[std::clamp<int64_t>(position, 0, std::ssize(holders) - 1)];
  return std::ranges::upper_bound(ends, std::clamp<int64_t>(position, 0, ends.back() - 1)) - ends.begin();
}

std::vector<Span> Axis::shareOut(const Span& subscripts) const {
  std::vector<Span> shares(places);
  if (stride == 0 || places == 1 || subscripts.empty()) {
    shares[placeOf(0)] = subscripts;
  } else if (!ends.empty()) {
    for (int64_t place = 0, start = 0; place < places; start = ends[place++]) {
      if (start < ends[place])
        shares[place] = subscripts;
      shares[place].clipImage(stride, origin, start == 0 ? -Unbounded : start,
                              ends[place] == ends.back() ? Unbounded : ends[place] - 1);
    }
  } else if (format == NarabiCyclic && length == 1) {
    const auto [low, high] =
        std::minmax({origin + stride * subscripts.first, origin + stride * subscripts.last});
    for (int64_t place = 0; place < places; ++place)
      shares[place] =
          Span{low + remainderOf(place - low, places), high - remainderOf(high - place, places), places}
              .preimage(stride, origin);
  } else {
    std::vector<SpanBuilder> builders(places);
    for (int64_t first = subscripts.first, last = first; first <= subscripts.last; first = ++last) {
      const int64_t place = placeOf(first);
      if (format == NarabiCyclic) {
        const int64_t within = remainderOf(origin + stride * first, length);
        last =
            std::min(subscripts.last, first + (stride > 0 ? length - 1 - within : within) / std::abs(stride));
      }
      while (last < subscripts.last && placeOf(last + 1) == place)
        ++last;
      builders[place].add({first, last});
    }
    std::ranges::transform(builders, shares.begin(), &SpanBuilder::take);
  }
  return shares;
}

} // namespace narabi::cluster
