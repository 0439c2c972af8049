#include "nest.h"

#include "world.h"

namespace narabi::cluster {
namespace {

Access readAccess(int64_t mode, const ArrayWords& array, const Box& window, const int64_t*& words) {
  Access access{static_cast<NarabiMode>(mode)};
  access.subscripts.reserve(array.rank());
  unsigned usedPartitions = 0;
  for (const NarabiDimension& dimension : array.dimensions) {
    NarabiSubscript subscript = take<NarabiSubscript>(words).front();
    subscript.least = std::clamp(subscript.least, -Unbounded, Unbounded) - dimension.lower;
    subscript.greatest = std::clamp(subscript.greatest, -Unbounded, Unbounded) - dimension.lower;
    if (subscript.coefficient == 0)
      subscript.partition = -1;
    if (subscript.partition >= 0) {
      // The box around a diagonal holds more than is written.
      if (access.mode == NarabiOverwrite && (usedPartitions >> subscript.partition & 1))
        access.mode = NarabiWrite;
      usedPartitions |= 1U << subscript.partition;
    }
    access.subscripts.push_back(subscript);
  }
  access.subscripts.resize(window.rank(), {.partition = -1});
  for (size_t d = 0; d < window.rank(); ++d) {
    access.subscripts[d].least += window[d].first;
    access.subscripts[d].greatest += window[d].first;
  }
  return access;
}

/// Whether there are gaps between what neighbouring iterations touch.
bool hasGaps(const NarabiSubscript& subscript) {
  return subscript.greatest - subscript.least + 1 < std::abs(subscript.coefficient);
}

/// A span cannot describe groups of elements with gaps between them, so such a write becomes several.
void addExactly(std::vector<Access>& accesses, Access access) {
  const auto grouped = std::ranges::find_if(access.subscripts, [](const NarabiSubscript& subscript) {
    return subscript.least < subscript.greatest && hasGaps(subscript);
  });
  if (grouped == access.subscripts.end() || !(access.stores() || access.adds())) {
    accesses.push_back(std::move(access));
    return;
  }
  for (const int64_t greatest = grouped->greatest; grouped->least <= greatest; ++grouped->least) {
    grouped->greatest = grouped->least;
    addExactly(accesses, access);
  }
}

} // namespace

std::optional<Box> iterationsOn(const Box& part, const Box& bounds, const Access& access, Box iterations) {
  if (part.empty())
    return std::nullopt;
  for (size_t d = 0; d < part.rank(); ++d) {
    const NarabiSubscript& subscript = access.subscripts[d];
    Span once{0, 0};
    Span& range = subscript.partition < 0 ? once : iterations[subscript.partition];
    range.clipImage(subscript.coefficient, 0,
                    part[d].first == 0 ? -2 * Unbounded : part[d].first - subscript.least,
                    part[d].last == bounds[d].last ? 2 * Unbounded : part[d].last - subscript.greatest);
    if (range.empty())
      return std::nullopt;
  }
  return iterations;
}

NestArray::NestArray(const ArrayWords& words, Known known)
    : known(std::move(known)), geometry(words.geometry()), window(geometry.bounds) {
  const auto& owners = this->known.state.owners;
  if (!owners || words.has(owners->geometry))
    return;
  mapping = owners;
  geometry = owners->geometry;
  window = geometry.elementAt(this->known.offset);
  for (size_t d = 0; d < words.rank(); ++d)
    window[d].last += words.extent(d) - 1;
}

bool NestArray::isWritten() const {
  return std::ranges::any_of(accesses, [](const Access& access) { return access.stores() || access.adds(); });
}

Box NestArray::touched(const Access& access, const Box& iterations) const {
  Box box(geometry.bounds.rank());
  for (size_t d = 0; d < box.rank(); ++d) {
    const auto& [partition, coefficient, least, greatest] = access.subscripts[d];
    Span& span = box[d];
    if (least > greatest)
      continue;
    span = {least, greatest};
    if (partition >= 0) {
      const Span& range = iterations[partition];
      span.first += coefficient * (coefficient > 0 ? range.first : range.last);
      span.last += coefficient * (coefficient > 0 ? range.last : range.first);
      span.step = least == greatest ? std::abs(coefficient) : 1;
    }
    span.clip(window[d].first, window[d].last);
  }
  return box;
}

Nest::Nest(const int64_t* request, std::span<const Known> known) {
  const NarabiNest& header = take<NarabiNest>(request).front();
  stripped = header.stripped;
  inAnyOrder = header.running == NarabiInAnyOrder;
  const bool everywhere = header.running == NarabiEverywhere;
  const auto loops = take<NarabiPartition>(request, header.partitions);
  partitions.assign(loops.begin(), loops.end());
  allIterations = Box(loops.size());
  for (size_t loop = 0; loop < loops.size(); ++loop)
    allIterations[loop] = {loops[loop].least, loops[loop].greatest};

  std::vector<ArrayWords> words;
  words.reserve(header.arrays);
  arrays.reserve(header.arrays);
  for (int64_t index = 0; index < header.arrays; ++index)
    arrays.emplace_back(words.emplace_back(request), known[index]);

  if (everywhere)
    iterations.assign(size(), allIterations);
  for (int64_t index = 0; index < header.accesses; ++index) {
    const auto [which, mode] = take<NarabiAccess>(request).front();
    NestArray& array = arrays[which];
    Access access = readAccess(mode, words[which], array.window, request);
    const bool isHome = index == 0 && !everywhere;
    if ((isHome || access.stores() || access.adds()) && !array.mapping && !words[which].axes.empty())
      array.mapping = ownershipOf(words[which]);
    if (isHome)
      shareIterations(array, access);
    addExactly(array.accesses, std::move(access));
  }
}

std::pair<int, int> Nest::turnsAround(int runner, const NestArray& array) const {
  const auto boxOf = [&](int one) { return array.touched(array.accesses.front(), *iterations[one]); };
  const Box own = boxOf(runner);
  const auto nearest = [&](const auto& from, const auto& to) {
    const auto found = std::find_if(std::next(std::find(from, to, runner)), to,
                                    [&](int other) { return !boxOf(other).within(own).empty(); });
    return found == to ? -1 : *found;
  };
  return {nearest(active.rbegin(), active.rend()), nearest(active.begin(), active.end())};
}

void Nest::shareIterations(const NestArray& home, const Access& access) {
  homeElements = home.touched(access, allIterations).count();
  iterations.resize(size());
  // An array with no elements has no owners, but the loop may do other things.
  if (!home.mapping || home.geometry.bounds.empty()) {
    iterations[0] = allIterations;
    active = {0};
    return;
  }
  Access least = access;
  for (NarabiSubscript& subscript : least.subscripts)
    subscript.greatest = subscript.least;
  active.reserve(size());
  for (int owner = 0; owner < size(); ++owner) {
    iterations[owner] = iterationsOn(home.mapping->parts[owner], home.geometry.bounds, least, allIterations);
    if (iterations[owner])
      active.push_back(owner);
  }

  std::ranges::sort(active, [&](int one, int other) {
    for (size_t loop = 0; loop < partitions.size(); ++loop)
      if (const int64_t ahead = (*iterations[other])[loop].first - (*iterations[one])[loop].first)
        return ahead * partitions[loop].direction > 0;
    return false;
  });
}

} // namespace narabi::cluster
