// Calls a kernel for each chunk of a team.
#include "team/chunks.h"
#include "team/openmp.h"

#include <algorithm>
#include <array>
#include <utility>

namespace narabi {
namespace {

struct Job {
  NarabiTeam& team;
  NarabiKernel kernel;
  int64_t count;
  int64_t shares;
  const int64_t* arguments;
};

template <size_t> using Word = int64_t;

/// Addresses travel as integers do, and the caller cleans up, so a kernel ignores those that it does not
/// take.
template <size_t... Index>
void callWith(NarabiKernel kernel, const std::array<int64_t, sizeof...(Index)>& words,
              std::index_sequence<Index...>) {
  reinterpret_cast<void (*)(Word<Index>...)>(kernel)(words[Index]...);
}

template <size_t Capacity> void takeChunks(void* data) {
  const Job& job = *static_cast<const Job*>(data);
  int64_t from = 0, to = 0, chunk = -1;
  std::array<int64_t, Capacity> words = {reinterpret_cast<int64_t>(&from), reinterpret_cast<int64_t>(&to),
                                         reinterpret_cast<int64_t>(&chunk)};
  std::copy_n(job.arguments, job.count, &words[3]);
  while ((chunk = nextChunk(job.team, chunk)) >= 0) {
    from = chunk * job.team.chunkSize;
    to = std::min(from + job.team.chunkSize, job.team.trips);
    for (int64_t i = 0; i < job.shares; ++i)
      words[3 + i] = job.arguments[i] + chunk * job.arguments[job.count + i];
    callWith(job.kernel, words, std::make_index_sequence<Capacity>());
  }
}

} // namespace
} // namespace narabi

void narabi_run(NarabiTeam* team, NarabiKernel kernel, const int64_t* count, const int64_t* shares,
                const int64_t* arguments) {
  using namespace narabi;
  Job job{*team, kernel, *count, *shares, arguments};
  // Each call copies all its words, so it gets few more than it needs.
  const int64_t words = *count + 3;
  const auto body = words <= 16   ? takeChunks<16>
                    : words <= 32 ? takeChunks<32>
                    : words <= 80 ? takeChunks<80>
                                  : takeChunks<NarabiMaxArguments>;
  if (team->threads == 1)
    return body(&job);
  GOMP_parallel(body, &job, static_cast<unsigned>(team->threads), 0);
  finishRegion(*team);
}
