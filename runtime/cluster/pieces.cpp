#include "pieces.h"

#include "registry.h"
#include "world.h"

#include <cstring>

namespace narabi::cluster {
namespace {

/// Items at equal distances in an array. In the buffer they lie side by side.
struct Run {
  int64_t offset, count, itemBytes, strideBytes;
  int64_t bufferOffset = 0;

  int64_t bytes() const { return count * itemBytes; }

  Patch inArray() const {
    Patch patch(0, offset, itemBytes);
    patch.repeat(count, strideBytes);
    return patch;
  }
};

/// Cuts a run into parts that each have one owner.
class Cutter {
public:
  struct Part {
    int owner;
    Run run;
  };

  /// Whole storage counts as this rank's.
  static std::vector<Part> cut(const void* first, Run run) {
    if (run.bytes() <= 0)
      return {};
    const auto address = reinterpret_cast<int64_t>(first);
    const int64_t reach = (run.count - 1) * run.strideBytes;
    const int64_t lowest = address + std::min<int64_t>(reach, 0);
    const int64_t bytes = std::abs(reach) + run.itemBytes;
    SpreadArray* array = findSpread(lowest, bytes);
    // A run that leaves its array belongs to another view of the storage.
    for (; array && (lowest < array->address || lowest + bytes > array->address + array->bytes);
         array = findSpread(lowest, bytes))
      makeWhole(*array);
    if (!array)
      return {{rank(), run}};

    Cutter cutter(array->owners(), address - array->address);
    cutter.cutItems(run);
    return std::move(cutter.parts);
  }

private:
  Cutter(const Ownership& owners, int64_t origin)
      : owners(owners), elementBytes(owners.geometry.elementBytes), origin(origin) {}

  void cutItems(const Run& run) {
    if (run.strideBytes == run.itemBytes) {
      cutBytes(0, run.bytes());
    } else if (run.strideBytes % elementBytes == 0 && origin % elementBytes + run.itemBytes <= elementBytes) {
      for (int64_t item = 0; item < run.count;) {
        const int64_t offset = item * run.strideBytes;
        const int64_t count = std::min(run.count - item, stay(offset, run.strideBytes / elementBytes));
        add({offset, count, run.itemBytes, run.strideBytes});
        item += count;
      }
    } else {
      for (int64_t item = 0; item < run.count; ++item)
        cutBytes(item * run.strideBytes, run.itemBytes);
    }
  }

  void cutBytes(int64_t offset, int64_t bytes) {
    for (const int64_t end = offset + bytes; offset < end;) {
      const int64_t owned = stay(offset, 1) * elementBytes - (origin + offset) % elementBytes;
      const int64_t length = std::min(end - offset, owned);
      add({offset, 1, length, length});
      offset += length;
    }
  }

  /// Finds the owner at an offset, and how many elements, `step` apart, are surely its own from there on.
  int64_t stay(int64_t offset, int64_t step) {
    const Box element = owners.geometry.elementAt((origin + offset) / elementBytes);
    owner = owners.ownerOf(element);
    const Box& part = owners.parts[owner];
    const Box move = owners.geometry.elementAt(std::abs(step));
    int64_t steps = Unbounded / elementBytes;
    for (size_t d = 0; d < part.rank(); ++d) {
      const Span around = part[d].stretchAround(element[d].first);
      const int64_t room = step > 0 ? around.last - element[d].first : element[d].first - around.first;
      if (move[d].first != 0)
        steps = std::min(steps, room / move[d].first);
    }
    return steps + 1;
  }

  void add(Run run) {
    run.bufferOffset = bufferBytes;
    bufferBytes += run.bytes();
    Run* last = !parts.empty() && parts.back().owner == owner ? &parts.back().run : nullptr;
    if (last && last->count == 1 && run.count == 1 && last->offset + last->itemBytes == run.offset)
      last->itemBytes += run.itemBytes;
    else
      parts.push_back({owner, run});
  }

  const Ownership& owners;
  const int64_t elementBytes;
  const int64_t origin; ///< Of the run in the array. Offsets count from it.
  int owner = 0;
  int64_t bufferBytes = 0;
  std::vector<Part> parts;
};

} // namespace

bool isSpread(const void* address) {
  return findSpread(reinterpret_cast<int64_t>(address)) != nullptr;
}

void collect(const void* first, int64_t count, int64_t elementBytes, int64_t strideBytes, void* buffer) {
  const std::array arrays{static_cast<char*>(const_cast<void*>(first)), static_cast<char*>(buffer)};
  const auto parts = Cutter::cut(first, {0, count, elementBytes, strideBytes});
  const bool spread = isSpread(first);
  Schedule schedule;
  for (const auto& [owner, run] : parts) {
    if (rank() == 0 && owner == 0)
      pack(run.inArray(), arrays.data(), 0, run.bytes(), arrays[1] + run.bufferOffset);
    else if (rank() == 0)
      schedule.receives.add(owner, {1, run.bufferOffset, run.bytes()});
    else if (rank() == owner && spread)
      schedule.sends.add(0, run.inArray());
  }
  execute(schedule, arrays.data());
}

void keep(void* first, int64_t count, int64_t elementBytes, int64_t strideBytes, const void* buffer) {
  char* const array = static_cast<char*>(first);
  for (const auto& [owner, run] : Cutter::cut(first, {0, count, elementBytes, strideBytes}))
    if (owner == rank())
      unpack(run.inArray(), &array, 0, run.bytes(), static_cast<const char*>(buffer) + run.bufferOffset);
  if (SpreadArray* entry = count > 0 ? findSpread(reinterpret_cast<int64_t>(first)) : nullptr)
    entry->changeTo({entry->state.owners}, entry->owners().geometry.bounds);
}

} // namespace narabi::cluster
