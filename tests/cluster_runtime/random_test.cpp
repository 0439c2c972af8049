// Runs random statements on arrays with random mappings, and on their serial twins.

#include "model.h"
#include "pieces.h"
#include "world.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>
#include <random>

namespace cluster = narabi::cluster;

namespace {

class Program {
public:
  explicit Program(uint64_t seed) : random(seed) {
    for (size_t count = 0; count < ArrayCount; ++count) {
      std::vector<NarabiDimension> dimensions(oneIn(12) ? 5 : between(1, 3));
      for (auto& [lower, upper, stride] : dimensions) {
        lower = between(-2, 2);
        upper = lower + between(0, dimensions.size() > 3 ? 2 : 24 / std::ssize(dimensions));
      }
      usualMappings.push_back(anyMapping(arrays.emplace_back(dimensions)));
    }
  }

  /// Statements recur, so that plans are replayed and found stale.
  void run() {
    std::vector<uint64_t> statements(8);
    std::ranges::generate(statements, std::ref(random));
    std::mt19937_64 order = random;
    for (int count = 0; count < 20; ++count) {
      random.seed(statements[order() % statements.size()]);
      runStatement();
    }
    for (TestArray& array : arrays)
      array.makeWhole();
  }

private:
  static constexpr size_t ArrayCount = 3;
  using Storage = std::vector<uint64_t> TestArray::*;

  int64_t between(int64_t least, int64_t greatest) {
    return least + static_cast<int64_t>(random() % (greatest - least + 1));
  }
  bool oneIn(int64_t chances) { return between(1, chances) == 1; }
  int64_t anySign() { return oneIn(3) ? -1 : 1; }
  int64_t anyFactor() { return anySign() * (oneIn(3) ? between(2, 3) : 1); }

  Mapping anyMapping(const TestArray& array) {
    Mapping mapping(between(1, 2));
    for (NarabiAxis& axis : mapping) {
      axis.dimension = oneIn(10) ? -1 : between(0, std::ssize(array.dimensions) - 1);
      axis.stride = anyFactor();
      axis.offset = between(-2, 2);
      const auto [lower, upper, stride] = array.dimensions[std::max<int64_t>(axis.dimension, 0)];
      axis.lower = std::min(axis.stride * lower, axis.stride * upper) + between(-2, 2);
      axis.upper = std::max({axis.stride * lower, axis.stride * upper, axis.lower}) + between(0, 2);
      axis.blockSize = oneIn(5) ? between(1, 9) : 0;
      axis.format = oneIn(3) ? NarabiCyclic : NarabiBlock;
    }
    if (mapping.size() == 2 && cluster::size() % 2 == 0 && oneIn(2)) {
      mapping[0].ranks = 2;
      mapping[1].ranks = cluster::size() / 2;
    }
    return mapping;
  }

  Mapping mappingFor(size_t array) { return oneIn(4) ? anyMapping(arrays[array]) : usualMappings[array]; }

  /// Falls mostly inside the dimension. If `apart`, different iterations touch different elements.
  NarabiSubscript anySubscript(const NarabiDimension& dimension, const Request& request, int64_t partition,
                               bool apart) {
    if (partition < 0) {
      const int64_t least = between(dimension.lower - 1, dimension.upper);
      return fixed(least, least + between(0, 3));
    }
    const int64_t factor = anyFactor();
    const NarabiPartition& loop = request.partitions[partition];
    const int64_t least =
        dimension.lower - factor * (factor > 0 ? loop.least : loop.greatest) + between(-2, 2);
    return {partition, factor, least, least + between(0, apart ? std::abs(factor) - 1 : 2)};
  }

  Subscripts anySubscripts(const TestArray& array, const Request& request, bool apart = false) {
    Indices partitions(array.dimensions.size());
    for (int64_t& partition : partitions)
      partition = between(-1, std::ssize(request.partitions) - 1);
    if (apart) {
      std::iota(partitions.begin(), partitions.begin() + std::ssize(request.partitions), 0);
      std::ranges::shuffle(partitions, random);
    }
    Subscripts subscripts;
    for (size_t d = 0; d < partitions.size(); ++d)
      subscripts.push_back(anySubscript(array.dimensions[d], request, partitions[d], apart));
    return subscripts;
  }

  void runStatement() {
    const size_t chosen = between(0, ArrayCount - 1);
    switch (between(0, 13)) {
    case 0: return arrays[chosen].makeWhole();
    case 1: return arrays[chosen].spread(mappingFor(chosen));
    case 2: return fetchElement(arrays[chosen]);
    case 3: return collectAndKeep(arrays[chosen]);
    case 4: return readEverywhere(arrays[chosen]);
    case 5:
    case 6: return sweep(chosen);
    default: return runNest(chosen);
    }
  }

