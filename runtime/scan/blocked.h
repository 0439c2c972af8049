// The blocked scan (Kyushima and Kainaga's scheme, with a segment in each lane). For each stretch:
//
//   1. summarise: all segments at once work out the map from their first state to their last;
//   2. link:      the state jumps from segment to segment by those maps, and the jumps are judged;
//   3. replay:    all segments at once run the serial recurrence from their first states.
//
// Only linking needs the turn, and nothing is written before it has succeeded.
//
// A Form describes a recurrence. X is a value or a vector; states, rows and summaries are arrays of X.
//   Value; Width, Inputs, Outputs, Terms   the element type; the sizes of a state, a row, what is stored of a
//                                          state, and a summary
//   Shortest                               fewer iterations than this are done one by one
//   Accumulates                            replay adds running summaries to the first state
//   fetch(load)                            a row, from `load(stream)`
//   step(state, row)                       one serial iteration
//   emptySummary(), absorb(summary, row), close(summary)
//   prepare(rows)                          called before jumps over segments of this length
//   jump(state, summary)
//   trusts(summary, start, end)            a mask of the jumps that may stand
//   admits(state), admitsRow(row)          whether `step` surely agrees with the source's expression
#pragma once

#include "scan/segments.h"
#include "scan/trust.h"
#include "scan/turn.h"

namespace narabi::NARABI_TARGET {

/// What most forms leave as it is.
template <class T> struct FormDefaults {
  using Value = T;
  static constexpr int Width = 1, Inputs = 1, Outputs = 1, Terms = 1;
  static constexpr int Shortest = 24;
  static constexpr bool Accumulates = false;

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

template <class Form> class BlockedScan {
  using T = typename Form::Value;
  using V = Vector<T>;
  using State = std::array<T, Form::Width>;
  using Row = std::array<V, Form::Inputs>;
  template <size_t Count> using PerSegment = T[Count][Segments<T>];

  /// The rows of a stretch, kept between summarising and replaying.
  using Staging = Row[MaxRows<T>][Groups<T>];

  struct alignas(64) Stretch {
    PerSegment<Form::Terms> summaries;
    PerSegment<Form::Width> starts;
    State end;
    Layout<T> layout;
  };

  /// In iterations: far enough to cover the latency of memory.
  static constexpr int PrefetchDistance = 2 * NarabiStretch;
  static constexpr int StretchesInFirstCache = 8;
  static constexpr int StretchesAhead = NarabiOrderedChunk / NarabiStretch;

public:
  NARABI_INLINE static void run(const Call<T>& call, Form form) {
    if (call.ticket >= 0 && call.range[0] == 0)
      runInTeam(call, form);
    else
      runAlone(call, form);
  }

private:
  [[gnu::noinline]] static void runAlone(const Call<T>& call, Form& form) {
    const Turn<T> turn(call);
    State state;
    turn.take(state.data(), Form::Width);
    const int64_t stop = turn.walk([&](int64_t first, int count)
                                       NARABI_LAMBDA { return attempt(call, form, first, count, state); });
    turn.end(stop, state.data(), Form::Width);
  }

  /// Summarises before taking the turn and replays after passing it, at the price of reading the inputs
  /// twice.
  [[gnu::noinline]] static void runInTeam(const Call<T>& call, Form& form) {
    const int64_t whole = call.n / NarabiStretch;
    if (whole > StretchesAhead || Form::Shortest > NarabiStretch)
      return runAlone(call, form);

    const Turn<T> turn(call);
    Stretch stretches[StretchesAhead];
    for (int64_t i = 0; i < whole; ++i) {
      stretches[i].layout = Layout<T>::of(NarabiStretch);
      summarise(call, form, i * NarabiStretch, stretches[i], nullptr, true);
    }

    State state;
    turn.take(state.data(), Form::Width);
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      if (count < NarabiStretch)
        return attempt(call, form, first, count, state);
      return link(form, stretches[first / NarabiStretch], state) ? count : 0;
    });
    turn.end(stop, state.data(), Form::Width);

    if (call.has(NarabiLastOnly))
      return;
    Staging staging;
    for (int64_t i = 0; i < stop / NarabiStretch; ++i) {
      summarise(call, form, i * NarabiStretch, stretches[i], &staging, true);
      replay(call, form, i * NarabiStretch, stretches[i], staging, true);
    }
  }

  /// Does as many as it trusts of the `count` iterations from `first`.
  NARABI_INLINE static int attempt(const Call<T>& call, Form& form, int64_t first, int count, State& state) {
    int done = 0;
    if constexpr (Form::Shortest <= NarabiStretch) {
      if (count >= Form::Shortest) {
        const bool writes = !call.has(NarabiLastOnly);
        const bool far = call.n / NarabiStretch > StretchesInFirstCache ||
                         call.chain().stretchesDone > StretchesInFirstCache;
        Staging staging;
        Stretch stretch;
        stretch.layout = Layout<T>::of(count);
        summarise(call, form, first, stretch, writes ? &staging : nullptr, far);
        if (!link(form, stretch, state))
          return 0;
        if (writes)
          replay(call, form, first, stretch, staging, far);
        done = stretch.layout.covered();
      }
    }
    return done == count || stepSingly(call, form, first + done, count - done, state) ? count : done;
  }

