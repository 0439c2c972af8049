// First-order recurrences in one pass, with neighbouring iterations in the lanes. A Window composes the steps
// that lead from one vector of values to the next, which takes no state, so only its last operation waits.
//
//   Distance, Single               the recurrence, and its Form at a distance of 1
//   Rounds                         whether the order of the steps shows in the bits
//   mayStartAt(state)              false for a state from which a sweep would go wrong
//   admits(form, load)             whether a sweep looks suitable, from its first vector
//   move<Backward, First>(form, load)   to the next vector; `load(stream, back)` reads `back` iterations
//   earlier advance(chain)                 the values of this vector, given and updating what the last one
//   left origin(), extend()             the chain from which a summary starts; adds this vector to that
//   summary summary(q), suited()           of the whole pass
#pragma once

#include "scan/form.h"
#include "scan/turn.h"

#include <cstring>

namespace narabi::NARABI_TARGET {

/// The shuffles here are for two 128-bit blocks.
constexpr bool HasSweeps = HasVectors && Lanes<double> == 4;

/// The values `Count` iterations before those of `newer`, which follows `older`.
template <int Count, bool Backward, class V> NARABI_INLINE V earlier(V older, V newer) {
  const hn::DFromV<V> d;
  constexpr int bytes = Count * sizeof(hn::TFromV<V>);
  const V between = Backward ? hn::ConcatLowerUpper(d, older, newer) : hn::ConcatLowerUpper(d, newer, older);
  if constexpr (bytes == 16)
    return between;
  else if constexpr (Backward)
    return hn::CombineShiftRightBytes<bytes>(d, between, newer);
  else
    return hn::CombineShiftRightBytes<16 - bytes>(d, newer, between);
}

/// Calls `body` with the lengths of the windows, from `Length` on, that double into a whole vector.
template <int Length, class T> NARABI_INLINE void forEachDoubling(auto body) {
  if constexpr (Length < Lanes<T>) {
    body(std::integral_constant<int, Length>());
    forEachDoubling<2 * Length, T>(body);
  }
}

/// Stands for the Window of a Form that has none.
struct NoWindow {};

template <class Window> class Sweep {
  using Single = typename Window::Single;
  using T = typename Single::Value;
  using V = Vector<T>;
  static constexpr int Distance = Window::Distance;

public:
  using State = std::array<T, Distance>;
  static constexpr int Shortest = 2 * Lanes<T>;
  /// In place of a count of iterations: the blocked scan must do this stretch.
  static constexpr int Unsuited = -1;

  NARABI_INLINE Sweep() = default;
  NARABI_INLINE Sweep(int64_t first, int count) : first(first), covered(count / Lanes<T> * Lanes<T>) {}

  /// Outputs wait apart if a distrusted stretch would need the inputs that they replace. Otherwise a sweep
  /// may be longer than a stretch.
  NARABI_INLINE static bool needsScratch(const Call<T>& call) {
    return call.has(NarabiLastOnly) || (Real<T> && call.has(NarabiInPlace));
  }

  /// All three phases at once. Says how many iterations are done.
  NARABI_INLINE int run(const Call<T>& call, Single& form, State& state) {
    start = spread(call, state);
    T scratch[NarabiStretch];
    T* const out = target(call, scratch);
    int done = 0;
    if (Window::Rounds && call.has(NarabiUnshared)) {
      // With no team to agree with, the last values can be the state, and no summary is needed.
      if (!pass<false, true>(call, form, out) || !keepsItsDigits())
        return Unsuited;
      done = accept(call, state);
    } else {
      if (!pass<true, true>(call, form, out))
        return Unsuited;
      done = link(call, form, state);
    }
    if (done > 0)
      publish(call, out, scratch);
    return done;
  }

  /// Whether the stretch suits a sweep, which never depends on the state.
  NARABI_INLINE bool summarise(const Call<T>& call, const Single& form) {
    start = splat<V>(0);
    return pass<true, false>(call, form, call.out + lowestIndex(call, first, covered));
  }

  NARABI_INLINE int link(const Call<T>& call, Single& form, State& state) {
    start = spread(call, state);
    form.prepare(covered / Distance);
    form.close(summary);
    std::array after{start};
    form.jump(after, summary);
    end = after[0];
    return hn::AllTrue(Tag<T>(), form.trusts(summary, std::array{start}, after)) && Window::mayStartAt(start)
               ? accept(call, state)
               : 0;
  }

  /// Memory would be idle meanwhile, so this prefetches the inputs that lie `ahead` iterations on.
  NARABI_INLINE void replay(const Call<T>& call, const Single& form, int64_t ahead) const {
    T scratch[NarabiStretch];
    T* const out = target(call, scratch);
    Sweep(*this).pass<Single::Accumulates, true, true>(call, form, out, ahead);
    publish(call, out, scratch);
  }

private:
  /// The lane of the value that is `age` iterations older than the newest in a vector.
  NARABI_INLINE static int laneOf(const Call<T>& call, int age) {
    return call.has(NarabiBackward) ? age : Lanes<T> - 1 - age;
  }

  /// Gives each lane the value of the state that its iteration descends from.
  NARABI_INLINE static V spread(const Call<T>& call, const State& state) {
    if constexpr (Distance == 1)
      return splat<V>(state[0]);
    else
      return hn::OddEven(splat<V>(state[laneOf(call, 0) % 2 == 0]), splat<V>(state[laneOf(call, 0) % 2]));
  }

  /// The newest values of `chain`, spread in the same way.
  template <bool Backward> NARABI_INLINE static V newest(V chain) {
    const Tag<T> d;
    hwy::MakeSigned<T> lanes[Lanes<T>];
    unrolled<Lanes<T>>([&](int i)
                           NARABI_LAMBDA { lanes[i] = (Backward ? 0 : Lanes<T> - Distance) + i % Distance; });
    return hn::TableLookupLanes(chain, hn::SetTableIndices(d, lanes));
  }

  NARABI_INLINE bool keepsItsDigits() const {
    if constexpr (Real<T>)
      return hn::AllTrue(Tag<T>(), keepsDigits(hn::Abs(start), hn::Abs(end))) && Window::mayStartAt(start);
    else
      return true;
  }

  NARABI_INLINE int accept(const Call<T>& call, State& state) const {
    state[0] = hn::GetLane(end);
    if constexpr (Distance == 2) {
      state[1] = hn::GetLane(hn::DupOdd(end));
      if (laneOf(call, 0) % 2 == 1)
        std::swap(state[0], state[1]);
    }
    return covered;
  }

  NARABI_INLINE T* target(const Call<T>& call, T* scratch) const {
    return needsScratch(call) ? scratch : call.out + lowestIndex(call, first, covered);
  }

  NARABI_INLINE void publish(const Call<T>& call, const T* written, const T* scratch) const {
    if (call.has(NarabiLastOnly))
      return;
    T* const out = call.out + lowestIndex(call, first, covered);
    if (written == scratch)
      std::memcpy(out, scratch, covered * sizeof(T));
    // Jumping and sweeping round differently, and the caller must find the state among the outputs.
    if constexpr (Window::Rounds) {
      State state;
      accept(call, state);
      unrolled<Distance>([&](int age) NARABI_LAMBDA {
        out[call.has(NarabiBackward) ? age : covered - 1 - age] = state[age];
      });
    }
  }

  template <bool Summarises, bool Stores, bool Prefetches = false>
  NARABI_INLINE bool pass(const Call<T>& call, const Single& form, T* out, int64_t ahead = 0) {
    const int64_t at = lowestIndex(call, first, covered);
    return call.has(NarabiBackward) ? passFrom<true, Summarises, Stores, Prefetches>(form, at, out, ahead)
                                    : passFrom<false, Summarises, Stores, Prefetches>(form, at, out, ahead);
  }

  /// `at` and `out` are the lowest places. Without stores, `out` is only prefetched.
  template <bool Backward, bool Summarises, bool Stores, bool Prefetches>
  [[gnu::noinline]] bool passFrom(const Single& shared, int64_t at, T* out, int64_t ahead) {
    const Tag<T> d;
    constexpr int64_t direction = Backward ? -1 : 1;
    const Single form = shared; // A copy cannot alias the stores, so it stays in registers.
    const V before = start;
    const int64_t stop = Backward ? -Lanes<T> : covered;
    int64_t row = Backward ? covered - Lanes<T> : 0;
    const auto load = [&](const T* stream, int back = 0)
                          NARABI_LAMBDA { return hn::LoadU(d, stream + at + row - direction * back); };
    if (!Window::admits(form, load))
      return false;

    Window window(form);
    V values = before;
    V added = window.origin();
    const auto step = [&](auto isFirst) NARABI_LAMBDA {
      window.template move<Backward, isFirst>(form, load);
      std::array result{before};
      if constexpr (Summarises) {
        window.extend();
        const std::array partial{window.advance(added)};
        if constexpr (Single::Accumulates)
          form.step(result, partial);
      }
      if constexpr (Stores && !(Summarises && Single::Accumulates))
        result[0] = window.advance(values);
      if constexpr (Stores)
        hn::StoreU(result[0], d, out + row);
      else
        __builtin_prefetch(out + row);
      if constexpr (Prefetches)
        form.fetch([&](const T* stream) NARABI_LAMBDA {
          __builtin_prefetch(stream + at + row + direction * ahead);
          return T{};
        });
      row += direction * Lanes<T>;
    };
    form.specialise([&]() NARABI_LAMBDA {
      step(std::true_type());
      while (row != stop) // NOLINT(bugprone-infinite-loop): `step` moves `row`.
        step(std::false_type());
    });

    if constexpr (Summarises)
      summary = window.summary(newest<Backward>(added), newest<Backward>);
    else
      end = newest<Backward>(values);
    if constexpr (Window::Rounds)
      return window.suited() && hn::AllTrue(d, atMost(hn::Abs(Summarises ? added : values), Bounds<T>::huge));
    else
      return true;
  }

  V start, end;
  std::array<V, Single::Terms> summary;
  int64_t first;
  int covered;
};

} // namespace narabi::NARABI_TARGET
