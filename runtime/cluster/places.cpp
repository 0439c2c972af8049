#include "places.h"

#include "request.h"

#include <bit>
#include <utility>

namespace narabi::cluster {
namespace {

struct Run {
  int64_t first, length, count, stride;
};

struct Parts {
  std::span<const Run> runs;
  std::span<const int64_t> listed;
};

Parts partsOf(const Words& words) {
  const int64_t* rest = words.data() + 1;
  const std::span runs = take<Run>(rest, words[0]);
  return {runs, {rest, words.data() + words.size()}};
}

/// The longest run at the start of `elements`.
Run runAt(std::span<const int64_t> elements) {
  const int64_t size = std::ssize(elements);
  Run run{elements[0], 1, 1, 0};
  while (run.length < size && elements[run.length] == run.first + run.length)
    ++run.length;
  run.stride = run.length < size ? elements[run.length] - run.first : 0;
  for (int64_t at = run.length; at + run.length <= size; at += run.length, ++run.count)
    if (const int64_t start = run.first + run.count * run.stride;
        elements[at] != start || elements[at + run.length - 1] != start + run.length - 1)
      break;
  return run;
}

} // namespace

Places Places::of(std::span<const int64_t> elements) {
  // A run costs as much to start as this many listed elements do to copy.
  constexpr int64_t LeastInRun = 32;
  Places places;
  Words listed;
  while (!elements.empty()) {
    const Run run = runAt(elements);
    const bool pays = run.length * run.count >= LeastInRun;
    if (pays) {
      ++places.words[0];
      places.words.insert(places.words.end(), {run.first, run.length, run.count, run.stride});
    }
    const int64_t taken = run.length * (pays ? run.count : 1);
    for (int64_t at = 0; !pays && at < taken; ++at)
      listed.push_back(elements[at]);
    elements = elements.subspan(taken);
  }
  places.words.insert(places.words.end(), listed.begin(), listed.end());
  return places;
}

int64_t Places::count() const {
  const auto [runs, listed] = partsOf(words);
  int64_t sum = std::ssize(listed);
  for (const Run& run : runs)
    sum += run.length * run.count;
  return sum;
}

Words Places::elements() const {
  const auto [runs, listed] = partsOf(words);
  Words all;
  for (const Run& run : runs)
    for (int64_t block = 0; block < run.count; ++block)
      for (int64_t at = 0; at < run.length; ++at)
        all.push_back(run.first + block * run.stride + at);
  Words merged(all.size() + listed.size());
  std::ranges::merge(all, listed, merged.begin());
  return merged;
}

std::vector<Patch> Places::patches(int array, int64_t elementBytes) const {
  const auto [runs, listed] = partsOf(words);
  std::vector<Patch> all;
  for (const Run& run : runs)
    all.emplace_back(array, run.first * elementBytes, run.length * elementBytes)
        .repeat(run.count, run.stride * elementBytes);
  Words offsets(listed.size());
  std::ranges::transform(listed, offsets.begin(), [&](int64_t element) { return element * elementBytes; });
  if (!offsets.empty())
    all.emplace_back(array, 0, elementBytes).repeatAt(std::move(offsets));
  return all;
}

void Marks::makeRoom(int64_t elements) {
  room = elements;
  if (room <= capacity)
    return;
  capacity = room;
  // Unlike a vector, this leaves alone the pages that no element needs.
  bits.reset(static_cast<uint64_t*>(std::calloc(capacity / 64 + 1, sizeof(uint64_t))));
  if (!bits)
    throw std::bad_alloc();
}

void Marks::add(std::span<const int64_t> elements, int64_t offset, int64_t length) {
  length = std::min(length, room - offset);
  size_t count = marked.size();
  marked.resize(count + elements.size());
  for (int64_t element : elements) {
    if (element < 0 || element >= length)
      continue;
    element += offset;
    marked[count] = element;
    count += holds(element) ? 0 : 1;
    bits[element >> 6] |= uint64_t{1} << (element & 63);
  }
  marked.resize(count);
}

Words Marks::take() {
  Words all = std::exchange(marked, {});
  if (all.empty())
    return all;
  const auto [least, greatest] = std::ranges::minmax(all);
  constexpr int64_t WordsScannedForEachSorted = 32;
  if ((greatest - least) / 64 > WordsScannedForEachSorted * std::ssize(all)) {
    for (const int64_t element : all)
      bits[element >> 6] = 0;
    std::ranges::sort(all);
    return all;
  }
  auto next = all.begin();
  for (int64_t word = least >> 6; word <= greatest >> 6; ++word)
    for (uint64_t rest = bits[word] ? std::exchange(bits[word], 0) : 0; rest != 0; rest &= rest - 1)
      *next++ = word * 64 + std::countr_zero(rest);
  return all;
}

} // namespace narabi::cluster
