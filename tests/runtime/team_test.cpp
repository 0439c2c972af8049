#include "support.h"
#include "team/ledger.h"

#include <atomic>
#include <cfenv>
#include <gtest/gtest.h>
#include <numeric>
#include <sys/wait.h>

namespace {

constexpr double Forced = -1;
constexpr double Plenty = 1e12;

/// Makes the runtime obey omp_set_num_threads, however few cores there are.
const int userChoosesThreads = setenv("OMP_NUM_THREADS", "4", 1);

class Team : public testing::Test {
  void SetUp() override {
    ASSERT_EQ(userChoosesThreads, 0);
    omp_set_num_threads(4);
  }
};

TEST_F(Team, LittleWorkIsOneChunk) {
  for (const int64_t schedule : {NarabiEven, NarabiUneven, NarabiOrdered}) {
    const PlannedTeam team(100, 500, schedule, 12);
    EXPECT_EQ(team.threads, 1);
    EXPECT_EQ(team.chunks, 1);
    EXPECT_EQ(team.chunkSize, 108);
  }
}

TEST_F(Team, ChunksCoverTheLoopWhateverTheThreads) {
  for (const int64_t trips : {1L, 2L, 3L, 97L, 4096L, 1'000'003L, 1L << 50})
    for (const double work : {Forced, 0.0, 2e4, 1e6, 1e300})
      for (const int64_t granule : {1, 24, 64}) {
        omp_set_num_threads(1);
        const PlannedTeam one(trips, work, NarabiEven, granule);
        omp_set_num_threads(5);
        const PlannedTeam five(trips, work, NarabiEven, granule);
        EXPECT_EQ(one.threads, 1);
        EXPECT_EQ(one.chunkSize, five.chunkSize);
        EXPECT_EQ(one.chunks, five.chunks);
        EXPECT_EQ(one.chunks, (trips + one.chunkSize - 1) / one.chunkSize);
        EXPECT_LE(one.chunks, NarabiMaxChunks);
        EXPECT_TRUE(work < 0 ? one.chunks >= std::min(trips, 2L) : one.chunkSize % granule == 0);
      }
}

TEST_F(Team, OrderedChunksAreWholeStretches) {
  EXPECT_EQ(PlannedTeam(1'000'000, Plenty, NarabiOrdered).chunkSize, NarabiOrderedChunk);
  EXPECT_EQ(PlannedTeam(1000, Forced, NarabiOrdered).chunkSize, NarabiStretch);
  omp_set_num_threads(1);
  EXPECT_EQ(PlannedTeam(1'000'000, Plenty, NarabiOrdered).chunks, 1);
}

TEST_F(Team, EveryChunkRunsOnceEvenWithFewerThreadsThanPlanned) {
  for (const int64_t schedule : {NarabiEven, NarabiUneven, NarabiOrdered})
    for (const int64_t trips : {2, 3, 1000, 1'000'000})
      for (const int64_t granted : {1, 3, 4}) {
        PlannedTeam team(trips, trips > 1000 ? Plenty : Forced, schedule);
        EXPECT_EQ(team.threads, team.chunks > 1 ? 4 : 1);
        std::vector<std::atomic<int>> runs(team.chunks);
        team.run([&](int64_t chunk) { ++runs.at(chunk); }, granted);
        EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), team.chunks);
      }
}

TEST_F(Team, AKernelGetsItsRangeItsShareAndAllItsArguments) {
  using In = const int64_t*;
  const auto kernel =
      +[](In from, In to, In, int64_t* share, In, In, In, In, In, In, In, In, In, In, In, In, In last) {
        for (int64_t i = *from; i < *to; ++i)
          *share += i * *last;
      };
  for (const int threads : {1, 4}) {
    omp_set_num_threads(threads);
    PlannedTeam team(1000, Forced, NarabiEven);
    const int64_t count = 14, shares = 1, factor = 2;
    std::vector<int64_t> sums(team.chunks), arguments(count + shares, reinterpret_cast<int64_t>(&factor));
    arguments.front() = reinterpret_cast<int64_t>(sums.data());
    arguments.back() = sizeof(int64_t);
    narabi_run(&team, reinterpret_cast<NarabiKernel>(kernel), &count, &shares, arguments.data());
    EXPECT_EQ(std::accumulate(sums.begin(), sums.end(), int64_t{0}), 999 * 1000);
    EXPECT_GT(sums.back(), sums.front());
  }
}

TEST_F(Team, EvenThreadsTakeNeighbouringChunks) {
  PlannedTeam team(1'000'000, Plenty, NarabiEven);
  std::vector<int> owners(team.chunks);
  team.run([&](int64_t chunk) { owners[chunk] = omp_get_thread_num(); });
  EXPECT_TRUE(std::is_sorted(owners.begin(), owners.end()));
  EXPECT_EQ(std::count(owners.begin(), owners.end(), 3), team.chunks / 4);
}

