// The ranks of the job, and the collective operations on them. One thread at a time may call these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace narabi::cluster {

/// Joins the job, unless that has been done. The functions below do so themselves.
void start();
int rank();
int size();

/// Between these, rank() is 0 and size() is 1. They nest.
void beginLocal();
void endLocal();
int localDepth();

/// Whether in local code or not.
int jobRank();
int jobSize();

/// Copies the bytes of `root` to all ranks.
void broadcast(void* data, size_t bytes, int root = 0);
/// `blocks` has room for `bytes` from each rank, and starts with this rank's. Block b is filled with that of
/// rank (rank() + b) % size().
void gatherOnAll(char* blocks, size_t bytes);

/// Each rank's words, by rank. All give equally many.
std::vector<int64_t> gatherWords(const std::vector<int64_t>& own);

struct Traffic;
/// The sum of each rank's own.
Traffic sumOverRanks(const Traffic& own);

/// The same on all ranks.
struct Inspections {
  int64_t made = 0, fromPlan = 0;
};
inline Inspections inspections;

/// Ends all ranks, at the wish of this one alone.
[[noreturn]] void abortJob(int status);
/// Leaves the job, unless that has been done; all ranks must. A process that exits with status 0 does so
/// itself. Afterwards rank() and size() still answer, and broadcast() does nothing.
void finish();

} // namespace narabi::cluster
