#include "narabi.h"

#include <algorithm>

namespace {

struct Span {
  uint64_t begin;
  uint64_t end;
  int64_t group;
};

bool conflict(const Span& one, const Span& other) {
  return one.group != other.group && std::max(one.begin, other.begin) < std::min(one.end, other.end);
}

} // namespace

void narabi_overlap(const int64_t* spans, const int64_t* count, const int64_t* written, int64_t* overlap) {
  const auto* all = reinterpret_cast<const Span*>(spans);
  bool found = false;
  for (int64_t i = 0; i < *written; ++i)
    for (int64_t j = i + 1; j < *count; ++j)
      found |= conflict(all[i], all[j]);
  *overlap = found;
}
