#include "ir/line_map.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace narabi::ir {

LineMap::LineMap(std::string_view text) : files{""} {
  int number = 1;
  for (std::size_t offset = 0; offset <= text.size();) {
    const std::size_t end = std::min(text.find('\n', offset), text.size());
    lines.push_back({offset, files.size() - 1, number++});
    if (text.substr(offset).starts_with("# ")) {
      std::istringstream marker(std::string(text.substr(offset + 2, end - offset - 2)));
      int next = 0;
      std::string file;
      if (marker >> next >> std::quoted(file)) {
        number = next;
        files.push_back(file);
      }
    }
    offset = end + 1;
  }
}

Location LineMap::locate(std::size_t offset) const {
  const Line& line = *(std::ranges::upper_bound(lines, offset, {}, &Line::offset) - 1);
  return {files[line.file], line.number};
}

std::string lineMarker(const Location& location) {
  std::ostringstream marker;
  marker << "# " << location.line << ' ' << std::quoted(location.file);
  return marker.str();
}

} // namespace narabi::ir
