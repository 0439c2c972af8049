// The blocked scan: Kyushima and Kainaga's scheme, with a segment in each lane. This file takes one call
// through its stretches, alone or as one of a team.
#pragma once

#include "scan/stretch.h"
#include "scan/sweep.h"
#include "team/openmp.h"

namespace narabi::NARABI_TARGET {

/// With a Window, each stretch that suits it is swept instead.
template <class Form, class Window> class BlockedScan {
  using T = typename Form::Value;
  using State = typename Stretch<Form>::State;
  using Staging = typename Stretch<Form>::Staging;

  static constexpr bool Sweeps = HasSweeps && !std::is_same_v<Window, NoWindow>;
  static constexpr bool Blocks = HasVectors && Form::Shortest < NeverBlocked;
  /// Linking is a chain of dependent steps, and replaying one stretch late gives the CPU other work
  /// meanwhile. With several inputs, the second staging area would cost more in the cache than that gains.
  static constexpr bool ReplaysLate = Form::Inputs == 1;
  static constexpr int StretchesInFirstCache = 8;
  static constexpr int StretchesAhead = NarabiOrderedChunk / NarabiStretch;

  struct Work {
    Stretch<Form> stretch;
    Staging staging;
  };

public:
  NARABI_INLINE static void run(const Call<T>& call, Form form) {
    if constexpr (Sweeps)
      if (sweepWhole(call, form))
        return;
    if (call.ticket >= 0 && call.range[0] == 0) {
      if constexpr (Blocks)
        if (call.n <= NarabiOrderedChunk)
          return runInTeam(call, form);
      warmCache(call, NarabiOrderedChunk, [&](auto load) NARABI_LAMBDA { form.fetch(load); });
    }
    runAlone(call, form);
  }

private:
  /// With no team to agree with and no inputs to lose, a call need not be cut into stretches at first.
  NARABI_INLINE static bool sweepWhole(const Call<T>& call, Form& form) {
    if (!call.has(NarabiUnshared) || call.range[0] != 0 || call.chain().suspicion != 0 ||
        Sweep<Window>::needsScratch(call) || call.n < Sweep<Window>::Shortest ||
        call.n > NarabiShortestShared)
      return false;
    Turn<T> turn(call);
    State state;
    turn.take(state.data(), Form::Width);
    const int count = static_cast<int>(call.n);
    const int done = Sweep<Window>(0, count).run(call, form, state);
    // Integers never fail, so they may be in place.
    if (done <= 0 || finish(call, form, 0, count, done, state) < count)
      return false;
    turn.end(count, state.data(), Form::Width);
    return true;
  }

  [[gnu::noinline]] static void runAlone(const Call<T>& call, Form& form) {
    Turn<T> turn(call);
    State state;
    turn.take(state.data(), Form::Width);
    const bool far =
        call.n / NarabiStretch > StretchesInFirstCache || call.chain().stretchesDone > StretchesInFirstCache;

    Work slots[ReplaysLate ? 2 : 1];
    Work* linked = nullptr;
    const auto replayLinked = [&]() NARABI_LAMBDA {
      if constexpr (Blocks)
        if (linked)
          linked->stretch.replay(call, form, linked->staging, far);
      linked = nullptr;
    };
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      int done = 0;
      if constexpr (Sweeps)
        if (count >= Sweep<Window>::Shortest)
          if (done = Sweep<Window>(first, count).run(call, form, state); done != Sweep<Window>::Unsuited)
            return done == 0 ? 0 : finish(call, form, first, count, done, state);
      done = 0;
      if constexpr (Blocks) {
        if (count >= Form::Shortest) {
          if (!turn.mayOverflow())
            return 0;
          if constexpr (!ReplaysLate)
            replayLinked();
          Work& work = slots[linked == slots];
          work.stretch.summarise(call, form, first, count, work.staging, far);
          replayLinked();
          done = work.stretch.link(form, state);
          if (done > 0 && !call.has(NarabiLastOnly))
            linked = &work;
        }
      }
      return finish(call, form, first, count, done, state);
    });
    replayLinked();
    turn.end(stop, state.data(), Form::Width);
  }

  /// Summarises before taking the turn and replays after passing it.
  [[gnu::noinline]] static void runInTeam(const Call<T>& call, Form& form) {
    // Rows that would not fit in the second cache are staged again just before their replay.
    constexpr bool keepsRows = sizeof(Staging) * StretchesAhead <= size_t{128} * 1024;
    Turn<T> turn(call);
    turn.mayOverflow();
    Stretch<Form> stretches[StretchesAhead];
    Staging staged[keepsRows ? StretchesAhead : 1];
    const auto stagingOf = [&](int64_t first) -> Staging& {
      return staged[keepsRows ? first / NarabiStretch : 0];
    };
    // What lies past this chunk is another thread's.
    const auto prefetches = [&](int64_t first) { return first + PrefetchDistance < call.n; };
    const auto countFrom = [&](int64_t first) {
      return static_cast<int>(smaller<int64_t>(NarabiStretch, call.n - first));
    };
    const auto summarise = [&](int64_t first) NARABI_LAMBDA {
      stretches[first / NarabiStretch].summarise(call, form, first, countFrom(first), stagingOf(first),
                                                 prefetches(first));
    };
    std::conditional_t<Sweeps, Sweep<Window>, NoWindow> sweeps[StretchesAhead];
    std::array<bool, StretchesAhead> swept{};
    warmCache(call, PrefetchDistance, [&](auto load) NARABI_LAMBDA { form.fetch(load); });
    for (int64_t first = 0, i = 0; first < call.n; first += NarabiStretch, ++i) {
      if constexpr (Sweeps)
        if (countFrom(first) >= Sweep<Window>::Shortest)
          swept[i] = (sweeps[i] = Sweep<Window>(first, countFrom(first))).summarise(call, form);
      if (!swept[i] && countFrom(first) >= Form::Shortest)
        summarise(first);
    }

    State state;
    turn.take(state.data(), Form::Width);
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      const int64_t i = first / NarabiStretch;
      if constexpr (Sweeps)
        if (swept[i]) {
          const int done = sweeps[i].link(call, form, state);
          return done == 0 ? 0 : finish(call, form, first, count, done, state);
        }
      return finish(call, form, first, count, count >= Form::Shortest ? stretches[i].link(form, state) : 0,
                    state);
    });
    turn.end(stop, state.data(), Form::Width);

    // Threads take chunks in turn, so this is most likely where the next one lies.
    [[maybe_unused]] const int64_t ahead = call.has(NarabiStaged) ? 0 : omp_get_num_threads() * call.n;
    for (int64_t first = 0, i = 0; first < stop && !call.has(NarabiLastOnly); first += NarabiStretch, ++i) {
      if constexpr (Sweeps)
        if (swept[i])
          sweeps[i].replay(call, form, ahead);
      if (swept[i] || countFrom(first) < Form::Shortest)
        continue;
      if constexpr (!keepsRows)
        summarise(first);
      stretches[i].replay(call, form, stagingOf(first), prefetches(first));
    }
  }

  /// Steps through what the segments, which covered `linked` iterations, left of a stretch. Says how many of
  /// its iterations are then done.
  NARABI_INLINE static int finish(const Call<T>& call, const Form& form, int64_t first, int count, int linked,
                                  State& state) {
    const bool distrusted = Blocks && count >= Form::Shortest && linked == 0;
    if (distrusted || linked == count)
      return linked;
    return stepSingly(call, form, first + linked, count - linked, state) ? count : linked;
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
    if (writes) {
      x = state;
      if (!sweep(x, true))
        return false;
    }
    state = x;
    return true;
  }
};

template <class Window = NoWindow, class Form>
NARABI_INLINE void scan(const Call<typename Form::Value>& call, Form form) {
  BlockedScan<Form, Window>::run(call, form);
}

} // namespace narabi::NARABI_TARGET
