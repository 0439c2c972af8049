#include "patch.h"

#include <algorithm>
#include <cstring>

namespace narabi::cluster {
namespace {

/// Equally spaced runs.
struct Row {
  char* first;
  int64_t runBytes, count, strideBytes;
};

/// The longest row that starts `from` bytes into the patch and holds at most `bytes`.
Row rowAt(const Patch& patch, char* start, int64_t from, int64_t bytes) {
  if (patch.levels.empty())
    return {start + from, bytes, 1, 0};
  const Patch::Level& inner = patch.levels.front();
  if (bytes == patch.bytes && patch.levels.size() == 1)
    return {start, patch.runBytes, inner.count, inner.strideBytes};

  int64_t run = from / patch.runBytes;
  const int64_t intoRun = from % patch.runBytes;
  const int64_t runsLeft = inner.count - run % inner.count;
  for (const Patch::Level& level : patch.levels) {
    start += run % level.count * level.strideBytes;
    run /= level.count;
  }
  if (intoRun != 0 || bytes < patch.runBytes)
    return {start + intoRun, std::min(bytes, patch.runBytes - intoRun), 1, 0};
  return {start, patch.runBytes, std::min(runsLeft, bytes / patch.runBytes), inner.strideBytes};
}

/// Calls visit(place, done, runBytes) for each run, where `done` counts the bytes visited before it.
template <class Visit>
void forEachRun(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, Visit visit) {
  for (int64_t done = 0; done < bytes;) {
    const Row row = rowAt(patch, arrays[patch.array] + patch.offset, from + done, bytes - done);
    const auto visitRow = [row, done, visit](int64_t runBytes) __attribute__((always_inline)) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < row.count; ++i)
        visit(row.first + i * row.strideBytes, done + i * runBytes, runBytes);
    };
    // With a constant length, a copy is one instruction rather than a call.
    switch (row.runBytes) {
    case 4: visitRow(4); break;
    case 8: visitRow(8); break;
    case 16: visitRow(16); break;
    default: visitRow(row.runBytes);
    }
    done += row.count * row.runBytes;
  }
}

/// Calls visit with the zero of the type that is added. That of reals is negative, since -0 + 0 is 0.
template <class Visit> void withZeroOf(Merge addition, Visit visit) {
  switch (addition) {
  case Merge::AddInteger1: return visit(uint8_t{});
  case Merge::AddInteger2: return visit(uint16_t{});
  case Merge::AddInteger4: return visit(uint32_t{});
  case Merge::AddInteger8: return visit(uint64_t{});
  case Merge::AddInteger16: return visit(__uint128_t{});
  case Merge::AddReal4: return visit(-0.0F);
  case Merge::AddReal8: return visit(-0.0);
  case Merge::Replace: return;
  }
}

// Arrays in COMMON need not be aligned, hence the copies.
template <class Number> void addRun(char* sums, const char* terms, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += sizeof(Number)) {
    Number sum, term;
    std::memcpy(&sum, sums + at, sizeof sum);
    std::memcpy(&term, terms + at, sizeof term);
    sum += term;
    std::memcpy(sums + at, &sum, sizeof sum);
  }
}

} // namespace

void Patch::repeat(int64_t count, int64_t strideBytes) {
  if (count == 1)
    return;
  bytes *= count;
  if (levels.empty() && strideBytes == runBytes)
    runBytes *= count;
  else if (!levels.empty() && strideBytes == levels.back().count * levels.back().strideBytes)
    levels.back().count *= count;
  else
    levels.push_back({count, strideBytes});
}

void pack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, char* buffer) {
  forEachRun(patch, arrays, from, bytes, [buffer](const char* place, int64_t done, int64_t runBytes) {
    std::memcpy(buffer + done, place, runBytes);
  });
}

void unpack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, const char* buffer,
            Merge merge) {
  if (merge == Merge::Replace) {
    forEachRun(patch, arrays, from, bytes, [buffer](char* place, int64_t done, int64_t runBytes) {
      std::memcpy(place, buffer + done, runBytes);
    });
    return;
  }
  withZeroOf(merge, [&]<class Number>(Number) {
    forEachRun(patch, arrays, from, bytes, [buffer](char* place, int64_t done, int64_t runBytes) {
      addRun<Number>(place, buffer + done, runBytes);
    });
  });
}

void fillWithZero(const Patch& patch, char* const* arrays, Merge addition) {
  withZeroOf(addition, [&](auto zero) {
    forEachRun(patch, arrays, 0, patch.bytes, [zero](char* place, int64_t, int64_t runBytes) {
      for (int64_t at = 0; at < runBytes; at += sizeof zero)
        std::memcpy(place + at, &zero, sizeof zero);
    });
  });
}

} // namespace narabi::cluster
