#include "model.h"

#include "grid.h"
#include "pieces.h"
#include "registry.h"
#include "world.h"

#include <algorithm>
#include <cstdio>

namespace cluster = narabi::cluster;

namespace {

template <class Record> void append(Indices& words, const std::vector<Record>& records) {
  const auto* first = reinterpret_cast<const int64_t*>(records.data());
  words.insert(words.end(), first, first + records.size() * cluster::WordsIn<Record>);
}

} // namespace

void fail(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: rank %d of %d, seed %lu: %s\n", file, line, cluster::rank(), cluster::size(),
               currentSeed, condition);
  cluster::abortJob(1);
}

void forEachIndex(const std::vector<NarabiPartition>& ranges,
                  const std::function<void(const Indices&)>& visit) {
  Indices index(ranges.size());
  const std::function<void(size_t)> loop = [&](size_t depth) {
    if (depth == ranges.size())
      return visit(index);
    const auto [least, greatest, direction, takesSteps] = ranges[depth];
    for (int64_t trip = 0; trip <= greatest - least; ++trip) {
      index[depth] = direction > 0 ? least + trip : greatest - trip;
      loop(depth + 1);
    }
  };
  loop(0);
}

TestArray::TestArray(std::vector<NarabiDimension> bounds) : dimensions(std::move(bounds)) {
  int64_t count = 1;
  for (const NarabiDimension& dimension : dimensions)
    count *= cluster::extentOf(dimension);
  for (int64_t element = 0; element < count; ++element)
    values.push_back(element * 7919 + 1);
  serial = values;
}

// The C++ library frees the storage without passing through the wrapper.
TestArray::~TestArray() {
  cluster::forgetFreed(values.data());
}

int64_t TestArray::elementAt(const Indices& subscripts) const {
  int64_t element = 0;
  for (size_t d = dimensions.size(); d-- > 0;) {
    if (subscripts[d] < dimensions[d].lower || subscripts[d] > dimensions[d].upper)
      return -1;
    element = element * cluster::extentOf(dimensions[d]) + subscripts[d] - dimensions[d].lower;
  }
  return element;
}

std::vector<int64_t> TestArray::touched(const Subscripts& subscripts, const Indices& iteration) const {
  std::vector<NarabiPartition> ranges;
  for (const auto& [partition, coefficient, least, greatest] : subscripts) {
    const int64_t base = partition < 0 ? 0 : coefficient * iteration[partition];
    ranges.push_back({base + least, base + greatest, 1});
  }
  std::vector<int64_t> elements;
  forEachIndex(ranges, [&](const Indices& place) {
    if (const int64_t element = elementAt(place); element >= 0)
      elements.push_back(element);
  });
  return elements;
}

Mapping TestArray::byColumns() const {
  return {{std::ssize(dimensions) - 1, 1, 0, dimensions.back().lower, dimensions.back().upper, 0, 0}};
}

std::vector<int> TestArray::owners(const Mapping& mapping) const {
  const Indices grid = cluster::chooseGrid(mapping, cluster::size());
  std::vector<NarabiPartition> ranges;
  ranges.reserve(dimensions.size());
  for (const auto [lower, upper, stride] : dimensions)
    ranges.push_back({lower, upper, 1});
  std::vector<int> result(size());
  forEachIndex(ranges, [&](const Indices& place) {
    int64_t owner = 0;
    for (size_t a = mapping.size(); a-- > 0;) {
      const NarabiAxis& axis = mapping[a];
      const int64_t position = axis.offset + (axis.dimension < 0 ? 0 : axis.stride * place[axis.dimension]);
      if (axis.format == NarabiCyclic) {
        const int64_t turn = cluster::divideDown(position - axis.lower, std::max<int64_t>(axis.blockSize, 1));
        owner = owner * grid[a] + (turn % grid[a] + grid[a]) % grid[a];
        continue;
      }
      const int64_t block = std::max(axis.blockSize, (axis.upper - axis.lower + grid[a]) / grid[a]);
      owner = owner * grid[a] + (std::clamp(position, axis.lower, axis.upper) - axis.lower) / block;
    }
    result[elementAt(place)] = static_cast<int>(owner);
  });
  return result;
}

Indices TestArray::words(const Mapping& mapping, NarabiLifetime lifetime) const {
  Indices result{addressOf(values.data()), sizeof(uint64_t),    lifetime,
                 std::ssize(dimensions),   std::ssize(mapping), 0};
  append(result, dimensions);
  append(result, mapping);
  return result;
}

void TestArray::expectSpread(const Mapping& mapping) {
  spreadBy = mapping;
  CHECK(cluster::isSpread(values.data()) == (!mapping.empty() && cluster::size() > 1 && size() > 0));
  if (mapping.empty())
    return CHECK(values == serial);
  const std::vector<int> owner = owners(mapping);
  for (int64_t element = 0; element < size(); ++element) {
    if (owner[element] == cluster::rank())
      CHECK(values[element] == serial[element]);
    else if (const auto* entry = cluster::findSpread(addressOf(values.data()));
             entry->changed.contains(entry->owners().geometry.elementAt(element)))
      values[element] = 0xdead0000 + cluster::rank();
  }
}

void TestArray::spread(const Mapping& mapping, NarabiLifetime lifetime) {
  narabi_spread(words(mapping, lifetime).data());
  if (spreadBy.empty())
    expectSpread(mapping);
}

void TestArray::makeWhole() {
  const int64_t address = addressOf(values.data() + size() / 2);
  narabi_make_whole(&address);
  expectWhole();
}

Indices Request::words() const {
  Indices result{site, std::ssize(partitions), std::ssize(arrays), std::ssize(accesses), running, stripped};
  append(result, partitions);
  for (const Indices& array : arrays)
    append(result, array);
  for (const auto& [array, mode, subscripts] : accesses) {
    append(result, Indices{array, mode, mode == NarabiCombine ? NarabiAdd : 0, numbers, 0});
    append(result, subscripts);
  }
  return result;
}

int64_t Request::run(const std::function<void(const Indices&)>& body) const {
  int64_t strips = 0;
  narabi_begin_nest(words().data(), &strips);
  if (running == NarabiEverywhere) {
    if (body)
      body({});
    return strips;
  }
  for (int64_t strip = 0; strip < strips; ++strip) {
    int64_t bounds[3 * NarabiMaxAxes];
    narabi_next_strip(bounds);
    std::vector<NarabiPartition> ranges = partitions;
    for (size_t loop = 0; loop < ranges.size(); ++loop) {
      ranges[loop].least = bounds[3 * loop];
      ranges[loop].greatest = bounds[3 * loop + 1];
      CHECK(ranges[loop].least <= ranges[loop].greatest);
    }
    if (body)
      forEachIndex(ranges, body);
  }
  narabi_end_nest();
  return strips;
}
