#include "balance.h"

#include "savings.h"
#include "world.h"

#include <numeric>
#include <ranges>
#include <utility>

namespace narabi::cluster {
namespace {

/// The bytes that a chunk would move, if it ran on the rank that has it, on the best, or on one that owns
/// none of them.
struct Costs {
  int64_t best, here, atBest, elsewhere;
};

/// Short chunks follow a list that is ordered only in short stretches. Every rank sees the costs of all.
int64_t chunksForEachRank(int64_t iterations) {
  constexpr int64_t Length = 64, Fewest = 16, MostInAll = 1 << 17;
  return std::max(Fewest, std::min(iterations / Length, MostInAll) / size());
}

} // namespace

std::optional<Balance> Balance::consider(const BoundPlan& bound, const Pattern& pattern,
                                         std::vector<bool> changes) {
  Nest nest = bound.decoded();
  if (!uses(Saving::Placement) || nest.running != NarabiInAnyOrder || nest.partitions.size() != 1 ||
      std::ranges::any_of(nest.iterations, [](const auto& own) { return own && own->hasGaps(); }))
    return std::nullopt;
  int64_t moved = 0;
  for (size_t access = 0; access < pattern.routes.size(); ++access)
    for (const Places& places : std::views::values(pattern.routes[access].remote))
      moved += changes[nest.noted[access].array] ? places.count() : 0;
  const Words all = gatherWords({moved});
  constexpr int64_t MostIterationsForEachMoved = 8;
  if (std::reduce(all.begin(), all.end()) * MostIterationsForEachMoved < nest.allIterations.count())
    return std::nullopt;
  return Balance(std::move(nest), std::move(changes));
}

Balance::Balance(Nest decoded, std::vector<bool> changes)
    : nest(std::move(decoded)), changes(std::move(changes)),
      chunks(chunksForEachRank(nest.allIterations.count())) {
  constexpr int64_t LeastSampled = 4, IterationsForEachSampled = 16;
  for (int64_t chunk = 0; chunk < chunks && !chunkOf(rank(), chunk).empty(); ++chunk) {
    const Span all = chunkOf(rank(), chunk);
    const int64_t count =
        std::min(all.count(), std::max(LeastSampled, all.count() / IterationsForEachSampled));
    const int64_t first = all.first + (all.count() - count) / 2;
    samples.push_back({first, first + count - 1});
  }
  notes.resize(samples.size());
}

Span Balance::chunkOf(int runner, int64_t chunk) const {
  return nest.iterations[runner] ? (*nest.iterations[runner])[0].part(chunk, chunks) : Span{};
}

void Balance::note(size_t sample, int64_t access, std::span<const int64_t> elements) {
  const NotedAccess& noted = nest.noted[access];
  for (const int64_t element : elements)
    if (changes[noted.array] && noted.owners && element >= 0 && element < noted.elements)
      notes[sample].emplace_back(access, element + noted.offset);
}

std::map<int, int64_t> Balance::bytesOf(size_t sample) {
  std::map<int, int64_t> bytes;
  auto& touched = notes[sample];
  std::ranges::sort(touched);
  touched.erase(std::ranges::unique(touched).begin(), touched.end());
  Ownership::Stretch stretch{};
  for (int64_t latest = -1; const auto& [access, element] : touched) {
    const Ownership& owners = *nest.noted[access].owners;
    if (std::exchange(latest, access) != access || element > stretch.last)
      stretch = owners.stretchFrom(element);
    bytes[stretch.owner] += owners.geometry.elementBytes;
  }
  Box iterations(1);
  iterations[0] = samples[sample];
  for (size_t index = 0; index < nest.arrays.size(); ++index) {
    const NestArray& array = nest.arrays[index];
    if (!changes[index] || !array.mapping)
      continue;
    for (const Access& access : array.accesses) {
      const Box box = array.touched(access, iterations);
      for (int owner = 0; owner < size(); ++owner)
        if (const int64_t count = box.within(array.mapping->parts[owner]).count())
          bytes[owner] += count * array.geometry.elementBytes;
    }
  }
  return bytes;
}

std::shared_ptr<const Variant> Balance::choose() {
  Words own;
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    std::map<int, int64_t> bytes = bytesOf(sample);
    const int64_t here = bytes[rank()];
    std::pair<int, int64_t> best(rank(), here);
    int64_t all = 0;
    for (const auto& [owner, owned] : bytes) {
      all += owned;
      best = owned > best.second ? std::pair(owner, owned) : best;
    }
    const auto scaled = [&](int64_t sampled) {
      return sampled * chunkOf(rank(), static_cast<int64_t>(sample)).count() / samples[sample].count();
    };
    own.insert(own.end(), {best.first, scaled(all - here), scaled(all - best.second), scaled(all)});
  }
  own.resize(chunks * WordsIn<Costs>);
  const Words words = gatherWords(own);
  const int64_t* next = words.data();
  const std::span costs = take<Costs>(next, chunks * size());
  const auto holderOf = [&](int64_t chunk) { return static_cast<int>(chunk / chunks); };
  std::vector<Span> spans;
  spans.reserve(costs.size());
  for (int64_t chunk = 0; chunk < std::ssize(costs); ++chunk)
    spans.push_back(chunkOf(holderOf(chunk), chunk % chunks));

  // Those that have most to lose choose first, and the rest go where there is room.
  Words order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int64_t chunk) { return spans[chunk].empty(); });
  std::ranges::sort(order, {}, [&](int64_t chunk) {
    return std::pair(costs[chunk].atBest - costs[chunk].elsewhere, chunk);
  });
  const int64_t share = divideUp(nest.allIterations.count(), size());
  Words loads(size()), runners(costs.size(), -1);
  const auto give = [&](int64_t chunk, int64_t runner, bool mayOverfill = false) {
    if (runners[chunk] < 0 && (mayOverfill || loads[runner] + (spans[chunk].count() + 1) / 2 <= share))
      loads[runners[chunk] = runner] += spans[chunk].count();
  };
  for (const int64_t chunk : order)
    give(chunk, costs[chunk].best);
  for (const int64_t chunk : order)
    give(chunk, holderOf(chunk));
  int64_t before = 0, after = 0;
  for (const int64_t chunk : order) {
    if (runners[chunk] < 0)
      give(chunk, std::ranges::min_element(loads) - loads.begin(), true);
    const Costs& cost = costs[chunk];
    before += cost.here;
    after += runners[chunk] == cost.best         ? cost.atBest
             : runners[chunk] == holderOf(chunk) ? cost.here
                                                 : cost.elsewhere;
  }
  if (4 * after >= 3 * before)
    return nullptr;

  std::ranges::sort(order, {}, [&](int64_t chunk) { return spans[chunk].first; });
  std::vector<SpanBuilder> builders(size());
  for (const int64_t chunk : order)
    builders[runners[chunk]].add(spans[chunk]);
  Variant variant;
  std::ranges::transform(builders, std::back_inserter(variant.iterations), &SpanBuilder::take);
  return std::make_shared<const Variant>(std::move(variant));
}

} // namespace narabi::cluster
