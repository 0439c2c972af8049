// From offsets in preprocessed text to places in the user's files.
#pragma once

#include "ir/decision.h"

#include <string_view>

namespace narabi::ir {

class LineMap {
public:
  explicit LineMap(std::string_view text);

  Location locate(std::size_t offset) const;

private:
  struct Line {
    std::size_t offset;
    std::size_t file;
    int number;
  };
  std::vector<std::string> files;
  std::vector<Line> lines;
};

/// `# 12 "heat.f90"`, without a line end.
std::string lineMarker(const Location& location);

} // namespace narabi::ir
