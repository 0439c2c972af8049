// Block-stride runs of memory, and the loops that pack and unpack them.
#pragma once

#include "merge.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace narabi::cluster {

/// `runBytes` at `offset` from the start of an array, repeated at each level in turn.
struct Patch {
  struct Level {
    int64_t count, strideBytes;
    std::shared_ptr<const std::vector<int64_t>> offsets = nullptr; ///< If set, these replace the stride.

    int64_t offsetOf(int64_t index) const { return offsets ? (*offsets)[index] : index * strideBytes; }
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
  void repeatAt(std::vector<int64_t> offsets);
};

// These take `bytes` of the patch's packed form, starting `from` bytes into it.
void pack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, char* buffer);
void unpack(const Patch& patch, char* const* arrays, int64_t from, int64_t bytes, const char* buffer,
            Merge merge = Merge::Replace);

/// Fills a patch with the value that changes nothing when it is merged.
void fillWithIdentity(const Patch& patch, char* const* arrays, Merge merge);

} // namespace narabi::cluster
