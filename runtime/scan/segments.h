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

  int covered() const { return rows * segments; }

  /// Covers most of `count` iterations, of which there are at least 2 * PieceRows.
  NARABI_INLINE static Layout of(int count) {
    constexpr int piece = std::max(PieceRows<T>, 2); // Interleaved recurrences need an even number of rows.
    if (count == NarabiStretch)
      return {MaxRows<T>, Segments<T>};
    const int fewer = count / (Segments<T> * piece) * piece;
    const int left = count - fewer * Segments<T>;
    if (fewer > 0 && left < 2 * piece)
      return {fewer, Segments<T>};
    const Layout longer{fewer + piece, static_cast<int>(unsigned(count) / unsigned(fewer + piece))};
    return count - longer.covered() < left ? longer : Layout{fewer, Segments<T>};
  }
};

/// How far each lane's segment lies from the first, in elements.
template <class T, bool Backward> struct Offsets {
  std::array<int64_t, Segments<T>> ofLane;

  NARABI_INLINE explicit Offsets(Layout<T> layout) {
    unrolled<Segments<T>>([&](int lane) NARABI_LAMBDA {
      ofLane[lane] = int64_t{std::min(lane, layout.segments - 1)} * (Backward ? -layout.rows : layout.rows);
    });
  }
};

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

/// The piece at `offsets[0]` and, in a vector with room for two, the one at `offsets[PieceRows]`.
template <class T> NARABI_INLINE Vector<T> loadPieces(const T* stream, const int64_t* offsets) {
  const Tag<T> d;
  if constexpr (Lanes<T> == PieceRows<T>) {
    return hn::LoadU(d, stream + offsets[0]);
  } else {
    const hn::Half<Tag<T>> half;
    return hn::Combine(d, hn::LoadU(half, stream + offsets[PieceRows<T>]),
                       hn::LoadU(half, stream + offsets[0]));
  }
}

template <class T> NARABI_INLINE void storePieces(Vector<T> pieces, T* stream, const int64_t* offsets) {
  if constexpr (Lanes<T> == PieceRows<T>) {
    hn::StoreU(pieces, Tag<T>(), stream + offsets[0]);
  } else {
    const hn::Half<Tag<T>> half;
    hn::StoreU(hn::LowerHalf(half, pieces), half, stream + offsets[0]);
    hn::StoreU(hn::UpperHalf(half, pieces), half, stream + offsets[PieceRows<T>]);
  }
}

/// Prefetches `Count` elements. Hardware prefetchers lose their way among the segments.
template <int Count, class T> NARABI_INLINE void prefetch(const T* stream, int64_t first) {
  constexpr int line = 64 / sizeof(T);
  unrolled<(Count + line - 1) / line>([&](int i)
                                          NARABI_LAMBDA { __builtin_prefetch(stream + first + i * line); });
}

} // namespace narabi::NARABI_TARGET