  void fetchElement(TestArray& array) {
    const int64_t element = between(0, array.size() - 1), bytes = sizeof(uint64_t);
    const int64_t first = addressOf(array.values.data()), place = addressOf(&array.values[element]);
    narabi_fetch_element(&first, &place, &bytes);
    CHECK(array.values[element] == array.serial[element]);
    array.values[element] = ++array.serial[element];
  }

  void collectAndKeep(TestArray& array) {
    const int64_t itemBytes = 4 * between(1, 3), total = array.size() * 8;
    if (itemBytes > total)
      return;
    const int64_t offset = 4 * between(0, (total - itemBytes) / 4);
    const int64_t stride = anySign() * (itemBytes + (oneIn(2) ? 0 : 4 * between(0, 12)));
    const int64_t count =
        between(0, (stride > 0 ? total - itemBytes - offset : offset) / std::abs(stride)) + 1;
    char* const first = reinterpret_cast<char*>(array.values.data()) + offset;
    char* const twin = reinterpret_cast<char*>(array.serial.data()) + offset;

    const std::vector<uint64_t> before = array.values;
    std::vector<char> buffer(count * itemBytes);
    cluster::collect(first, count, itemBytes, stride, cluster::rank() == 0 ? buffer.data() : nullptr);
    CHECK(array.values == before);
    for (int64_t item = 0; item < count; ++item) {
      char* const inBuffer = &buffer[item * itemBytes];
      CHECK(cluster::rank() != 0 || std::memcmp(inBuffer, twin + item * stride, itemBytes) == 0);
      std::memset(inBuffer, static_cast<int>(between(0, 255)), itemBytes);
      std::memcpy(twin + item * stride, inBuffer, itemBytes);
    }
    cluster::keep(first, count, itemBytes, stride, buffer.data());
    array.expectSpread(array.spreadBy);
  }

  void readEverywhere(const TestArray& array) {
    Request request{.running = NarabiEverywhere, .arrays = {array.words({})}};
    request.accesses = {{0, NarabiRead, anySubscripts(array, request)}};
    request.run();
    for (const int64_t element : array.touched(request.accesses[0].subscripts, {}))
      CHECK(array.values[element] == array.serial[element]);
  }

  void perform(const Request& request, const Indices& iteration, Storage storage) {
    uint64_t value = std::accumulate(iteration.begin(), iteration.end(), uint64_t{5},
                                     [](uint64_t hash, int64_t index) { return hash * 31 + index; });
    for (const auto& [array, mode, subscripts] : request.accesses)
      if (mode <= NarabiReadNew)
        for (const int64_t element : arrays[array].touched(subscripts, iteration))
          value = value * 33 + (arrays[array].*storage)[element];
    for (const auto& [array, mode, subscripts] : request.accesses) {
      if (mode <= NarabiReadNew)
        continue;
      for (const int64_t element : arrays[array].touched(subscripts, iteration)) {
        uint64_t& target = (arrays[array].*storage)[element];
        if (mode == NarabiOverwrite)
          target = value;
        else if (mode == NarabiCombine || element % 3 != 0)
          target += value;
      }
    }
  }

  /// Runs a request both ways. Each rank's first iteration is shared, to check their order.
  void compare(const Request& request, const std::vector<Mapping>& mappings) {
    const Request::Access& home = request.accesses.front();
    const TestArray& homeArray = arrays[home.array];
    const std::vector<int> owners = homeArray.owners(mappings[home.array]);
    int64_t expectedCount = 0;
    Indices expectedOrder;
    forEachIndex(request.partitions, [&](const Indices& iteration) {
      perform(request, iteration, &TestArray::serial);
      Indices place;
      for (const auto& [partition, coefficient, least, greatest] : home.subscripts) {
        const auto [lower, upper, stride] = homeArray.dimensions[place.size()];
        place.push_back(
            std::clamp(least + (partition < 0 ? 0 : coefficient * iteration[partition]), lower, upper));
      }
      const int owner = owners[homeArray.elementAt(place)];
      expectedCount += owner == cluster::rank();
      if (std::ranges::count(expectedOrder, owner) == 0)
        expectedOrder.push_back(owner);
    });
    request.run([&](const Indices& iteration) {
      perform(request, iteration, &TestArray::values);
      --expectedCount;
    });
    // Iterations that must keep their order do not follow a cyclic home.
    const bool followsHome = request.running != NarabiInOrder ||
                             std::ranges::count(mappings[home.array], NarabiCyclic, &NarabiAxis::format) == 0;
    CHECK(expectedCount == 0 || !followsHome);
    if (oneIn(4) && followsHome)
      expectShares(expectedOrder);
    for (const auto& access : request.accesses)
      if (access.mode > NarabiReadNew)
        arrays[access.array].expectSpread(mappings[access.array]);
  }

