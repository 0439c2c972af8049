#include "pipeline.h"

#include "environment.h"
#include "world.h"

namespace narabi::cluster {
namespace {

bool readsNew(const Access& access) {
  return access.mode == NarabiReadNew || access.mode == NarabiUpdateInTurn;
}

/// The same on all ranks.
int64_t countStrips(const Nest& nest) {
  if (nest.stripped < 0)
    return 1;
  const int64_t trips = nest.allIterations[nest.stripped].count();
  if (std::ranges::any_of(nest.active,
                          [&](int one) { return (*nest.iterations[one])[nest.stripped].count() < trips; }))
    return 1;
  static const int64_t chosen = countInEnvironment("NARABI_STRIPS");
  if (chosen != 0)
    return std::min(chosen, trips);

  // With s strips, filling a pipeline of p ranks adds (p - 1) / s to its time. But a narrow strip wastes
  // cache lines, and one with little work does not pay for its message.
  constexpr int64_t StripsPerRank = 32, LeastTrips = 24, LeastElements = 1024;
  const int64_t ranks = std::ssize(nest.active);
  return std::max<int64_t>(
      std::min({StripsPerRank * (ranks - 1), trips / LeastTrips, nest.homeElements / ranks / LeastElements}),
      1);
}

class Pipeline {
public:
  Pipeline(const Nest& nest, Plan& plan) : nest(nest), plan(plan), strips(countStrips(nest)) {}

  void build() {
    const int self = rank();
    for (int64_t strip = 0; strip < strips; ++strip)
      plan.strips.push_back(stripOf(self, strip));
    plan.handovers.resize(strips + 1);
    bool upstream = true;
    for (const int peer : nest.active) {
      upstream &= peer != self;
      for (int index = 0; peer != self && index < std::ssize(nest.arrays); ++index)
        upstream ? connect(index, peer, self) : connect(index, self, peer);
    }
  }

private:
  Box stripOf(int runner, int64_t strip) const {
    Box iterations = *nest.iterations[runner];
    if (strips > 1) {
      const bool rises = nest.partitions[nest.stripped].direction > 0;
      iterations[nest.stripped] = iterations[nest.stripped].part(rises ? strip : strips - 1 - strip, strips);
    }
    return iterations;
  }

  /// After each strip the writer sends whatever of it the reader will read, and the reader takes that before
  /// its own strip of the same number.
  void connect(int index, int writer, int reader) {
    const NestArray& array = nest.arrays[index];
    if (!array.accesses.empty() && array.accesses.front().mode == NarabiUpdateInTurn &&
        nest.turnsAround(writer, array).second != reader)
      return;
    std::vector<std::pair<const Access*, Box>> flows;
    for (const Access& read : array.accesses) {
      if (!readsNew(read))
        continue;
      const Box needed = array.touched(read, *nest.iterations[reader]);
      for (const Access& store : array.accesses)
        if (store.stores() && !array.touched(store, *nest.iterations[writer]).within(needed).empty())
          flows.emplace_back(&store, needed);
    }
    const bool sends = writer == rank();
    for (int64_t strip = 0; strip < strips && !flows.empty(); ++strip) {
      Transfers transfers(plan.handovers[strip + sends], index, array.geometry);
      for (const auto& [store, needed] : flows) {
        const Box box = array.touched(*store, stripOf(writer, strip)).within(needed);
        sends ? transfers.send(reader, box) : transfers.receive(writer, box);
      }
    }
  }

  const Nest& nest;
  Plan& plan;
  const int64_t strips;
};

} // namespace

void planStrips(const Nest& nest, Plan& plan) {
  const bool flows = std::ranges::any_of(nest.arrays, [](const NestArray& array) {
    return array.isWritten && std::ranges::any_of(array.accesses, readsNew);
  });
  if (flows && nest.active.size() > 1)
    Pipeline(nest, plan).build();
  if (std::ranges::all_of(plan.handovers, &Schedule::empty)) {
    plan.handovers.clear();
    plan.strips = {*nest.iterations[rank()]};
  }
}

void planWavefront(const Nest& nest, Plan& plan) {
  // On a grid, the ranks of one diagonal finish together.
  const auto diagonalOf = [&](int runner) {
    double diagonal = 0;
    for (size_t loop = 0; loop < nest.partitions.size(); ++loop) {
      const Span& own = (*nest.iterations[runner])[loop];
      const Span& middle = (*nest.iterations[nest.active[nest.active.size() / 2]])[loop];
      diagonal += static_cast<double>(own.first * nest.partitions[loop].direction) /
                  static_cast<double>(middle.count());
    }
    return diagonal;
  };
  std::vector<int> order = nest.active;
  std::ranges::sort(order, {}, [&](int runner) { return std::pair(diagonalOf(runner), runner); });
  for (int idle = 0; idle < size(); ++idle)
    if (!nest.iterations[idle])
      order.push_back(idle);
  const auto self = std::ranges::find(order, rank());
  plan.upstream = self == order.begin() ? -1 : self[-1];
  plan.downstream = self + 1 == order.end() ? -1 : self[1];
}

} // namespace narabi::cluster
