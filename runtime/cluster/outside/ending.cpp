#include "ending.h"

#include "float_status.h"
#include "results.h"
#include "transport.h"
#include "world.h"

#include <cerrno>
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace narabi::outside {
namespace {

pthread_t mainThread;
bool isWatching = false; ///< Until the rank has left MPI, or has waited in vain to do so.

/// Only the main thread may call MPI.
bool takeLastChanceToMeet() {
  return isWatching && pthread_equal(pthread_self(), mainThread) && std::exchange(isWatching, false);
}

/// The leader may still be writing what a follower has passed over.
unsigned secondsToWait() {
  constexpr size_t slowItemsPerSecond = 100'000;
  return 2 + (role == Role::Follower ? itemsAheadOfLeader / slowItemsPerSecond : 0);
}

sigjmp_buf givingUp;

void giveUp(int signal) {
  if (pthread_equal(pthread_self(), mainThread))
    siglongjmp(givingUp, 1);
  pthread_kill(mainThread, signal);
}

/// Ranks that end well first exchange messages in cluster::finish, so only those that fail get this far.
bool allRanksFail() {
  if (sigsetjmp(givingUp, 1) != 0)
    return false;
  std::fenv_t environment;
  std::feholdexcept(&environment);
  std::signal(SIGALRM, giveUp);
  alarm(secondsToWait());
  narabi_mpi_finish();
  alarm(0);
  std::fesetenv(&environment);
  return true;
}

/// The launcher ends the job at the first status that is not 0, which must wait until the leader has flushed.
[[noreturn]] void exitInSilence() {
  std::fflush(nullptr);
  std::_Exit(0);
}

/// The others cannot be told, so they get time to reach the local call and write what they have. A failure
/// waits less, so that its status prevails over another rank's STOP.
[[noreturn]] void endJobFromLocalCode(int status) {
  std::fflush(nullptr);
  sleep(secondsToWait() - (status != 0 ? 1 : 0));
  cluster::abortJob(status);
}

void onExit(int status, void*) {
  if (isLocal())
    endJobFromLocalCode(status);
  if (!takeLastChanceToMeet())
    return;
  announceExit(status);
  if (status != 0 && allRanksFail() && isFollower())
    exitInSilence();
}

/// STOP reports the exceptions that are signalling, and any rank may have raised them.
void stopTogether() {
  if (standsAside())
    return;
  isWatching = false;
  std::vector<uint32_t> flags(cluster::size(), raisedFlags());
  cluster::gatherOnAll(reinterpret_cast<char*>(flags.data()), sizeof(uint32_t));
  std::fenv_t environment;
  std::feholdexcept(&environment);
  cluster::finish();
  if (isFollower())
    std::exit(0);
  std::fesetenv(&environment);
  for (const uint32_t raised : flags)
    raiseFlags(raised);
}

constexpr int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
struct sigaction faultReports[NSIG];

/// If the leader has the same fault, the launcher ends this rank in the meantime.
void reportFaultLate(int signal) {
  if (isWatching)
    sleep(secondsToWait());
  sigaction(signal, &faultReports[signal], nullptr);
  raise(signal);
}

} // namespace

void watchForExit() {
  // Simulated ranks share one process, with its signals and exit handlers.
  if (narabi_mpi_is_simulated())
    return;
  mainThread = pthread_self();
  isWatching = true;
  on_exit(onExit, nullptr);
}

void leaveFailureToLeader() {
  if (isFollower() && takeLastChanceToMeet() && allRanksFail())
    exitInSilence();
}

// This is where the library installs its handlers, which print a backtrace.
WRAPPER(void, set_options, (int count, int* options)) {
  REAL(set_options)(count, options);
  if (!isFollower() || !isWatching)
    return;
  struct sigaction late = {};
  late.sa_handler = reportFaultLate;
  for (const int signal : faults)
    sigaction(signal, &late, &faultReports[signal]);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own.
#define ENDING(name, prepare, parameters, arguments)                                                         \
  WRAPPER(void, name, parameters) {                                                                          \
    prepare();                                                                                               \
    REAL(name) arguments;                                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

ENDING(stop_numeric, stopTogether, (int code, bool quiet), (code, quiet))
ENDING(stop_string, stopTogether, (const char* text, size_t length, bool quiet), (text, length, quiet))
ENDING(exit_i4, stopTogether, (int32_t* status), (status))
ENDING(exit_i8, stopTogether, (int64_t* status), (status))
ENDING(error_stop_numeric, leaveFailureToLeader, (int code, bool quiet), (code, quiet))
ENDING(error_stop_string, leaveFailureToLeader, (const char* text, size_t length, bool quiet),
       (text, length, quiet))
ENDING(abort, leaveFailureToLeader, (), ())
ENDING(os_error, leaveFailureToLeader, (const char* message), (message))

// A variable argument list cannot be passed on, so these format the message themselves.
#define FORMATTED(message, format)                                                                           \
  char message[1024];                                                                                        \
  std::va_list values;                                                                                       \
  va_start(values, format);                                                                                  \
  std::vsnprintf(message, sizeof(message), format, values);                                                  \
  va_end(values)

WRAPPER(void, runtime_error, (const char* format, ...)) {
  FORMATTED(message, format);
  leaveFailureToLeader();
  REAL(runtime_error)("%s", message);
}

WRAPPER(void, runtime_error_at, (const char* where, const char* format, ...)) {
  FORMATTED(message, format);
  leaveFailureToLeader();
  REAL(runtime_error_at)(where, "%s", message);
}

WRAPPER(void, os_error_at, (const char* where, const char* format, ...)) {
  FORMATTED(message, format);
  const int reason = errno;
  leaveFailureToLeader();
  errno = reason;
  REAL(os_error_at)(where, "%s", message);
}

WRAPPER(void, runtime_warning_at, (const char* where, const char* format, ...)) {
  FORMATTED(message, format);
  if (!isFollower())
    REAL(runtime_warning_at)(where, "%s", message);
}

// Compiled code calls this for a unit number that is out of range.
WRAPPER(void, generate_error, (Statement * statement, int code, const char* message)) {
  if (!statement->survivesFailure())
    leaveFailureToLeader();
  REAL(generate_error)(statement, code, message);
}

} // namespace narabi::outside
