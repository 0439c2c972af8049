#include "results.h"

#include "world.h"

#include <cstdlib>
#include <cstring>

namespace narabi::outside {

Role role = Role::Alone;
thread_local constinit bool insideLibrary = false;
thread_local constinit size_t itemsAheadOfLeader = 0;

namespace {

/// Has one size, because a follower cannot know beforehand whether results or the end will come.
struct Bulletin {
  enum : uint8_t { Running, Ended, Failed } leader = Running;
  char results[111] = {};
};

bool resultsArePromised = false;

void exchange(Bulletin& bulletin) {
  cluster::broadcast(&bulletin, sizeof bulletin);
  resultsArePromised = false;
  itemsAheadOfLeader = 0;
}

/// Calls `small` with each place that fits in the bulletin and its spot there, and `large` with the others.
template <class Small, class Large>
void layOut(std::span<const Place> places, Bulletin& bulletin, Small small, Large large) {
  size_t used = 0;
  for (const Place& place : places) {
    if (place.bytes > sizeof bulletin.results - used)
      large(place);
    else if (place.bytes > 0) {
      small(place, bulletin.results + used);
      used += place.bytes;
    }
  }
}

} // namespace

void share(std::span<const Place> places) {
  Bulletin bulletin;
  if (!isFollower())
    layOut(
        places, bulletin, [](Place place, char* spot) { std::memcpy(spot, place.address, place.bytes); },
        [](Place) {});
  exchange(bulletin);
  // A follower that fails along with the leader says nothing.
  if (bulletin.leader != Bulletin::Running)
    std::exit(bulletin.leader == Bulletin::Failed ? EXIT_FAILURE : EXIT_SUCCESS);
  layOut(
      places, bulletin,
      [](Place place, const char* spot) {
        if (isFollower())
          std::memcpy(place.address, spot, place.bytes);
      },
      [](Place place) { cluster::broadcast(place.address, place.bytes); });
}

void shareElements(const Elements& elements) {
  if (elements.isContiguous())
    return share({elements.place()});
  elements.forEachPiece([&](size_t from, size_t to) {
    const size_t bytes = (to - from) * elements.elementBytes();
    char* buffer = pieceBuffer(bytes);
    const auto forEachElement = [&](auto copy) {
      elements.forEachRun(from, to, buffer, [&](const Elements::Run& run, char* packed) {
        for (ptrdiff_t index = 0; index < run.count; ++index)
          copy(run.first + index * run.strideBytes, packed + index * run.elementBytes, run.elementBytes);
      });
    };
    if (!isFollower())
      forEachElement(
          [](char* element, char* packed, size_t length) { std::memcpy(packed, element, length); });
    share({{buffer, bytes}});
    if (isFollower())
      forEachElement(
          [](char* element, char* packed, size_t length) { std::memcpy(element, packed, length); });
    return true;
  });
}

void shareOutcome(Statement& statement, std::span<const Place> results) {
  // INQUIRE has the most results.
  Place places[40];
  Statement::Outcome outcome = statement.outcome();
  places[0] = &outcome;
  if (statement.has(Statement::HasIostat))
    places[1] = statement.iostat;
  const Place* end = std::ranges::copy(results, places + 2).out;
  share(std::span<const Place>(places, end));
  statement.flags = (statement.flags & ~Statement::OutcomeBits) | static_cast<uint32_t>(outcome);
  if (statement.failed() && statement.has(Statement::HasIomsg))
    share({statement.iomsg});
}

void promiseResults() {
  resultsArePromised = role == Role::Leader;
}

void announceExit(int status) {
  if (!resultsArePromised)
    return;
  Bulletin bulletin{status == 0 ? Bulletin::Ended : Bulletin::Failed};
  exchange(bulletin);
}

} // namespace narabi::outside
