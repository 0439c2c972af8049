// A local procedure's dummy argument, as a part of a global array. All subscripts count from 0.
#pragma once

#include "library/global_array.h"

#include <optional>

namespace narabi::library {

/// Stops the program if several ranks run this code as one.
Processors processorsFor(const char* routine);

class Dummy {
public:
  Dummy(const char* routine, const Descriptor& argument);

  /// Only its rank and extents.
  const Array& globalShape() const { return global ? global->shape : local; }
  int64_t globalLowerBound(int dimension) const { return global ? global->lowerBounds[dimension] : 1; }
  Layout distributedAxes() const { return global ? global->layout : Layout(); }

  int64_t toGlobal(int dimension, int64_t subscript) const;
  /// Nothing unless the processor has that subscript.
  std::optional<int64_t> toLocal(int processor, int dimension, int64_t subscript) const;

  /// Calls `visit` with the first and last local subscripts of each run of consecutive global ones.
  template <class Visit> void forEachBlock(int processor, int dimension, Visit visit) const {
    int64_t start = 0, end = 0, next = 0;
    for (const Progression& piece : subscripts(processor, dimension)) {
      const int64_t length = piece.step == 1 ? piece.count : 1;
      for (int64_t index = 0; index < piece.count; index += length) {
        const int64_t first = piece.first + index * piece.step;
        if (first != next && start < end)
          visit(std::exchange(start, end), end - 1);
        end += length;
        next = first + length;
      }
    }
    if (start < end)
      visit(start, end - 1);
  }

  const char* const routine;
  const Array local;
  const Processors processors;

private:
  std::span<const Progression> subscripts(int processor, int dimension) const;

  const GlobalArray* global = nullptr; ///< Null if each processor has all of the array.
  std::array<Progression, maxRank> whole{};
};

} // namespace narabi::library
