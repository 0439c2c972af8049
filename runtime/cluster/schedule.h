// The one description of communication, and its executor.
//
// All ranks execute their schedules in the same order, and both ends of a message list the same bytes in the
// same order. So messages need neither tags nor headers.
#pragma once

#include "patch.h"

namespace narabi::cluster {

struct Message {
  int peer;
  int64_t bytes = 0;
  std::vector<Patch> patches;
};

/// At most one message for each peer, in the order of their ranks.
struct Messages : std::vector<Message> {
  void add(int peer, Patch patch);
};

/// No byte may be both sent and received.
struct Schedule {
  Messages sends, receives;
  /// Additions take one message after another, so that their result does not depend on timing.
  Merge merge = Merge::Replace;

  bool empty() const { return sends.empty() && receives.empty(); }
};

/// What this rank has sent.
struct Traffic {
  int64_t messages = 0, bytes = 0, collectives = 0;

  bool operator==(const Traffic&) const = default;
};
inline Traffic traffic;

/// Prepares the way to each peer. Every rank calls this once.
void connect(int rank, int size);

/// Returns when all has been received, and what is sent may be changed.
void executeUncounted(const Schedule& schedule, char* const* arrays);

/// Moves what it can without waiting. No other schedule may run until this one is completed.
void launch(const Schedule& schedule, char* const* arrays);
void complete(const Schedule& schedule);

inline void execute(const Schedule& schedule, char* const* arrays) {
  if (schedule.empty())
    return;
  launch(schedule, arrays);
  complete(schedule);
}

} // namespace narabi::cluster
