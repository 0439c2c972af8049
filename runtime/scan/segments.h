// A stretch is cut into segments of consecutive iterations, one to a lane. Row r is the r-th iteration of
// every segment. This file moves rows between memory and vectors.
#pragma once

#include "narabi.h"
#include "scan/lanes.h"

namespace narabi::NARABI_TARGET {

/// Two 256-bit vectors' worth, which hides the latency of a multiply-add.
template <class T> constexpr int Segments = 64 / sizeof(T);
template <class T> constexpr int Groups = Segments<T> / Lanes<T>;
template <class T> constexpr int MaxRows = NarabiStretch / Segments<T>;

/// Rows are moved this many at a time: a 128-bit piece of each segment, as shuffles within those are cheap.
template <class T> constexpr int PieceRows = std::min<int>(Lanes<T>, 16 / sizeof(T));
template <class T> using Pieces = std::array<Vector<T>, PieceRows<T>>;

/// Lanes past the last segment repeat it: they read the same inputs and write the same outputs.
template <class T> struct Layout {
  int rows;
  int segments;
  std::array<int64_t, Segments<T>> offsets; ///< Of each lane's segment from the first, in elements.

  NARABI_INLINE int covered() const { return rows * segments; }

  /// Covers most of `count` iterations, of which there are at least 2 * PieceRows.
  NARABI_INLINE static constexpr Layout covering(int count, bool backward) {
    constexpr int piece = std::max(PieceRows<T>, 2); // Interleaved recurrences need an even number of rows.
    Layout layout{count / (Segments<T> * piece) * piece, Segments<T>, {}};
    const int left = count - layout.rows * Segments<T>;
    if (const int longer = layout.rows + piece; left >= 2 * piece && count % longer < left)
      layout = {longer, count / longer, {}};
    const int64_t stride = backward ? -layout.rows : layout.rows;
#pragma GCC unroll 16
    for (int lane = 1; lane < Segments<T>; ++lane)
      layout.offsets[lane] = layout.offsets[lane - 1] + (lane < layout.segments ? stride : 0);
    return layout;
  }
};

/// Of a whole stretch: forward, then backward.
template <class T>
constexpr Layout<T> WholeLayouts[] = {Layout<T>::covering(NarabiStretch, false),
                                      Layout<T>::covering(NarabiStretch, true)};

/// Transposes the square of elements that each 128-bit block of `pieces` holds.
template <class T> NARABI_INLINE Pieces<T> transposed(const Pieces<T>& pieces) {
  const Tag<T> d;
  if constexpr (PieceRows<T> == 1) {
    return pieces;
  } else if constexpr (PieceRows<T> == 2) {
    return {hn::InterleaveLower(d, pieces[0], pieces[1]), hn::InterleaveUpper(d, pieces[0], pieces[1])};
  } else {
    const auto low02 = hn::InterleaveLower(d, pieces[0], pieces[2]);
    const auto low13 = hn::InterleaveLower(d, pieces[1], pieces[3]);
    const auto high02 = hn::InterleaveUpper(d, pieces[0], pieces[2]);
    const auto high13 = hn::InterleaveUpper(d, pieces[1], pieces[3]);
    return {hn::InterleaveLower(d, low02, low13), hn::InterleaveUpper(d, low02, low13),
            hn::InterleaveLower(d, high02, high13), hn::InterleaveUpper(d, high02, high13)};
  }
}

/// A piece of each segment of a group, not yet transposed.
template <class T> NARABI_INLINE Pieces<T> loadPieces(const T* stream, const int64_t* offsets) {
  const Tag<T> d;
  Pieces<T> pieces;
  unrolled<PieceRows<T>>([&](int i) NARABI_LAMBDA {
    if constexpr (Lanes<T> == PieceRows<T>) {
      pieces[i] = hn::LoadU(d, stream + offsets[i]);
    } else {
      const hn::Half<Tag<T>> half;
      pieces[i] = hn::Combine(d, hn::LoadU(half, stream + offsets[PieceRows<T> + i]),
                              hn::LoadU(half, stream + offsets[i]));
    }
  });
  return pieces;
}

template <class T>
NARABI_INLINE void storePieces(const Pieces<T>& pieces, T* stream, const int64_t* offsets) {
  unrolled<PieceRows<T>>([&](int i) NARABI_LAMBDA {
    if constexpr (Lanes<T> == PieceRows<T>) {
      hn::StoreU(pieces[i], Tag<T>(), stream + offsets[i]);
    } else {
      const hn::Half<Tag<T>> half;
      hn::StoreU(hn::LowerHalf(half, pieces[i]), half, stream + offsets[i]);
      hn::StoreU(hn::UpperHalf(half, pieces[i]), half, stream + offsets[PieceRows<T> + i]);
    }
  });
}

/// Prefetches `Count` elements. Hardware prefetchers lose their way among the segments.
template <int Count, class T> NARABI_INLINE void prefetch(const T* first) {
  constexpr int line = 64 / sizeof(T);
  unrolled<(Count + line - 1) / line>([&](int i)
                                          NARABI_LAMBDA { __builtin_prefetch(first + ptrdiff_t{i} * line); });
}

} // namespace narabi::NARABI_TARGET
