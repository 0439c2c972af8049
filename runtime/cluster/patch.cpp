#include "patch.h"

#include <algorithm>
#include <cstring>

namespace narabi::cluster {
namespace {

/// Runs that are equally spaced, or listed.
struct Row {
  char* first;
  int64_t runBytes, count, strideBytes;
  const int64_t* offsets = nullptr;
};

/// The longest row that starts `from` bytes into the patch and holds at most `bytes`.
Row rowAt(const Patch& patch, char* start, int64_t from, int64_t bytes) {
  if (patch.levels.empty())
    return {start + from, bytes, 1, 0};
  const Patch::Level& inner = patch.levels.front();
  if (bytes == patch.bytes && patch.levels.size() == 1 && !inner.offsets)
    return {start, patch.runBytes, inner.count, inner.strideBytes};

  int64_t run = from / patch.runBytes;
  const int64_t intoRun = from % patch.runBytes;
  const int64_t intoRow = run % inner.count;
  for (const Patch::Level& level : patch.levels) {
    start += level.offsetOf(run % level.count);
    run /= level.count;
  }
  if (intoRun != 0 || bytes < patch.runBytes)
    return {start + intoRun, std::min(bytes, patch.runBytes - intoRun), 1, 0};
  const int64_t count = std::min(inner.count - intoRow, bytes / patch.runBytes);
  if (inner.offsets)
    return {start - inner.offsetOf(intoRow), patch.runBytes, count, 0, inner.offsets->data() + intoRow};
  return {start, patch.runBytes, count, inner.strideBytes};
}

/// Calls visit(place, done, runBytes) for each run, where `done` counts the bytes visited before it.
template <class Visit>
void forEachRun(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, Visit visit) {
  for (int64_t done = 0; done < bytes;) {
    const Row row = rowAt(patch, arrays[patch.array] + patch.offset, from + done, bytes - done);
    const auto visitRow = [row, done, visit](int64_t runBytes) __attribute__((always_inline)) {
      if (row.offsets) {
        for (int64_t i = 0; i < row.count; ++i)
          visit(row.first + row.offsets[i], done + i * runBytes, runBytes);
        return;
      }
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

// Arrays in COMMON need not be aligned, hence the copies.
template <class Number, class Combine>
void combineRun(char* totals, const char* terms, int64_t bytes, Combine combine) {
  for (int64_t at = 0; at < bytes; at += sizeof(Number)) {
    Number total, term;
    std::memcpy(&total, totals + at, sizeof total);
    std::memcpy(&term, terms + at, sizeof term);
    total = static_cast<Number>(combine(total, term));
    std::memcpy(totals + at, &total, sizeof total);
  }
}

} // namespace

void Patch::repeat(int64_t count, int64_t strideBytes) {
  if (count == 1)
    return;
  bytes *= count;
  if (levels.empty() && strideBytes == runBytes)
    runBytes *= count;
  else if (!levels.empty() && !levels.back().offsets &&
           strideBytes == levels.back().count * levels.back().strideBytes)
    levels.back().count *= count;
  else
    levels.push_back({count, strideBytes});
}

void Patch::repeatAt(std::vector<int64_t> offsets) {
  bytes *= std::ssize(offsets);
  levels.push_back(
      {std::ssize(offsets), 0, std::make_shared<const std::vector<int64_t>>(std::move(offsets))});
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
  withFold(merge, [&]<class Number>(Number, auto combine) {
    forEachRun(patch, arrays, from, bytes, [=](char* place, int64_t done, int64_t runBytes) {
      combineRun<Number>(place, buffer + done, runBytes, combine);
    });
  });
}

void fillWithIdentity(const Patch& patch, char* const* arrays, Merge merge) {
  withFold(merge, [&](auto identity, auto) {
    forEachRun(patch, arrays, 0, patch.bytes, [identity](char* place, int64_t, int64_t runBytes) {
      for (int64_t at = 0; at < runBytes; at += sizeof identity)
        std::memcpy(place + at, &identity, sizeof identity);
    });
  });
}

} // namespace narabi::cluster