TEST_F(Team, TurnsComeInOrderWithFarMoreThreadsThanCores) {
  omp_set_num_threads(48);
  PlannedTeam team(200 * NarabiStretch, Forced, NarabiOrdered);
  int64_t chain[NarabiChainWords] = {};
  std::vector<int64_t> order, expected(200);
  team.run([&](int64_t chunk) {
    narabi_await(chain, &chunk);
    order.push_back(chunk);
    narabi_pass(chain, &chunk);
  });
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(order, expected);
}

TEST_F(Team, InsideTheUsersRegionEachThreadWorksAlone) {
  parallel(3, [] {
    PlannedTeam team(1'000'000, Plenty, NarabiEven);
    EXPECT_EQ(team.threads, 1);
    int64_t next = 0;
    team.run([&](int64_t chunk) { EXPECT_EQ(chunk, next++); });
    EXPECT_EQ(next, team.chunks);
  });
}

TEST_F(Team, AForkedChildWorksAlone) {
  const pid_t child = fork();
  if (child == 0)
    _exit(static_cast<int>(PlannedTeam(1'000'000, Plenty, NarabiEven).threads));
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 1);
}

TEST_F(Team, WorkersBorrowTheRoundingModeAndReturnTheirFlags) {
  parallel(4, [] { std::feclearexcept(FE_ALL_EXCEPT); });
  std::fesetround(FE_UPWARD);
  PlannedTeam(100, Forced, NarabiEven).run([](int64_t) {
    volatile double one = 1, tiny = 1e-30, zero = 0;
    EXPECT_GT(one + tiny, 1);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    if (omp_get_thread_num() == 3)
      one = one / zero;
  });
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(std::fetestexcept(FE_DIVBYZERO));
  std::feclearexcept(FE_ALL_EXCEPT);
  parallel(4, [] {
    EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    EXPECT_FALSE(std::fetestexcept(FE_DIVBYZERO));
  });
}

TEST_F(Team, TheLevelObeysTrapsAndTheEnvironment) {
  const char* limit = std::getenv("NARABI_VECTOR_LEVEL");
  const int64_t level = PlannedTeam(1, 1, NarabiEven).level;
  EXPECT_TRUE(level >= 1 && level <= (limit ? std::atoi(limit) : 3));
  std::feclearexcept(FE_ALL_EXCEPT);
  if (feenableexcept(FE_DIVBYZERO) < 0)
    GTEST_SKIP() << "this CPU has no traps";
  const int64_t trapping = PlannedTeam(1, 1, NarabiEven).level;
  fedisableexcept(FE_DIVBYZERO);
  EXPECT_EQ(trapping, 0);
}

TEST(Ledger, RestsThreadsAfterALossThatSavingsDoNotCover) {
  constexpr int64_t millisecond = 1'000'000;
  narabi::Ledger ledger;
  ledger.enter(10 * millisecond, 0);
  ledger.enter(-8 * millisecond, 0);
  EXPECT_FALSE(ledger.resting(1));
  ledger.enter(-8 * millisecond, 0);
  EXPECT_TRUE(ledger.resting(100 * millisecond));
  EXPECT_FALSE(ledger.resting(1000 * millisecond));
}

TEST(Ledger, OldSavingsDoNotExcuseALongRunOfLosses) {
  narabi::Ledger ledger;
  ledger.enter(1'000'000'000'000, 0);
  for (int region = 0; region < 10; ++region)
    ledger.enter(-8'000'000, 0);
  EXPECT_TRUE(ledger.resting(1));
}

int64_t overlap(std::vector<int64_t> spans, int64_t written) {
  const auto count = static_cast<int64_t>(spans.size() / 3);
  int64_t answer = -1;
  narabi_overlap(spans.data(), &count, &written, &answer);
  return answer;
}

TEST(Overlap, NeedsAWrittenSpanAnotherGroupAndASharedByte) {
  EXPECT_EQ(overlap({0, 10, 1, 9, 20, 2}, 1), 1);
  EXPECT_EQ(overlap({0, 10, 1, 10, 20, 2}, 1), 0);
  EXPECT_EQ(overlap({0, 10, 1, 5, 20, 1}, 2), 0);
  EXPECT_EQ(overlap({0, 10, 1, 5, 5, 2}, 2), 0);
  EXPECT_EQ(overlap({0, 10, 1, 20, 40, 2, 25, 30, 3}, 1), 0);
  EXPECT_EQ(overlap({0, 10, 1, 20, 40, 2, 25, 30, 3}, 2), 1);
}

} // namespace
