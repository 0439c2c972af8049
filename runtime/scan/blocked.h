// The blocked scan: Kyushima and Kainaga's scheme, with a segment in each lane. This file takes one call
// through its stretches, alone or as one of a team.
#pragma once

#include "scan/stretch.h"

namespace narabi::NARABI_TARGET {

template <class Form> class BlockedScan {
  using T = typename Form::Value;
  using State = typename Stretch<Form>::State;
  using Staging = typename Stretch<Form>::Staging;

  static constexpr bool Blocks = HasVectors && Form::Shortest < NeverBlocked;
  static constexpr int StretchesInFirstCache = 8;
  static constexpr int StretchesAhead = NarabiOrderedChunk / NarabiStretch;

public:
  NARABI_INLINE static void run(const Call<T>& call, Form form) {
    if (call.ticket >= 0 && call.range[0] == 0) {
      if constexpr (Blocks)
        if (call.n / NarabiStretch <= StretchesAhead)
          return runInTeam(call, form);
      warmCache(call, [&](auto load) NARABI_LAMBDA { form.fetch(load); });
    }
    runAlone(call, form);
  }

private:
  [[gnu::noinline]] static void runAlone(const Call<T>& call, Form& form) {
    const Turn<T> turn(call);
    State state;
    turn.take(state.data(), Form::Width);
    Layout<T> layout;
    layout.rows = layout.segments = 0;
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      return attempt(call, form, first, count, layout, state);
    });
    turn.end(stop, state.data(), Form::Width);
  }

  /// Summarises before taking the turn and replays after passing it, at the price of reading the inputs
  /// twice.
  [[gnu::noinline]] static void runInTeam(const Call<T>& call, Form& form) {
    const Turn<T> turn(call);
    Layout<T> whole, partial{};
    whole.cover(NarabiStretch, call.has(NarabiBackward));
    Stretch<Form> stretches[StretchesAhead];
    Staging staging;
    for (int64_t i = 0; i < call.n / NarabiStretch; ++i)
      stretches[i].summarise(call, form, i * NarabiStretch, whole, staging, true);

    State state;
    turn.take(state.data(), Form::Width);
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      if (count < NarabiStretch)
        return attempt(call, form, first, count, partial, state);
      return stretches[first / NarabiStretch].link(form, whole, state) ? count : 0;
    });
    turn.end(stop, state.data(), Form::Width);

    if (call.has(NarabiLastOnly))
      return;
    for (int64_t i = 0; i < stop / NarabiStretch; ++i) {
      stretches[i].summarise(call, form, i * NarabiStretch, whole, staging, true);
      stretches[i].replay(call, form, i * NarabiStretch, whole, staging, true);
    }
  }

  /// Does as many as it trusts of the `count` iterations from `first`. `layout` is that of the stretch
  /// before.
  NARABI_INLINE static int attempt(const Call<T>& call, Form& form, int64_t first, int count,
                                   Layout<T>& layout, State& state) {
    int done = 0;
    if constexpr (Blocks) {
      if (count >= Form::Shortest) {
        const bool far = call.n / NarabiStretch > StretchesInFirstCache ||
                         call.chain().stretchesDone > StretchesInFirstCache;
        if (layout.covered() != count)
          layout.cover(count, call.has(NarabiBackward));
        Staging staging;
        Stretch<Form> stretch;
        stretch.summarise(call, form, first, layout, staging, far);
        if (!stretch.link(form, layout, state))
          return 0;
        if (!call.has(NarabiLastOnly))
          stretch.replay(call, form, first, layout, staging, far);
        done = layout.covered();
      }
    }
    return done == count || stepSingly(call, form, first + done, count - done, state) ? count : done;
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
