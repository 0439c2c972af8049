#include "team/threads.h"

#include "chain.h"
#include "clock.h"
#include "environment.h"
#include "team/cores.h"
#include "team/ledger.h"
#include "team/openmp.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <pthread.h>
#include <strings.h>

namespace narabi {
namespace {

// In cycles.
constexpr double WorkPerThread = double{NarabiLeastSharedWork} / 2;
constexpr double WorkPerIdleThread = 1000;
constexpr double WorkToWake = 600e3;
constexpr double WorkToIgnoreRest = 1e9;

/// libgomp's workers spin for at least this long before they sleep.
constexpr int64_t SpinNanoseconds = 500'000;

/// libgomp keeps a pool of workers for each thread that starts regions.
struct Pool {
  int64_t threads;
  int64_t lastRegionEnd;
  int64_t lastRefusal;
  double refusedWork; ///< Of an unbroken run of loops, each too small to wake the workers.
  Ledger ledger;
  int64_t regionStart; ///< 0 unless threadsFor chose the threads of the region under way.
  int64_t ownShareStart;
  int64_t oneThreadTime; ///< An estimate for the whole of the region's work.
};
constinit thread_local Pool pool{};

struct Settings {
  uint16_t cores; ///< 0 until surveyed.
  bool userChoseThreads;
  bool passiveWaits;
};
alignas(sizeof(Settings)) std::atomic<uint32_t> knownSettings;

/// A child has none of the workers that libgomp believes in, and would wait for them for ever.
bool forked = false;

[[gnu::constructor]] void watchForForks() {
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

Settings settings() {
  auto known = std::bit_cast<Settings>(knownSettings.load(std::memory_order_relaxed));
  if (known.cores == 0) {
    const char* policy = std::getenv("OMP_WAIT_POLICY");
    known = {static_cast<uint16_t>(surveyCores().share()), countInEnvironment("OMP_NUM_THREADS") > 0,
             policy && strcasecmp(policy, "passive") == 0};
    knownSettings.store(std::bit_cast<uint32_t>(known), std::memory_order_relaxed);
  }
  return known;
}

/// A loop too small to pay for waking the workers still gets them if they are awake, or if it is one of many.
bool worthStarting(int64_t threads, double work, int64_t now) {
  if (pool.ledger.resting(now) && work < WorkToIgnoreRest)
    return false;
  if (work >= WorkToWake)
    return true;
  if (const Settings known = settings(); known.passiveWaits || threads > known.cores)
    return false;
  if (threads <= pool.threads && now - pool.lastRegionEnd < SpinNanoseconds)
    return true;
  pool.refusedWork = now - pool.lastRefusal < SpinNanoseconds ? pool.refusedWork + work : work;
  pool.lastRefusal = now;
  return pool.refusedWork >= 8 * WorkToWake;
}

} // namespace

int64_t threadLimit() {
  if (forked || omp_get_level() > 0)
    return 1;
  const Settings known = settings();
  return known.userChoseThreads ? omp_get_max_threads() : std::min<int>(omp_get_max_threads(), known.cores);
}

int64_t threadsFor(double work, int64_t chunks) {
  const auto useful = static_cast<uint64_t>(std::min(work / WorkPerThread, static_cast<double>(chunks)));
  if (useful < 2)
    return 1;
  // libgomp ends the workers that a region leaves out, so a pool that shrank would have to be made again.
  const int64_t threads =
      std::min(threadLimit(), std::max(pool.threads, static_cast<int64_t>(std::bit_floor(useful))));
  if (threads == 1 || work < WorkPerIdleThread * static_cast<double>(threads))
    return 1;
  const int64_t now = nanoseconds();
  if (!worthStarting(threads, work, now))
    return 1;
  pool.regionStart = now;
  return threads;
}

void noteOwnShareBegins() {
  pool.ownShareStart = nanoseconds() - nanosecondsYielded();
}

void noteOwnShareEnds(int64_t ownChunks, int64_t chunks) {
  const int64_t busy = nanoseconds() - nanosecondsYielded() - pool.ownShareStart;
  // A planner that got no chunk was itself kept waiting, so the whole region counts as lost.
  pool.oneThreadTime = ownChunks > 0 ? busy / ownChunks * chunks : 0;
}

void noteRegionEnd(int64_t threads) {
  const int64_t now = nanoseconds();
  if (pool.regionStart > 0)
    pool.ledger.enter(pool.oneThreadTime - (now - pool.regionStart), now);
  pool.threads = threads;
  pool.lastRegionEnd = now;
  pool.regionStart = pool.lastRefusal = 0;
}

} // namespace narabi
