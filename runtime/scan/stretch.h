// The three phases of the blocked scan, on one stretch:
//
//   1. summarise: all segments at once work out the map from their first state to their last;
//   2. link:      the state jumps from segment to segment by those maps, and the jumps are judged;
//   3. replay:    all segments at once run the serial recurrence from their first states.
//
// Only linking needs the turn, and nothing is written before it has succeeded.
#pragma once

#include "scan/form.h"
#include "scan/segments.h"
#include "scan/turn.h"

namespace narabi::NARABI_TARGET {

/// In iterations: far enough ahead to cover the latency of memory.
constexpr int64_t PrefetchDistance = 2 * NarabiStretch;

template <class Form> class Stretch {
  using T = typename Form::Value;
  using V = Vector<T>;
  using Row = std::array<V, Form::Inputs>;
  using States = std::array<V, Form::Width>;
  using Summaries = std::array<V, Form::Terms>;
  static constexpr int Piece = PieceRows<T>;

public:
  using State = std::array<T, Form::Width>;

  /// The rows, kept between summarising and replaying.
  using Staging = Row[MaxRows<T>][Groups<T>];

  /// `far` says that the streams probably lie beyond the first cache.
  NARABI_INLINE void summarise(const Call<T>& call, const Form& form, int64_t firstIteration, int count,
                               Staging& staging, bool far) {
    first = firstIteration;
    if (count == NarabiStretch)
      layout = &WholeLayouts<T>[call.has(NarabiBackward)];
    else
      layout = &(partial = Layout<T>::covering(count, call.has(NarabiBackward)));
    const int64_t at = lowestIndex(call, first, Piece);
    if (call.has(NarabiBackward))
      summariseFrom<true>(form, at, staging, far);
    else
      summariseFrom<false>(form, at, staging, far);
  }

  /// Finds where each segment starts. Moves `state` past the last and says how many iterations they cover, or
  /// gives 0 if a jump is distrusted.
  [[gnu::noinline]] int link(Form& form, State& state) {
    const Tag<T> d;
    form.prepare(layout->rows);
    // Every lane of these holds the same, so that a blend can put it in any.
    States before, after;
    unrolled<Form::Width>([&](int i) NARABI_LAMBDA { before[i] = after[i] = splat<V>(state[i]); });

    Mask<T> trusted = everyLane<T>();
    for (int group = 0; group < Groups<T>; ++group) {
      const T* terms = opaque(reinterpret_cast<const T*>(&summaries[group]));
      const int active = layout->segments - group * Lanes<T>;
      States firsts = before, lasts = after;
#pragma GCC unroll 8
      for (int lane = 0; lane < Lanes<T>; ++lane) {
        if (lane >= active)
          break;
        Summaries summary;
        unrolled<Form::Terms>([&](int i)
                                  NARABI_LAMBDA { summary[i] = splat<V>(terms[i * Lanes<T> + lane]); });
        before = after;
        form.jump(after, summary);
        unrolled<Form::Width>([&](int i) NARABI_LAMBDA {
          firsts[i] = hn::IfThenElse(hn::FirstN(d, lane), firsts[i], before[i]);
          lasts[i] = hn::IfThenElse(hn::FirstN(d, lane), lasts[i], after[i]);
        });
      }
      place(starts[group], 0, firsts);
      trusted = hn::And(trusted, form.trusts(summaries[group], firsts, lasts));
    }
    if (!hn::AllTrue(d, trusted))
      return 0;
    unrolled<Form::Width>([&](int i) NARABI_LAMBDA { state[i] = end[i] = hn::GetLane(after[i]); });
    return layout->covered();
  }

  NARABI_INLINE void replay(const Call<T>& call, const Form& form, const Staging& staging, bool far) const {
    T* out = call.out + lowestIndex(call, first, Piece);
    if (call.has(NarabiBackward))
      replayTo<true>(form, out, call.pitch, staging, far);
    else
      replayTo<false>(form, out, call.pitch, staging, far);

    // Jumping and replaying round differently, and the caller must find the state among the outputs.
    if constexpr (Real<T> && !Form::Accumulates) {
      const int64_t last = first + layout->covered() - 1;
      unrolled<Form::Width>([&](int i) NARABI_LAMBDA {
        const int64_t at =
            Form::Outputs > 1 ? lowestIndex(call, last, 1) + i * call.pitch : lowestIndex(call, last - i, 1);
        call.out[at] = end[i];
      });
    }
  }

private:
  std::array<Summaries, Groups<T>> summaries;
  std::array<States, Groups<T>> starts;
  State end;
  int64_t first;
  const Layout<T>* layout;
  Layout<T> partial;

  /// How many groups advance side by side: two, if the registers hold them.
  static constexpr int abreast(int vectorsPerGroup) { return vectorsPerGroup <= 4 ? 2 : 1; }

  /// Prefetches the share of a later stretch that falls to `row`.
  template <bool Backward> NARABI_INLINE static void prefetchFor(const T* stream, int64_t row) {
    const int64_t distance = PrefetchDistance + opaque(row) * Segments<T>;
    prefetch<Piece * Segments<T>>(opaque(stream + (Backward ? -distance : distance)));
  }

  /// Where the i-th iteration of a piece lies in it.
  template <bool Backward> static constexpr int slot(int i) { return Backward ? Piece - 1 - i : i; }

  template <bool Backward>
  [[gnu::noinline]] void summariseFrom(const Form& shared, int64_t at, Staging& staging, bool far) {
    constexpr int together = abreast(Form::Terms);
    const Form form = shared; // A copy cannot alias the stores, so it stays in registers.
    const int64_t rows = layout->rows;

    for (int batch = 0; batch < Groups<T>; batch += together) {
      const auto offsets = offsetsOf<together>(batch);
      std::array<Summaries, together> running;
      unrolled<together>([&](int member) NARABI_LAMBDA { running[member] = form.emptySummary(); });
      form.specialise([&]() NARABI_LAMBDA {
        for (int64_t row = 0; row < rows; row = opaque(row + Piece)) {
          if (HWY_UNLIKELY(far && batch == 0))
            form.fetch([&](const T* stream) NARABI_LAMBDA {
              prefetchFor<Backward>(stream + at, row);
              return T{};
            });
          unrolled<together>([&](int member) NARABI_LAMBDA {
            auto inputs = form.fetch([&](const T* stream) NARABI_LAMBDA {
              return loadPieces(opaque(stream + at + (Backward ? -row : row)), &offsets[member * Lanes<T>]);
            });
            unrolled<Form::Inputs>([&](int input)
                                       NARABI_LAMBDA { inputs[input] = transposed<T>(inputs[input]); });
            std::array<Row, Piece> piece;
            unrolled<Piece>([&](int i) NARABI_LAMBDA {
              unrolled<Form::Inputs>(
                  [&](int input) NARABI_LAMBDA { piece[i][input] = inputs[input][slot<Backward>(i)]; });
              form.absorb(running[member], piece[i]);
              if constexpr (Form::Accumulates)
                piece[i][0] = running[member][0];
            });

            unrolled<Piece>([&](int i)
                                NARABI_LAMBDA { place(staging[row + i][batch + member], 0, piece[i]); });
          });
        }
      });
      unrolled<together>([&](int member) NARABI_LAMBDA {
        form.close(running[member]);
        place(summaries[batch + member], 0, running[member]);
      });
    }
  }

  template <int Count> NARABI_INLINE auto offsetsOf(int firstGroup) const {
    auto offsets = slice<Count * Lanes<T>>(layout->offsets, firstGroup * Lanes<T>);
    if (Count == Groups<T>)
      offsets[0] = 0; // Saves a register.
    return offsets;
  }

  template <bool Backward>
  [[gnu::noinline]] void replayTo(const Form& shared, T* out, int64_t pitch, const Staging& staging,
                                  bool far) const {
    constexpr int together = abreast(Form::Width);
    const Form form = shared;
    const int64_t rows = layout->rows;

    for (int batch = 0; batch < Groups<T>; batch += together) {
      const auto offsets = offsetsOf<together>(batch);
      auto states = slice<together>(starts, batch);
      for (int64_t row = 0; row < rows; row += Piece) {
        if (HWY_UNLIKELY(far && batch == 0))
          unrolled<Form::Outputs>([&](int output)
                                      NARABI_LAMBDA { prefetchFor<Backward>(out + output * pitch, row); });
        unrolled<together>([&](int member) NARABI_LAMBDA {
          const auto results = replayPiece<Backward>(form, states[member], &staging[row], batch + member);
          unrolled<Form::Outputs>([&](int output) NARABI_LAMBDA {
            storePieces(results[output], opaque(out + output * pitch + (Backward ? -row : row)),
                        &offsets[member * Lanes<T>]);
          });
        });
      }
    }
  }

  /// The next piece of each output, ready to be stored.
  template <bool Backward>
  NARABI_INLINE static auto replayPiece(const Form& form, States& x, const Row (*rows)[Groups<T>],
                                        int group) {
    std::array<Pieces<T>, Form::Outputs> results;
    unrolled<Piece>([&](int i) NARABI_LAMBDA {
      const V oldest = x.back();
      form.step(x, rows[i][group]);
      unrolled<Form::Outputs>([&](int output)
                                  NARABI_LAMBDA { results[output][slot<Backward>(i)] = x[output]; });
      if constexpr (Form::Accumulates)
        x[0] = oldest;
    });
    unrolled<Form::Outputs>([&](int output)
                                NARABI_LAMBDA { results[output] = transposed<T>(results[output]); });
    return results;
  }
};

} // namespace narabi::NARABI_TARGET
