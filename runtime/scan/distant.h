// A first-order Form at a distance of 3 to 8. That many neighbouring iterations, a period, are independent,
// so they go side by side in the serial order, with no summaries.
#pragma once

#include "scan/form.h"
#include "scan/turn.h"

#include <cstring>

namespace narabi::NARABI_TARGET {

template <class Form> class DistantScan {
  using T = typename Form::Value;
  static constexpr int MaxDistance = 8;

public:
  [[gnu::noinline]] static void run(const Call<T>& call, const Form& form, int64_t distance) {
    Turn<T> turn(call);
    if (call.ticket >= 0 && call.range[0] == 0)
      warmCache(call, NarabiOrderedChunk, [&](auto load) NARABI_LAMBDA { form.fetch(load); });
    T state[MaxDistance];
    turn.take(state, distance);
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      return attempt(call, form, distance, first, count, state) ? count : 0;
    });
    turn.end(stop, state, distance);
  }

private:
  NARABI_INLINE static bool attempt(const Call<T>& call, const Form& form, int64_t distance, int64_t first,
                                    int64_t count, T* state) {
    const int64_t lowest = lowestIndex(call, first, count);
    const bool writes = !call.has(NarabiLastOnly);
    const bool direct = writes && !(Real<T> && call.has(NarabiInPlace));
    T scratch[NarabiStretch];
    T* const out = direct ? call.out + lowest : scratch;

    // Iteration k of this stretch is at origin + k * direction, and before the stretch it is in the state.
    const int64_t direction = call.has(NarabiBackward) ? -1 : 1;
    const int64_t origin = direction < 0 ? count - 1 : 0;
    const auto valueOf = [&](int64_t k)
                             NARABI_LAMBDA { return k < 0 ? state[-1 - k] : out[origin + k * direction]; };

    int64_t k = 0;
    if constexpr (HasVectors) {
      constexpr int wide = std::min(Lanes<T>, 4);
      const Period period{lowest, count, distance, direction};
      k = distance == 3   ? sweep<2, 2>(form, period, state, out)
          : distance == 4 ? sweep<wide, 4 / wide>(form, period, state, out)
                          : sweep<wide, 8 / wide>(form, period, state, out);
    }
    for (; k < count; ++k) {
      const int64_t at = origin + k * direction;
      std::array x{valueOf(k - distance)};
      form.step(x, form.fetch([&](const T* stream) NARABI_LAMBDA { return stream[lowest + at]; }));
      out[at] = x[0];
    }

    bool finite = true;
    for (int64_t age = 1; age <= distance; ++age)
      finite &= isFinite(valueOf(count - age));
    if (!finite)
      return false;
    for (int64_t age = distance; age >= 1; --age)
      state[age - 1] = valueOf(count - age);
    if (writes && !direct)
      std::memcpy(call.out + lowest, scratch, count * sizeof(T));
    return true;
  }

  struct Period {
    int64_t lowest, count, distance, direction;
  };

  /// Does the whole periods, and says how many iterations that is. `Count` vectors of `Size` lanes cover one
  /// period, overlapping where they must.
  template <int Size, int Count>
  [[gnu::noinline]] static int64_t sweep(const Form& shared, const Period& period, const T* state, T* out) {
    const hn::CappedTag<T, Size> d;
    const Form form = shared;
    const auto [lowest, count, distance, direction] = period;

    std::array<int64_t, Count> offsets;
    std::array<std::array<hn::Vec<decltype(d)>, 1>, Count> x;
    unrolled<Count>([&](int i) NARABI_LAMBDA {
      offsets[i] = i == 0 ? 0 : smaller<int64_t>(int64_t{i} * Size, distance - Size);
      x[i][0] = direction < 0 ? hn::LoadU(d, state + offsets[i])
                              : hn::Reverse(d, hn::LoadU(d, state + distance - Size - offsets[i]));
    });
    int64_t done = 0;
    form.specialise([&]() NARABI_LAMBDA {
      for (int64_t at = direction < 0 ? count - distance : 0; done + distance <= count;
           done += distance, at += direction * distance) {
        unrolled<Count>([&](int i) NARABI_LAMBDA {
          form.step(x[i], form.fetch([&](const T* stream) NARABI_LAMBDA {
            return hn::LoadU(d, stream + lowest + at + offsets[i]);
          }));
        });
        unrolled<Count>([&](int i) NARABI_LAMBDA { hn::StoreU(x[i][0], d, out + at + offsets[i]); });
      }
    });
    return done;
  }
};

template <class Form>
NARABI_INLINE void scanDistant(const Call<typename Form::Value>& call, int64_t distance) {
  DistantScan<Form>::run(call, Form(call), distance);
}

} // namespace narabi::NARABI_TARGET
