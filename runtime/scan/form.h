// A Form describes a recurrence to the blocked scan. States, rows and summaries are arrays, of single values
// or of vectors with a segment in each lane.
//
//   Value                                  the element type
//   Width, Inputs, Outputs, Terms          the sizes of a state, a row, what is stored of a state, a summary
//   Shortest                               fewer iterations than this are done one by one
//   Accumulates                            an output is the first state combined with the summary so far
//   fetch(load)                            a row, from `load(stream)`
//   specialise(loop)                       runs `loop` under each outcome of the tests in `fetch`, so that
//   the
//                                          compiler drops them from it
//   step(state, row)                       one serial iteration
//   emptySummary(), absorb(summary, row), close(summary)
//   prepare(rows)                          called before jumps over segments of this length
//   jump(state, summary)
//   trusts(summary, start, end)            a mask of the jumps that may stand
//   admits(state), admitsRow(row)          whether `step` surely agrees with the source's expression
#pragma once

#include "narabi.h"
#include "scan/trust.h"

namespace narabi::NARABI_TARGET {

/// The Shortest of a form that blocking does not speed up.
constexpr int NeverBlocked = NarabiStretch + 1;

/// What most forms leave as it is.
template <class T> struct FormDefaults {
  using Value = T;
  static constexpr int Width = 1, Inputs = 1, Outputs = 1, Terms = 1;
  static constexpr int Shortest = 32;
  static constexpr bool Accumulates = false;

  NARABI_INLINE void specialise(auto loop) const { loop(); }
  void close(auto&) const {}
  void prepare(int) {}
  Mask<T> trusts(const auto&, const auto&, const auto&) const { return everyLane<T>(); }
  bool admitsRow(const auto&) const { return true; }
  NARABI_INLINE bool admits(const auto& state) const {
    bool finite = true;
    for (const T value : state)
      finite &= isFinite(value);
    return finite;
  }
};

} // namespace narabi::NARABI_TARGET
