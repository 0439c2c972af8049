#include "overlap.h"

#include "environment.h"
#include "world.h"

namespace narabi::cluster {
namespace {

/// Under whatever name.
bool isWritten(const Nest& nest, int index) {
  const auto originOf = [&](int64_t array) {
    while (nest.arrays[array].known.sameAs >= 0)
      array = nest.arrays[array].known.sameAs;
    return array;
  };
  for (int other = 0; other < std::ssize(nest.arrays); ++other)
    if (nest.arrays[other].isWritten && originOf(other) == originOf(index))
      return true;
  return false;
}

} // namespace

void planOverlap(const Nest& nest, Plan& plan) {
  if (nest.running != NarabiOverlapping || plan.fetch.empty() || !plan.handovers.empty() ||
      plan.strips.front().hasGaps())
    return;
  int64_t moved = 0;
  for (const Messages* direction : {&plan.fetch.sends, &plan.fetch.receives})
    for (const Message& message : *direction)
      for (const Patch& patch : message.patches) {
        if (isWritten(nest, patch.array))
          return;
        moved += patch.bytes / nest.arrays[patch.array].geometry.elementBytes;
      }
  // A peer that needs a long message at once would wait for all of this rank's interior.
  constexpr int64_t LeastElementsForEachMoved = 4;
  static const bool isForced = countInEnvironment("NARABI_STRIPS") != 0;
  if (!isForced && moved * LeastElementsForEachMoved > nest.homeElements / std::ssize(nest.active))
    return;

  std::optional<Box> interior = plan.strips.front();
  for (const NestArray& array : nest.arrays)
    for (const Access& access : array.accesses)
      if (const auto& owners = array.known.state.owners;
          interior && owners && access.reads() && !plan.fetch.receives.empty())
        interior = owners->parts[rank()].hasGaps()
                       ? std::nullopt
                       : array.iterationsOn(owners->parts[rank()], access, *interior);
  if (!interior)
    return;
  subtract(plan.strips, *interior);
  plan.strips.insert(plan.strips.begin(), *interior);
  plan.overlaps = true;
}

} // namespace narabi::cluster