  NARABI_INLINE static void summarise(const Call<T>& call, const Form& form, int64_t first, Stretch& stretch,
                                      Staging* staging, bool far) {
    const int64_t at = lowestIndex(call, first, PieceRows<T>);
    if (call.has(NarabiBackward))
      summariseFrom<true>(form, at, stretch, staging, far);
    else
      summariseFrom<false>(form, at, stretch, staging, far);
  }

  NARABI_INLINE static void replay(const Call<T>& call, const Form& form, int64_t first,
                                   const Stretch& stretch, const Staging& staging, bool far) {
    T* out = call.out + lowestIndex(call, first, PieceRows<T>);
    if (call.has(NarabiBackward))
      replayTo<true>(form, out, call.pitch, stretch, staging, far);
    else
      replayTo<false>(form, out, call.pitch, stretch, staging, far);

    // Jumping and replaying round differently, and the caller must find the state among the outputs.
    if constexpr (Real<T> && !Form::Accumulates) {
      const int64_t last = first + stretch.layout.covered() - 1;
      unrolled<Form::Width>([&](int i) NARABI_LAMBDA {
        call.out[Form::Outputs > 1 ? lowestIndex(call, last, 1) + i * call.pitch
                                   : lowestIndex(call, last - i, 1)] = stretch.end[i];
      });
    }
  }

  /// How many groups advance side by side: two, if the registers hold them.
  static constexpr int abreast(int vectorsPerGroup) { return vectorsPerGroup <= 4 ? 2 : 1; }

  /// From a stretch's first piece to the elements that are to be prefetched while `row` is at hand.
  template <bool Backward> NARABI_INLINE static int64_t ahead(int row) {
    const int distance = PrefetchDistance + row * Segments<T>;
    return Backward ? -distance : distance;
  }

  template <bool Backward>
  [[gnu::noinline]] static void summariseFrom(const Form& shared, int64_t at, Stretch& stretch,
                                              Staging* staging, bool far) {
    constexpr int piece = PieceRows<T>;
    constexpr int together = abreast(Form::Terms);
    const Form form = shared; // A copy cannot alias the stores, so it stays in registers.
    const Layout<T> layout = stretch.layout;
    const Offsets<T, Backward> offsets(layout);

    unrolled<Groups<T> / together>([&](int batch) NARABI_LAMBDA {
      std::array<std::array<V, Form::Terms>, together> summaries;
      summaries.fill(form.emptySummary());
      for (int row = 0; row < layout.rows; row += piece) {
        const int64_t here = Backward ? at - row : at + row;
        if (far && batch == 0)
          form.fetch([&](const T* stream) NARABI_LAMBDA {
            prefetch<piece * Segments<T>>(stream, at + ahead<Backward>(row));
            return T{};
          });
        unrolled<together>([&](int member) NARABI_LAMBDA {
          const int group = batch * together + member;
          std::array<Row, piece> rows = loadRows(form, here, &offsets.ofLane[group * Lanes<T>]);
          unrolled<piece>([&](int i) NARABI_LAMBDA {
            Row& next = rows[Backward ? piece - 1 - i : i];
            form.absorb(summaries[member], next);
            if constexpr (Form::Accumulates)
              next[0] = summaries[member][0];
          });
          if (staging)
            unrolled<piece>([&](int i) NARABI_LAMBDA {
              place((*staging)[row + i][group], 0, rows[Backward ? piece - 1 - i : i]);
            });
        });
      }
      unrolled<together>([&](int member) NARABI_LAMBDA {
        form.close(summaries[member]);
        unrolled<Form::Terms>([&](int term) NARABI_LAMBDA {
          hn::Store(summaries[member][term], Tag<T>(),
                    &stretch.summaries[term][(batch * together + member) * Lanes<T>]);
        });
      });
    });
  }

  /// One piece of each segment of a group, as rows in the order of their addresses.
  NARABI_INLINE static std::array<Row, PieceRows<T>> loadRows(const Form& form, int64_t at,
                                                              const int64_t* offsets) {
    std::array<Pieces<T>, Form::Inputs> inputs;
    unrolled<PieceRows<T>>([&](int i) NARABI_LAMBDA {
      const Row fetched =
          form.fetch([&](const T* stream) NARABI_LAMBDA { return loadPieces(stream + at, offsets + i); });
      unrolled<Form::Inputs>([&](int input) NARABI_LAMBDA { inputs[input][i] = fetched[input]; });
    });
    std::array<Row, PieceRows<T>> rows;
    unrolled<Form::Inputs>([&](int input) NARABI_LAMBDA {
      const Pieces<T> column = transposed<T>(inputs[input]);
      unrolled<PieceRows<T>>([&](int i) NARABI_LAMBDA { rows[i][input] = column[i]; });
    });
    return rows;
  }

