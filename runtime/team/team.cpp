// Cuts a loop into chunks and hands them to threads.
#include "cpu.h"
#include "float_status.h"
#include "team/chunks.h"
#include "team/openmp.h"
#include "team/threads.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace narabi {
namespace {

/// In cycles: enough that the calls around a chunk cost about 1%.
constexpr double WorkPerChunk = 8000;

/// Threads do a scan's first pass twice and wait for one another, so they need more work than other loops do.
constexpr double OrderedWorkDiscount = 8;

/// Few enough that the chunks of a forced loop often have several iterations.
constexpr int64_t ForcedChunks = 7;

struct Team {
  NarabiTeam head;
  int64_t schedule;
  FloatModes modes;
  char restOfCacheLine[64]; ///< Keeps what workers write away from what they read.
  std::atomic<int64_t> nextChunk;
  std::atomic<uint32_t> workersFlags;
  int64_t plannersChunks;
};
static_assert(sizeof(Team) <= NarabiTeamWords * sizeof(int64_t));

/// A worker may also serve the user's own regions, which must find it as they left it.
struct OwnStatus {
  FloatModes modes;
  uint32_t flags;
};
thread_local OwnStatus ownStatus;

int64_t divideUp(int64_t count, int64_t size) {
  return (count - 1) / size + 1;
}

int64_t roundUp(int64_t count, int64_t granule) {
  if ((granule & (granule - 1)) == 0)
    return ((count - 1) | std::max<int64_t>(granule - 1, 0)) + 1;
  return divideUp(count, granule) * granule;
}

void cut(NarabiTeam& team, int64_t trips, int64_t chunkSize) {
  team.chunkSize = chunkSize;
  team.chunks = divideUp(trips, chunkSize);
}

void planForced(NarabiTeam& team, int64_t trips, int64_t schedule) {
  cut(team, trips, schedule == NarabiOrdered ? int64_t{NarabiStretch} : divideUp(trips, ForcedChunks));
  team.threads = team.chunks > 1 ? threadLimit() : 1;
}

void planOrdered(NarabiTeam& team, int64_t trips, double work) {
  team.threads = threadsFor(work / OrderedWorkDiscount, trips / (NarabiShortestShared / 2));
  if (team.threads > 1)
    cut(team, trips, NarabiOrderedChunk);
}

void planUnordered(NarabiTeam& team, int64_t trips, double work, int64_t granule) {
  // A power of two divides evenly among the usual numbers of threads.
  const auto affordable = static_cast<uint64_t>(std::min(work / WorkPerChunk, double{NarabiMaxChunks}));
  cut(team, trips, roundUp(divideUp(trips, static_cast<int64_t>(std::bit_floor(affordable))), granule));
  team.threads = threadsFor(work, team.chunks);
}

[[gnu::noinline]] void planShared(Team& team, int64_t trips, double work, int64_t granule, int64_t schedule) {
  if (work < 0)
    planForced(team.head, trips, schedule);
  else if (schedule == NarabiOrdered)
    planOrdered(team.head, trips, work);
  else
    planUnordered(team.head, trips, work, granule);
  if (schedule == NarabiSeamless && work >= 0)
    cut(team.head, trips, roundUp(divideUp(trips, team.head.threads), granule));
  team.schedule = schedule;
  team.modes = floatModes();
  team.nextChunk.store(0, std::memory_order_relaxed);
  team.workersFlags.store(0, std::memory_order_relaxed);
}

/// The chunk after `previous` for thread `thread` of a region, or -1.
int64_t claimChunk(Team& team, int64_t thread, int64_t previous) {
  const int64_t chunks = team.head.chunks;
  if (team.schedule > NarabiSeamless) {
    const int64_t next = team.nextChunk.fetch_add(1, std::memory_order_relaxed);
    return next < chunks ? next : -1;
  }
  const int64_t threads = omp_get_num_threads();
  const int64_t next = previous < 0 ? chunks * thread / threads : previous + 1;
  return (next + 1) * threads <= chunks * (thread + 1) ? next : -1;
}

void join(Team& team, bool isPlanner) {
  if (isPlanner) {
    team.plannersChunks = 0;
    return noteOwnShareBegins();
  }
  ownStatus = {floatModes(), raisedFlags()};
  resetFloatStatus(team.modes);
}

void leave(Team& team, bool isPlanner) {
  if (isPlanner)
    return noteOwnShareEnds(team.plannersChunks, team.head.chunks);
  team.workersFlags.fetch_or(raisedFlags(), std::memory_order_relaxed);
  resetFloatStatus(ownStatus.modes);
  raiseFlags(ownStatus.flags);
}

} // namespace

int64_t nextChunk(NarabiTeam& team, int64_t previous) {
  // There is no region of ours, so OpenMP's thread numbers would be those of the user's.
  if (team.threads == 1)
    return previous + 1 < team.chunks ? previous + 1 : -1;
  Team& shared = reinterpret_cast<Team&>(team);
  const int thread = omp_get_thread_num();
  if (previous < 0)
    join(shared, thread == 0);
  const int64_t chunk = claimChunk(shared, thread, previous);
  if (chunk < 0)
    leave(shared, thread == 0);
  else if (thread == 0)
    ++shared.plannersChunks;
  return chunk;
}

void finishRegion(NarabiTeam& team) {
  raiseFlags(reinterpret_cast<Team&>(team).workersFlags.load(std::memory_order_relaxed));
  noteRegionEnd(team.threads);
}

} // namespace narabi

using namespace narabi;

void narabi_plan(NarabiTeam* team, const int64_t* trips, const double* work, const int64_t* granule,
                 const int64_t* schedule) {
  *team = {vectorStatus().traps ? 0 : vectorLevel(), 1, 1, roundUp(*trips, *granule), *trips};
  if (team->level > 0 && (*work >= double{NarabiLeastSharedWork} || *work < 0))
    planShared(*reinterpret_cast<Team*>(team), *trips, *work, *granule, *schedule);
}
