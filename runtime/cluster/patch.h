// Block-stride runs of memory, and the loops that pack and unpack them.
#pragma once

#include <cstdint>
#include <vector>

namespace narabi::cluster {

/// How arriving values meet those in memory.
enum class Merge {
  Replace,
  AddInteger1,
  AddInteger2,
  AddInteger4,
  AddInteger8,
  AddInteger16,
  AddReal4,
  AddReal8
};

/// `runBytes` at `offset` from the start of an array, repeated at each level in turn.
struct Patch {
  struct Level {
    int64_t count, strideBytes;
  };

  int array = 0; ///< An index into the addresses that are supplied when the patch is used.
  int64_t offset = 0;
  int64_t runBytes = 0;
  int64_t bytes = 0; ///< In all runs.
  std::vector<Level> levels;

  Patch(int array, int64_t offset, int64_t runBytes)
      : array(array), offset(offset), runBytes(runBytes), bytes(runBytes) {}

  /// Repeats all that the patch holds so far.
  void repeat(int64_t count, int64_t strideBytes);
};

// These take `bytes` of the patch's packed form, starting `from` bytes into it.
void pack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, char* buffer);
void unpack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, const char* buffer,
            Merge merge = Merge::Replace);

/// Fills a patch with the value whose addition changes nothing.
void fillWithZero(const Patch& patch, char* const* arrays, Merge addition);

} // namespace narabi::cluster
