// How the ranks end. The leader alone gives the message and the exit status, unless it cannot.
//
// A rank that fails does not know whether the others do, so it sends no message that they could mistake for
// data. It waits a while for all of them to leave MPI, and failing that exits, and the launcher ends the
// rest. A rank that stops in local code gives its own message, and aborts the job with its own status.
#pragma once

namespace narabi::outside {

/// Arranges for the above, however the process comes to exit.
void watchForExit();

/// Called before a rank reports a failure. If all ranks fail, a follower exits in silence instead of
/// returning.
void leaveFailureToLeader();

} // namespace narabi::outside
