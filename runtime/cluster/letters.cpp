#include "letters.h"

#include "schedule.h"
#include "world.h"

#include <array>

namespace narabi::cluster {
namespace {

struct Notice {
  int64_t from, to, words;
};

template <class Item> void swapWith(int to, std::vector<Item>& sent, int from, std::vector<Item>& received) {
  Schedule schedule;
  if (!sent.empty())
    schedule.sends.add(to, {0, 0, static_cast<int64_t>(sent.size() * sizeof(Item))});
  if (!received.empty())
    schedule.receives.add(from, {1, 0, static_cast<int64_t>(received.size() * sizeof(Item))});
  const std::array arrays{reinterpret_cast<char*>(sent.data()), reinterpret_cast<char*>(received.data())};
  executeUncounted(schedule, arrays.data());
}

/// Each round covers one bit of the distance that a notice has to go.
std::vector<Notice> route(std::vector<Notice> held) {
  const int self = rank(), ranks = size();
  traffic.collectives += self == 0;
  for (int distance = 1; distance < ranks; distance *= 2) {
    std::vector<Notice> leaving;
    std::erase_if(held, [&](const Notice& notice) {
      const bool leaves = ((notice.to - self + ranks) % ranks & distance) != 0;
      if (leaves)
        leaving.push_back(notice);
      return leaves;
    });
    const int to = (self + distance) % ranks, from = (self - distance + ranks) % ranks;
    std::vector<size_t> ownCount{leaving.size()}, theirCount{0};
    swapWith(to, ownCount, from, theirCount);
    std::vector<Notice> arriving(theirCount[0]);
    swapWith(to, leaving, from, arriving);
    held.insert(held.end(), arriving.begin(), arriving.end());
  }
  return held;
}

} // namespace

Letters exchangeLetters(const Letters& outgoing) {
  Schedule schedule;
  std::vector<char*> arrays;
  const auto add = [&](Messages& messages, int peer, const std::vector<int64_t>& words) {
    messages.add(peer,
                 {static_cast<int>(arrays.size()), 0, static_cast<int64_t>(words.size() * sizeof(int64_t))});
    arrays.push_back(reinterpret_cast<char*>(const_cast<int64_t*>(words.data())));
  };
  std::vector<Notice> notices;
  for (const auto& [peer, words] : outgoing) {
    notices.push_back({rank(), peer, std::ssize(words)});
    add(schedule.sends, peer, words);
  }
  Letters incoming;
  for (const Notice& notice : route(std::move(notices))) {
    const auto peer = static_cast<int>(notice.from);
    incoming[peer].resize(notice.words);
    add(schedule.receives, peer, incoming[peer]);
  }
  execute(schedule, arrays.data());
  return incoming;
}

} // namespace narabi::cluster
