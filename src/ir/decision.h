// What was done to a loop and why. Planners write these records; reports and tests read them.
#pragma once

#include <string>
#include <vector>

namespace narabi::ir {

/// A place in the user's own files, after line markers.
struct Location {
  std::string file;
  int line = 0;
};

struct Decision {
  Location location;
  std::string procedure; ///< Empty for a decision about a whole file.
  std::string subject;   ///< "do i", "array assignment", "sum", "file", ...
  int depth = 0;         ///< How many loops enclose it.
  /// Any of "threads", "vector", "reduction", "scan", "compaction", "split", "across", "inline".
  /// None means that the loop runs as written.
  std::vector<std::string> techniques;
  std::vector<std::string> actions;   ///< Sentences: what was done.
  std::vector<std::string> guards;    ///< Sentences: what is tested at run time before the kernel is used.
  std::vector<std::string> obstacles; ///< Sentences: why nothing, or no more, was done.
  std::vector<std::string> advice;    ///< Sentences: what would remove an obstacle.
};

} // namespace narabi::ir
