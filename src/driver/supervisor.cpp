#include "driver/supervisor.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace narabi::driver {
namespace {

namespace fs = llvm::sys::fs;

std::string makeScratchFolder() {
  // GCC too passes over a TMPDIR that it cannot use.
  for (const std::string& parent : {environment("TMPDIR"), std::string("/tmp")}) {
    std::string folder = joinPath(parent, "narabi-XXXXXX");
    if (!parent.empty() && mkdtemp(folder.data()))
      return llvm::sys::path::is_absolute(folder) ? folder : joinPath(currentFolder(), folder);
  }
  throw Failure("cannot make a temporary folder: " + llvm::sys::StrError());
}

/// A child's end, and the interrupts that our caller did not ask us to ignore, as nohup does.
sigset_t signalsToAwait() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (int interrupt : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(interrupt, nullptr, &action);
    if (action.sa_handler != SIG_IGN)
      sigaddset(&signals, interrupt);
  }
  return signals;
}

Ending awaitEndOrInterrupt(pid_t worker, const sigset_t& signals) {
  for (;;) {
    int signal = 0;
    sigwait(&signals, &signal);
    if (signal != SIGCHLD)
      return {.signal = signal};
    int waitStatus = 0;
    if (waitpid(worker, &waitStatus, WNOHANG) == worker)
      return Ending::fromWaitStatus(waitStatus);
  }
}

void terminateChildren() {
  const std::string parentLine = "\nPPid:\t" + std::to_string(getpid()) + "\n";
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; entry != end && !error; entry.increment(error)) {
    pid_t process = 0;
    if (llvm::to_integer(llvm::sys::path::filename(entry->path()), process) &&
        llvm::StringRef(readFile(entry->path() + "/status").value_or("")).contains(parentLine))
      kill(process, SIGTERM);
  }
}

/// Orphans become our children, so this reaches every descendant. A process group would too, but it would
/// take the work out of the reach of the terminal's job control.
void endDescendants() {
  constexpr useconds_t pause = 2000;
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) != -1;) {
    if (ended == 0) {
      terminateChildren();
      usleep(pause);
    }
  }
}

} // namespace

void supervise(const std::function<int(const std::string&)>& work, const std::string& output) {
  const sigset_t signals = signalsToAwait();
  sigset_t previous;
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &signals, &previous);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const std::string scratch = makeScratchFolder();

  const pid_t worker = fork();
  if (worker == 0) {
    sigprocmask(SIG_SETMASK, &previous, nullptr);
    setenv("TMPDIR", scratch.c_str(), /*overwrite=*/1);
    endLike({.status = reportingFailure([&] { return work(scratch); })});
  }
  if (worker == -1)
    std::perror("narabi: error: cannot start a process");
  const Ending ending = worker == -1 ? Ending{.status = 1} : awaitEndOrInterrupt(worker, signals);

  endDescendants();
  std::ignore = fs::remove_directories(scratch);
  if (ending.signal != 0 && fs::is_regular_file(output))
    std::ignore = fs::remove(output);
  endLike(ending);
}

} // namespace narabi::driver
