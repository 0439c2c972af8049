#include "nest.h"

#include "mappings.h"
#include "world.h"

namespace narabi::cluster {
namespace {

Access readAccess(const NarabiAccess& header, const ArrayWords& array, const int64_t*& words) {
  Access access{static_cast<NarabiMode>(header.mode), Merge::Replace, header.stage};
  if (access.combines())
    access.merge = {static_cast<NarabiOperation>(header.operation),
                    static_cast<NarabiNumbers>(header.numbers), array.header->elementBytes};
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
  access.subscripts.resize(array.rank(), {.partition = -1});
  return access;
}

/// `owned`, and all that lies beyond the ends of `bounds` that it holds.
Span withBeyond(const Span& owned, const Span& bounds) {
  SpanBuilder all;
  if (owned.first == bounds.first)
    all.add({-Unbounded, bounds.first - 1});
  all.add(owned);
  if (owned.last == bounds.last)
    all.add({bounds.last + 1, Unbounded});
  return all.take();
}

} // namespace

NestArray::NestArray(const ArrayWords& words, Known known)
    : known(std::move(known)), geometry(words.geometry()), section(geometry.bounds) {
  const auto& owners = this->known.state.owners;
  if (owners) {
    geometry = owners->geometry;
    section = *Section::find(words, geometry, this->known.offset * geometry.elementBytes);
  }
  if (owners || words.isContiguous())
    mapping = mappingOf(words, owners);
}

Box NestArray::touched(const Access& access, const Box& iterations) const {
  Box box(section.bounds.rank());
  for (size_t d = 0; d < box.rank(); ++d) {
    const auto& [partition, coefficient, least, greatest] = access.subscripts[d];
    if (least > greatest)
      continue;
    box[d] = {least, greatest};
    if (partition >= 0) {
      Span range = iterations[partition];
      range.clipImage(coefficient, 0, -greatest, section.bounds[d].last - least);
      box[d] = range.image(coefficient, least, greatest);
    }
    box[d].clip(0, section.bounds[d].last);
  }
  return section.inArray(box);
}

std::optional<Box> NestArray::iterationsOn(const Box& part, const Access& access, Box iterations) const {
  const Box owned = section.inSection(part);
  if (owned.empty())
    return std::nullopt;
  for (size_t d = 0; d < owned.rank(); ++d) {
    const auto& [partition, coefficient, least, greatest] = access.subscripts[d];
    const Span& bounds = section.bounds[d];
    Span once{0, 0};
    Span& range = partition < 0 ? once : iterations[partition];
    if (!owned[d].hasGaps())
      range.clipImage(coefficient, 0, owned[d].first == 0 ? -2 * Unbounded : owned[d].first - least,
                      owned[d].last == bounds.last ? 2 * Unbounded : owned[d].last - greatest);
    else
      range = range.meet(withBeyond(owned[d], bounds).preimage(partition < 0 ? 1 : coefficient, least));
    if (range.empty())
      return std::nullopt;
  }
  return iterations;
}

Nest::Nest(const int64_t* request, std::span<const Known> known, const Variant* variant) {
  const NarabiNest& header = take<NarabiNest>(request).front();
  stripped = header.stripped;
  running = static_cast<NarabiRunning>(header.running);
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

  iterations.assign(size(), running == NarabiEverywhere ? std::optional(allIterations) : std::nullopt);
  for (int64_t index = 0; index < header.accesses; ++index) {
    const NarabiAccess& given = take<NarabiAccess>(request).front();
    NestArray& array = arrays[given.array];
    Access access = readAccess(given, words[given.array], request);
    array.isWritten = array.isWritten || access.stores() || access.combines();
    if (index == 0 && running != NarabiEverywhere) {
      if (variant && !variant->iterations.empty())
        cut(0, [&](int runner) { return variant->iterations[runner]; });
      else if (access.stage != 0)
        cutIntoBlocks(0);
      else
        followHome(array, (array.mapping ? array.mapping : mappingOf(words[given.array], nullptr)).get(),
                   access);
      orderActive();
    }
    if (access.stage == 0 || (variant && variant->takesBoxes)) {
      array.accesses.push_back(std::move(access));
      continue;
    }
    const auto& present = array.known.state.owners;
    noted.push_back({static_cast<int>(given.array), access.mode, access.merge, access.stage,
                     array.known.offset, array.section.bounds.count(),
                     access.mode == NarabiRead && present ? present : array.mapping});
  }
  for (const NotedAccess& store : noted)
    for (NotedAccess& access : noted)
      if (store.mode == NarabiWrite && running == NarabiInOrder && access.array == store.array) {
        access.isContested = true;
        // Only an owner that hears of both a load and a store can find their conflict.
        access.owners = store.owners;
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

void Nest::followHome(const NestArray& home, const Ownership* mapping, Access access) {
  homeElements = home.touched(access, allIterations).count();
  // An array with no elements has no owners, but the loop may do other things.
  if (!mapping || home.section.bounds.empty()) {
    iterations[0] = allIterations;
    return;
  }
  homeDigest = mapping->digest;
  for (NarabiSubscript& subscript : access.subscripts)
    subscript.greatest = subscript.least;
  for (int owner = 0; owner < size(); ++owner)
    iterations[owner] = home.iterationsOn(mapping->parts[owner], access, allIterations);
  for (size_t loop = 0; running == NarabiInOrder && loop < partitions.size(); ++loop)
    if (std::ranges::any_of(iterations, [&](const auto& own) { return own && (*own)[loop].hasGaps(); }))
      cutIntoBlocks(loop);
}

void Nest::cutIntoBlocks(size_t partition) {
  const Span all = allIterations[partition];
  const int64_t length = divideUp(all.count(), size());
  cut(partition, [&](int runner) {
    return all.meet({all.first + runner * length, all.first + (runner + 1) * length - 1});
  });
}

template <class ShareOf> void Nest::cut(size_t partition, ShareOf shareOf) {
  for (int runner = 0; runner < size(); ++runner) {
    Box own = allIterations;
    own[partition] = shareOf(runner);
    iterations[runner] = own.empty() ? std::nullopt : std::optional(std::move(own));
  }
}

void Nest::orderActive() {
  active.reserve(size());
  for (int runner = 0; runner < size(); ++runner)
    if (iterations[runner])
      active.push_back(runner);
  std::ranges::sort(active, [&](int one, int other) {
    for (size_t loop = 0; loop < partitions.size(); ++loop) {
      const Span &ones = (*iterations[one])[loop], &others = (*iterations[other])[loop];
      if (const int64_t ahead =
              partitions[loop].direction > 0 ? others.first - ones.first : ones.last - others.last)
        return ahead > 0;
    }
    return false;
  });
}

} // namespace narabi::cluster
