#include "driver/process.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/options.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Threading.h>

#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace narabi::driver {
namespace {

/// A file with no name, so that nothing is left behind however the process ends.
class MemoryFile {
public:
  MemoryFile() : descriptor(memfd_create("narabi", MFD_CLOEXEC)) {}
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }
  std::string contents() const {
    return readFile("/proc/self/fd/" + std::to_string(descriptor)).value_or("");
  }

  const int descriptor;
};

/// Holds one core for its lifetime. std::counting_semaphore loses wake-ups in libstdc++ 12.
class CoreLease {
public:
  CoreLease() {
    std::unique_lock lock(mutex);
    released.wait(lock, [] { return leased < coreCount(); });
    ++leased;
  }
  CoreLease(const CoreLease&) = delete;
  ~CoreLease() {
    std::lock_guard lock(mutex);
    --leased;
    released.notify_one();
  }

private:
  static inline std::mutex mutex;
  static inline std::condition_variable released;
  static inline unsigned leased = 0;
};

std::vector<char*> prepareToRun(const Arguments& words) {
  if (currentOptions().trace)
    std::fprintf(stderr, "narabi: running %s\n", llvm::join(words, " ").c_str());
  std::vector<char*> pointers;
  for (const std::string& word : words)
    pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<char*> environmentWith(const Arguments& variables) {
  std::vector<char*> pointers;
  for (const std::string& variable : variables)
    pointers.push_back(const_cast<char*>(variable.c_str()));
  for (char** ours = environ; *ours; ++ours) {
    const std::string name = llvm::StringRef(*ours).split('=').first.str();
    if (!anyMatching(variables, {name + "=*"}))
      pointers.push_back(*ours);
  }
  pointers.push_back(nullptr);
  return pointers;
}

Failure cannotRun(const Arguments& words, int error) {
  return Failure("cannot run '" + words.front() + "': " + llvm::sys::StrError(error));
}

// LLVM's ExecuteAndWait cannot give the child a folder of its own.
Ending spawnAndWait(const Command& command, int output, int errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  auto destroy = llvm::make_scope_exit([&] { posix_spawn_file_actions_destroy(&actions); });
  if (!command.input.empty())
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, command.input.c_str(), O_RDONLY, 0);
  if (output != STDOUT_FILENO)
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (errors != STDERR_FILENO)
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  if (!command.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

  pid_t child = 0;
  std::vector<char*> words = prepareToRun(command.words);
  std::vector<char*> variables = environmentWith(command.variables);
  if (int error = posix_spawn(&child, words.front(), &actions, nullptr, words.data(), variables.data()))
    throw cannotRun(command.words, error);
  int waitStatus = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &waitStatus, 0);
  return Ending::fromWaitStatus(waitStatus);
}

} // namespace

Ending Ending::fromWaitStatus(int waitStatus) {
  return WIFSIGNALED(waitStatus) ? Ending{.signal = WTERMSIG(waitStatus)}
                                 : Ending{.status = WEXITSTATUS(waitStatus)};
}

Ending run(const Command& command) {
  CoreLease core;
  return spawnAndWait(command, STDOUT_FILENO, STDERR_FILENO);
}

Ending runCaptured(const Command& command) {
  CoreLease core;
  MemoryFile output;
  MemoryFile errors;
  Ending ending = spawnAndWait(command, output.descriptor, errors.descriptor);
  ending.output = output.contents();
  ending.errors = errors.contents();
  return ending;
}

void replaceProcess(const Arguments& words) {
  std::vector<char*> pointers = prepareToRun(words);
  execvp(pointers.front(), pointers.data());
  throw cannotRun(words, errno);
}

void endLike(const Ending& ending) {
  std::fflush(nullptr);
  if (ending.signal != 0) {
    std::signal(ending.signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    std::raise(ending.signal);
  }
  _exit(ending.signal != 0 ? 1 : ending.status);
}

unsigned coreCount() {
  static const unsigned count = llvm::hardware_concurrency().compute_thread_count();
  return count;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

} // namespace narabi::driver