  template <size_t Count>
  NARABI_INLINE static std::array<V, Count> loadGroup(const PerSegment<Count>& values, int group) {
    std::array<V, Count> vectors;
    unrolled<Count>([&](int i)
                        NARABI_LAMBDA { vectors[i] = hn::Load(Tag<T>(), &values[i][group * Lanes<T>]); });
    return vectors;
  }

  /// Finds where each segment starts. Moves `state` to the end of the stretch, unless it is distrusted.
  [[gnu::noinline]] static bool link(Form& form, Stretch& stretch, State& state) {
    const Layout<T> layout = stretch.layout;
    form.prepare(layout.rows);
    alignas(64) PerSegment<Form::Width> ends;
    State start = state, end = state;
    for (int segment = 0; segment < Segments<T>; ++segment) {
      if (segment < layout.segments) {
        std::array<T, Form::Terms> summary;
        unrolled<Form::Terms>([&](int term)
                                  NARABI_LAMBDA { summary[term] = stretch.summaries[term][segment]; });
        start = end;
        form.jump(end, summary);
      }
      unrolled<Form::Width>([&](int i) NARABI_LAMBDA {
        stretch.starts[i][segment] = start[i];
        ends[i][segment] = end[i];
      });
    }

    Mask<T> trusted = everyLane<T>();
    for (int group = 0; group < Groups<T>; ++group)
      trusted = hn::And(trusted, form.trusts(loadGroup(stretch.summaries, group),
                                             loadGroup(stretch.starts, group), loadGroup(ends, group)));
    if (!hn::AllTrue(Tag<T>(), trusted))
      return false;
    state = stretch.end = end;
    return true;
  }

  template <bool Backward>
  [[gnu::noinline]] static void replayTo(const Form& shared, T* out, int64_t pitch, const Stretch& stretch,
                                         const Staging& staging, bool far) {
    constexpr int piece = PieceRows<T>;
    constexpr int together = abreast(Form::Width);
    const Form form = shared;
    const Layout<T> layout = stretch.layout;
    const Offsets<T, Backward> offsets(layout);

    unrolled<Groups<T> / together>([&](int batch) NARABI_LAMBDA {
      std::array<std::array<V, Form::Width>, together> states;
      unrolled<together>([&](int member) NARABI_LAMBDA {
        states[member] = loadGroup(stretch.starts, batch * together + member);
      });
      for (int row = 0; row < layout.rows; row += piece) {
        T* here = Backward ? out - row : out + row;
        if (far && batch == 0)
          unrolled<Form::Outputs>([&](int output) NARABI_LAMBDA {
            prefetch<piece * Segments<T>>(out + output * pitch, ahead<Backward>(row));
          });
        unrolled<together>([&](int member) NARABI_LAMBDA {
          const int group = batch * together + member;
          std::array<Pieces<T>, Form::Outputs> results;
          unrolled<piece>([&](int i) NARABI_LAMBDA {
            const V oldest = states[member].back();
            form.step(states[member], staging[row + i][group]);
            unrolled<Form::Outputs>([&](int output) NARABI_LAMBDA {
              results[output][Backward ? piece - 1 - i : i] = states[member][output];
            });
            if constexpr (Form::Accumulates)
              states[member][0] = oldest;
          });
          unrolled<Form::Outputs>([&](int output) NARABI_LAMBDA {
            const Pieces<T> pieces = transposed<T>(results[output]);
            unrolled<piece>([&](int i) NARABI_LAMBDA {
              storePieces(pieces[i], here + output * pitch, &offsets.ofLane[group * Lanes<T> + i]);
            });
          });
        });
      }
    });
  }

  /// Does all of `count` iterations one by one, or none.
  [[gnu::noinline]] static bool stepSingly(const Call<T>& call, const Form& shared, int64_t first, int count,
                                           State& state) {
    const Form form = shared;
    const int64_t direction = call.has(NarabiBackward) ? -1 : 1;
    const auto sweep = [&](State& x, bool writes) NARABI_LAMBDA {
      bool admitted = form.admits(x);
      T* const out = call.out;
      const int64_t pitch = call.pitch;
      int64_t at = lowestIndex(call, first, 1);
      for (int i = 0; i < count; ++i, at += direction) {
        const auto row = form.fetch([&](const T* stream) NARABI_LAMBDA { return stream[at]; });
        admitted &= form.admitsRow(row);
        form.step(x, row);
        if (writes)
          unrolled<Form::Outputs>([&](int output) NARABI_LAMBDA { out[output * pitch + at] = x[output]; });
      }
      return admitted && form.admits(x);
    };

    // In place, a rehearsal must show that the inputs will not be needed again.
    const bool writes = !call.has(NarabiLastOnly);
    const bool rehearses = Real<T> && writes && call.has(NarabiInPlace);
    State x = state;
    if ((rehearses || !writes) && !sweep(x, false))
      return false;
    if (writes && !sweep(x = state, true))
      return false;
    state = x;
    return true;
  }
};

template <class Form> NARABI_INLINE void scan(const Call<typename Form::Value>& call, Form form) {
  BlockedScan<Form>::run(call, form);
}

} // namespace narabi::NARABI_TARGET
