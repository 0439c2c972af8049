#include "lone_nest.h"

#include "request.h"
#include "strips.h"
#include "world.h"

#include <array>
#include <set>

namespace narabi::cluster::lone {
namespace {

struct LoneNest {
  std::array<NarabiPartition, NarabiMaxAxes> partitions;
  int64_t partitionCount;
  int64_t stage, lastStage, notedAccesses;
};

/// An inspector may call procedures with nests of their own, which are local code.
LoneNest& current() {
  static LoneNest outermost, inner;
  return localDepth() == 0 ? outermost : inner;
}

} // namespace

void begin(const int64_t* request) {
  const NarabiNest& header = take<NarabiNest>(request).front();
  if (header.running == NarabiEverywhere)
    return;
  current().partitionCount = header.partitions;
  std::ranges::copy(take<NarabiPartition>(request, header.partitions), current().partitions.begin());
}

void nextStrip(int64_t* ranges) {
  for (int64_t loop = 0; loop < current().partitionCount; ++loop)
    giveRange({current().partitions[loop].least, current().partitions[loop].greatest},
              ranges + WordsForRange * loop);
}

void beginInspected(const int64_t* request) {
  begin(request);
  LoneNest& nest = current();
  nest.stage = nest.lastStage = nest.notedAccesses = 0;
  const NarabiNest& header = take<NarabiNest>(request).front();
  static auto& inspected = *new std::set<int64_t>;
  if (localDepth() > 0 || !inspected.insert(header.site).second)
    return;
  take<NarabiPartition>(request, header.partitions);
  std::vector<int64_t> ranks;
  while (std::ssize(ranks) < header.arrays)
    ranks.push_back(ArrayWords(request).header->rank);
  for (int64_t index = 0; index < header.accesses; ++index) {
    const NarabiAccess& access = take<NarabiAccess>(request).front();
    take<NarabiSubscript>(request, ranks[access.array]);
    nest.lastStage = std::max(nest.lastStage, access.stage);
    nest.notedAccesses += access.stage != 0 ? 1 : 0;
  }
}

int64_t nextStage(int64_t* own) {
  LoneNest& nest = current();
  for (int64_t access = 0; access < nest.notedAccesses; ++access) {
    *own++ = -Unbounded;
    *own++ = Unbounded;
  }
  return nest.stage < nest.lastStage ? ++nest.stage : 0;
}

} // namespace narabi::cluster::lone
