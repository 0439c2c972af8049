// Running other programs. No shell is ever involved.
#pragma once

#include "driver/arguments.h"

#include <optional>
#include <string>

namespace narabi::driver {

struct Command {
  Arguments words;     ///< The first is the program's path.
  std::string folder;  ///< Empty for the current one.
  std::string input;   ///< A file for standard input. Empty to share ours.
  Arguments variables; ///< As NAME=VALUE, over our own environment.
};

struct Ending {
  int status = 0; ///< Meaningful if there is no signal.
  int signal = 0;
  std::string output; ///< Standard output, if captured.
  std::string errors; ///< Standard error, if captured.

  static Ending fromWaitStatus(int waitStatus);
  bool succeeded() const { return status == 0 && signal == 0; }
};

/// Runs a command that writes to our own standard output and error. At most one command for each core runs
/// at a time, whichever threads ask.
Ending run(const Command& command);

/// The same, quietly.
Ending runCaptured(const Command& command);

/// Becomes the program. Throws Failure if it cannot.
[[noreturn]] void replaceProcess(const Arguments& words);

/// Ends this process at once in the same way, so that GCC and make see a crash or an interrupt for what it
/// is.
[[noreturn]] void endLike(const Ending& ending);

/// The cores that this process may use.
unsigned coreCount();

/// Empty if the variable is not set.
std::string environment(const char* name);

} // namespace narabi::driver
