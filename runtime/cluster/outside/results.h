// Rank 0, the leader, deals with the outside world. The other ranks, its followers, receive the results.
#pragma once

#include "elements.h"
#include "world.h"

#include <initializer_list>
#include <span>

namespace narabi::outside {

enum class Role { Alone, Leader, Follower };

/// Alone until the ranks have started.
extern Role role;

/// Whether this rank is one of several, and runs code that the others may not reach.
inline bool isLocal() {
  return role != Role::Alone && cluster::localDepth() > 0;
}
inline bool isAlone() {
  return role == Role::Alone || isLocal();
}
inline bool isFollower() {
  return role == Role::Follower && !isLocal();
}

/// In a static libgfortran, an entry point that calls another reaches its wrapper, which must then stand
/// aside.
extern thread_local constinit bool insideLibrary;

inline bool standsAside() {
  return isAlone() || insideLibrary;
}

/// For entry points that call none of the user's procedures.
template <class Real> void callLibrary(Real real) {
  insideLibrary = true;
  real();
  insideLibrary = false;
}

/// Gives all ranks the leader's contents of the places. If the leader exits instead, so do they.
void share(std::span<const Place> places);
inline void share(std::initializer_list<Place> places) {
  share(std::span(places.begin(), places.size()));
}
void shareElements(const Elements& elements);

/// Shares the branch that the statement takes, its IOSTAT and IOMSG, and `results`.
void shareOutcome(Statement& statement, std::span<const Place> results = {});

/// Says that the followers' next communication is to wait for share(). If the library ends the leader before
/// that, they can be told.
void promiseResults();
/// Does so if they wait.
void announceExit(int status);

/// The output items that a follower has passed over since it last heard from the leader.
extern thread_local constinit size_t itemsAheadOfLeader;

} // namespace narabi::outside
