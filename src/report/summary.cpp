#include "report/report.h"

#include <algorithm>

namespace narabi::report {

Summary summarise(const std::vector<ir::Decision>& decisions) {
  Summary summary;
  for (const ir::Decision& decision : decisions) {
    if (decision.subject == "file") {
      ++summary.unchangedFiles;
      continue;
    }
    if (decision.subject == "statement" || decision.subject.starts_with("mapping of "))
      continue;
    ++summary.loops;
    summary.transformed += decision.techniques.empty() ? 0 : 1;
    summary.threaded += std::ranges::count(decision.techniques, "threads") == 0 ? 0 : 1;
  }
  return summary;
}

} // namespace narabi::report
