// Schedules that are replayed, with each saving on or off.

#include "model.h"
#include "recurring.h"
#include "savings.h"
#include "schedule.h"
#include "world.h"

#include <cstdlib>
#include <string_view>

namespace cluster = narabi::cluster;
using cluster::Saving;

namespace {

constexpr int64_t Word = sizeof(uint64_t);

bool keepsRequests() {
  const char* window = std::getenv("NARABI_SHARED_WINDOW");
  return window && std::string_view(window) == "off" && cluster::uses(Saving::Reuse);
}

/// Passes `count` words round the ring of ranks, from the first half of an array to the second, and checks
/// them.
void passRound(std::vector<uint64_t>& words, int64_t count, int64_t sentStride, int64_t receivedStride) {
  static uint64_t round = 0;
  const int rank = cluster::rank(), size = cluster::size(), previous = (rank + size - 1) % size;
  const int64_t half = std::ssize(words) / 2;
  const auto value = [&](int sender, int64_t i) { return (round * size + sender) * half + i; };
  ++round;
  for (int64_t i = 0; i < count; ++i)
    words[i * sentStride] = value(rank, i);

  cluster::Patch sent(0, 0, Word), received(0, half * Word, Word);
  sent.repeat(count, sentStride * Word);
  received.repeat(count, receivedStride * Word);
  cluster::Schedule schedule;
  schedule.sends.add((rank + 1) % size, sent);
  schedule.receives.add(previous, received);
  char* const address = reinterpret_cast<char*>(words.data());
  const int64_t before = cluster::traffic.messages;
  cluster::execute(schedule, &address);

  CHECK(cluster::traffic.messages - before == (cluster::uses(Saving::Fusion) || sentStride == 1 ? 1 : count));
  for (int64_t i = 0; i < count; ++i)
    CHECK(words[half + i * receivedStride] == value(previous, i));
}

/// With several lengths, since transfers that want the same slot may keep each other out.
void repeatRounds(std::vector<uint64_t>& words, int64_t stride) {
  for (const int64_t count : {100, 99, 98})
    for (int round = 0; round < 8; ++round)
      passRound(words, count, stride, stride);
}

void onlyWhatRecursIsKept() {
  std::vector<uint64_t> words(400);
  passRound(words, 100, 2, 2);
  CHECK(!cluster::uses(Saving::Fusion) || cluster::keptTransfers() == 0);
  repeatRounds(words, 2);
  CHECK((cluster::keptTransfers() > 0) == keepsRequests());
}

void endsMayDifferInTheirRuns() {
  std::vector<uint64_t> words(600);
  for (int round = 0; round < 4; ++round) {
    passRound(words, 100, 1, 3);
    passRound(words, 100, 3, 1);
  }
}

/// Each array is likely to have the address of the last.
void requestsEndWithTheirArray() {
  for (int life = 0; life < 3; ++life) {
    TestArray array({{1, 200}});
    array.spread(array.byColumns());
    const int before = cluster::keptTransfers();
    repeatRounds(array.values, 1);
    const int whileSpread = cluster::keptTransfers();
    CHECK((whileSpread > before) == keepsRequests());
    array.values = array.serial;
    array.makeWhole();
    repeatRounds(array.values, 1);
    CHECK((cluster::keptTransfers() < whileSpread) == keepsRequests());
  }
}

/// The buffers grow at the first, and then there are more transfers than slots.
void requestsAreReplaced() {
  std::vector<uint64_t> words(4 * NarabiKeptTransfers + 400);
  for (int64_t count = 99 + NarabiKeptTransfers; count >= 100; --count)
    for (int round = 0; round < 8; ++round)
      passRound(words, count, cluster::uses(Saving::Fusion) ? 2 : 1, 2);
  CHECK((cluster::keptTransfers() > NarabiKeptTransfers / 8) == keepsRequests());
}

} // namespace

void testTransport() {
  if (cluster::size() == 1)
    return;
  onlyWhatRecursIsKept();
  endsMayDifferInTheirRuns();
  requestsEndWithTheirArray();
  // More ranks than cores would make its many rounds slow.
  if (cluster::size() == 2)
    requestsAreReplaced();
}
