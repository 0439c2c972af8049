#include "world.h"

#include "environment.h"
#include "schedule.h"
#include "stored_plan.h"
#include "transport.h"

#include <bit>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace narabi::cluster {
namespace {

int ownRank = 0;
int rankCount = 0; ///< 0 until the job is joined.
bool finished = false;
int openLocals = 0;

/// Describes contiguous bytes for one peer, in storage that the next call reuses.
void describe(Messages& messages, int peer, size_t offset, size_t bytes) {
  if (messages.empty())
    messages.add(peer, {0, 0, 0});
  Message& message = messages.front();
  message.peer = peer;
  message.bytes = static_cast<int64_t>(bytes);
  message.patches.front() = {0, static_cast<int64_t>(offset), message.bytes};
}

/// Collectives are rounds of single messages, so they use mailboxes where there are any, and wait politely.
struct Rounds {
  Schedule sending, receiving, swapping;
};
Rounds* rounds;

bool beginCollective(size_t bytes) {
  if (size() == 1 || finished || bytes == 0)
    return false;
  traffic.collectives += ownRank == 0;
  return true;
}

void reportTraffic() {
  const Traffic sum = sumOverRanks(traffic);
  if (ownRank != 0 || countInEnvironment("NARABI_MESSAGES") == 0)
    return;
  if (inspections.made + inspections.fromPlan > 0)
    std::fprintf(stderr, "narabi: %" PRId64 " inspections, %" PRId64 " patterns from the plan\n",
                 inspections.made, inspections.fromPlan);
  std::fprintf(stderr, "narabi: %" PRId64 " messages, %" PRId64 " bytes, %" PRId64 " collectives\n",
               sum.messages, sum.bytes, sum.collectives);
}

/// A rank that fails may be alone in that, so it must not wait for the others. The launcher ends them.
void finishUnlessFailed(int status, void*) {
  if (status == 0)
    finish();
}

} // namespace

void start() {
  if (rankCount != 0)
    return;
  narabi_mpi_start(&ownRank, &rankCount);
  connect(ownRank, rankCount);
  rounds = new Rounds;
  beginPlanFile();
  if (!narabi_mpi_is_simulated())
    on_exit(finishUnlessFailed, nullptr);
}

int jobRank() {
  start();
  return ownRank;
}

int jobSize() {
  start();
  return rankCount;
}

int rank() {
  return openLocals == 0 ? jobRank() : 0;
}

int size() {
  return openLocals == 0 ? jobSize() : 1;
}

void beginLocal() {
  ++openLocals;
}

void endLocal() {
  --openLocals;
}

int localDepth() {
  return openLocals;
}

// A binomial tree.
void broadcast(void* data, size_t bytes, int root) {
  if (!beginCollective(bytes))
    return;
  char* const array = static_cast<char*>(data);
  const int place = (ownRank - root + rankCount) % rankCount;
  const int reach = place == 0 ? static_cast<int>(std::bit_ceil<unsigned>(rankCount)) : place & -place;
  if (place != 0) {
    describe(rounds->receiving.receives, (ownRank - reach + rankCount) % rankCount, 0, bytes);
    executeUncounted(rounds->receiving, &array);
  }
  for (int distance = reach / 2; distance > 0; distance /= 2) {
    if (place + distance >= rankCount)
      continue;
    describe(rounds->sending.sends, (ownRank + distance) % rankCount, 0, bytes);
    executeUncounted(rounds->sending, &array);
  }
}

// Bruck's algorithm: each round doubles the blocks that a rank holds.
void gatherOnAll(char* blocks, size_t bytes) {
  if (!beginCollective(bytes))
    return;
  for (int held = 1; held < rankCount; held *= 2) {
    const size_t moved = std::min(held, rankCount - held) * bytes;
    describe(rounds->swapping.sends, (ownRank - held + rankCount) % rankCount, 0, moved);
    describe(rounds->swapping.receives, (ownRank + held) % rankCount, held * bytes, moved);
    executeUncounted(rounds->swapping, &blocks);
  }
}

std::vector<int64_t> gatherWords(const std::vector<int64_t>& own) {
  std::vector<int64_t> all = own;
  all.resize(own.size() * size());
  gatherOnAll(reinterpret_cast<char*>(all.data()), own.size() * sizeof(int64_t));
  std::ranges::rotate(all, all.end() - std::ssize(own) * rank());
  return all;
}

Traffic sumOverRanks(const Traffic& own) {
  std::vector<Traffic> all(size(), own);
  gatherOnAll(reinterpret_cast<char*>(all.data()), sizeof(Traffic));
  Traffic sum;
  for (const Traffic& one : all) {
    sum.messages += one.messages;
    sum.bytes += one.bytes;
    sum.collectives += one.collectives;
  }
  return sum;
}

void abortJob(int status) {
  if (rankCount > 1 && !finished && !narabi_mpi_is_finalized())
    narabi_mpi_abort(status);
  std::_Exit(status);
}

void finish() {
  if (rankCount == 0 || finished)
    return;
  if (!narabi_mpi_is_finalized()) {
    reportTraffic();
    narabi_mpi_finish();
  }
  finished = true;
}

} // namespace narabi::cluster