  static void expectShares(const Indices& order) {
    int64_t sharer = cluster::rank(), shares = 0;
    const int64_t count = 1, scalars[] = {addressOf(&sharer), sizeof sharer};
    narabi_offer_share(&count, scalars);
    narabi_collect_shares(&shares);
    CHECK(shares == std::ssize(order));
    for (int64_t share = 0; share < shares; ++share) {
      narabi_take_share(&count, scalars, &share);
      CHECK(sharer == order[share]);
    }
  }

  std::vector<Mapping> listArrays(Request& request, size_t home) {
    std::vector<Mapping> mappings;
    for (size_t array = 0; array < ArrayCount; ++array) {
      mappings.push_back(array != home && oneIn(5) ? Mapping{} : mappingFor(array));
      request.arrays.push_back(arrays[array].words(mappings.back()));
    }
    return mappings;
  }

  /// One or two arrays are written, and the others are read.
  void runNest(size_t home) {
    Request request{.site = between(0, 2), .running = oneIn(2) ? NarabiOverlapping : NarabiInOrder};
    request.partitions.resize(between(0, 2));
    for (NarabiPartition& partition : request.partitions) {
      const int64_t least = between(-3, 3);
      partition = {least, least + between(0, 20 / std::ssize(request.partitions)), anySign()};
    }
    const std::vector<Mapping> mappings = listArrays(request, home);
    for (size_t count = 0; count < ArrayCount; ++count) {
      const auto index = static_cast<int64_t>((home + count) % ArrayCount);
      const TestArray& array = arrays[index];
      if (oneIn(2)) {
        for (int64_t reads = between(1, 3); reads > 0; --reads)
          request.accesses.push_back({index, NarabiRead, anySubscripts(array, request)});
      } else if (array.dimensions.size() < request.partitions.size() || oneIn(4)) {
        request.accesses.push_back({index, NarabiCombine, anySubscripts(array, request)});
      } else {
        addStores(request, index);
      }
    }
    compare(request, mappings);
  }

  void addStores(Request& request, int64_t index) {
    Request::Access store{index, oneIn(2) ? NarabiWrite : NarabiOverwrite,
                          anySubscripts(arrays[index], request, true)};
    const auto split = [&](int64_t partition) {
      return std::ranges::count(store.subscripts, partition, &NarabiSubscript::partition) > 1;
    };
    if (split(0) || split(1))
      store.mode = NarabiWrite;
    request.accesses.push_back(store);
    // A second store, into the gaps of the first but from other iterations.
    for (NarabiSubscript& subscript : store.subscripts) {
      if (std::abs(subscript.coefficient) > 1 && subscript.least == subscript.greatest) {
        subscript.least = subscript.greatest += subscript.coefficient + 1;
        request.accesses.push_back(store);
        return;
      }
    }
  }

  /// Gauss-Seidel over the first two dimensions, in any direction.
  void sweep(size_t home) {
    const TestArray& array = arrays[home];
    const int64_t loops = std::min<int64_t>(std::ssize(array.dimensions), 2);
    Request request{.site = 3, .stripped = between(-1, loops - 1)};
    Subscripts centre;
    for (const auto [lower, upper, stride] : array.dimensions) {
      const int64_t d = std::ssize(centre);
      centre.push_back(d < loops ? near(d) : fixed(lower, upper));
      if (d < loops)
        request.partitions.push_back({lower, upper, anySign()});
    }
    const std::vector<Mapping> mappings = listArrays(request, home);
    const auto index = static_cast<int64_t>(home);
    request.accesses.push_back({index, NarabiWrite, centre});
    for (int64_t d = 0; d < loops; ++d) {
      for (const NarabiMode mode : {NarabiReadNew, NarabiRead}) {
        const int64_t distance =
            between(1, 3) * request.partitions[d].direction * (mode == NarabiRead ? 1 : -1);
        request.accesses.push_back({index, mode, centre});
        request.accesses.back().subscripts[d] = near(d, distance, distance);
      }
    }
    compare(request, mappings);
  }

  std::mt19937_64 random;
  std::deque<TestArray> arrays;
  std::vector<Mapping> usualMappings;
};

} // namespace

void testAtRandom(uint64_t seed) {
  currentSeed = seed;
  Program(seed).run();
}
