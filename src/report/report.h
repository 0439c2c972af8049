// Decisions, for people and for programs.
#pragma once

#include "ir/decision.h"

#include <string>
#include <vector>

namespace narabi::report {

struct Summary {
  int loops = 0; ///< Loops and array operations.
  int transformed = 0;
  int threaded = 0;
  int unchangedFiles = 0;
};

Summary summarise(const std::vector<ir::Decision>& decisions);

/// Each decision starts with `file:line:` and its verdict. The last line is the summary.
std::string asText(const std::vector<ir::Decision>& decisions);

/// The format is described in docs/usage.md. Bytes that are not UTF-8 become U+FFFD.
std::string asJson(const std::vector<ir::Decision>& decisions);

} // namespace narabi::report
