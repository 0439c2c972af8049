// x[k] = a[k] * x[k-distance] + b[k] for a distance of 3 or more. That many neighbouring iterations are
// independent, so they go side by side in the serial order, with no summaries.
#pragma once

#include "scan/first_order.h"

#include <cstring>

namespace narabi::NARABI_TARGET {

/// `Count` vectors of `Size` lanes cover one period, overlapping where they must.
template <class T, int Size, int Count> class DistantScan {
  using D = hn::CappedTag<T, Size>;
  using V = hn::Vec<D>;
  static constexpr int MaxDistance = 8;

  /// The latest `distance` values in the order of their addresses.
  using Window = std::array<T, MaxDistance>;

public:
  [[gnu::noinline]] static void run(const Call<T>& call, int distance) {
    const Turn<T> turn(call);
    if (call.ticket >= 0 && call.range[0] == 0)
      warmCache(call);
    Window window;
    turn.take(window.data(), distance);
    flipIfForward(call, distance, window);
    const int64_t stop = turn.walk([&](int64_t first, int count) NARABI_LAMBDA {
      return attempt(call, distance, first, count, window) ? count : 0;
    });
    flipIfForward(call, distance, window);
    turn.end(stop, window.data(), distance);
  }

private:
  /// A state is newest first.
  NARABI_INLINE static void flipIfForward(const Call<T>& call, int distance, Window& window) {
    for (int i = 0; i < distance / 2 && !call.has(NarabiBackward); ++i)
      std::swap(window[i], window[distance - 1 - i]);
  }

  /// All the arithmetic needs the turn, but the waits for memory do not.
  static void warmCache(const Call<T>& call) {
    const FirstOrder<T> rule(call);
    for (int64_t at = 0; at < call.n; at += 64 / sizeof(T)) {
      const auto touch = [&](const T* stream) NARABI_LAMBDA {
        __builtin_prefetch(stream + at);
        return T{};
      };
      rule.addend(touch, 0);
      if (!call.has(NarabiConstant))
        touch(call.a);
      if (!call.has(NarabiLastOnly))
        touch(call.out);
    }
  }

  NARABI_INLINE static bool attempt(const Call<T>& call, int distance, int64_t first, int count,
                                    Window& window) {
    const int64_t lowest = lowestIndex(call, first, count);
    const bool writes = !call.has(NarabiLastOnly);
    const bool direct = writes && !(Real<T> && call.has(NarabiInPlace));
    T scratch[NarabiStretch];
    Window next = window;
    sweep(call, distance, lowest, count, next, direct ? call.out + lowest : scratch);

    for (int i = 0; i < distance; ++i)
      if (!isFinite(next[i]))
        return false;
    window = next;
    if (writes && !direct)
      std::memcpy(call.out + lowest, scratch, count * sizeof(T));
    return true;
  }

  NARABI_INLINE static void sweep(const Call<T>& call, int distance, int64_t lowest, int count,
                                  Window& window, T* out) {
    const FirstOrder<T> rule(call);
    const bool backward = call.has(NarabiBackward);
    const bool constant = call.has(NarabiConstant);
    const T fixed = rule.constant(0);
    const auto advance = [&]<class X>(X x, auto load) NARABI_LAMBDA {
      if (constant && fixed == 1)
        return x + rule.addend(load, 0);
      return mulAdd(constant ? splat<X>(fixed) : rule.coefficient(load, 0), x, rule.addend(load, 0));
    };

    std::array<int, Count> offsets;
    std::array<V, Count> x;
    unrolled<Count>([&](int i) NARABI_LAMBDA {
      offsets[i] = smaller(i * Size, distance - Size);
      x[i] = hn::LoadU(D(), &window[offsets[i]]);
    });
    int left = count;
    for (int64_t at = backward ? count - distance : 0; left >= distance;
         left -= distance, at += backward ? -distance : distance) {
      unrolled<Count>([&](int i) NARABI_LAMBDA {
        x[i] = advance(x[i], [&](const T* stream)
                                 NARABI_LAMBDA { return hn::LoadU(D(), stream + lowest + at + offsets[i]); });
      });
      unrolled<Count>([&](int i) NARABI_LAMBDA { hn::StoreU(x[i], D(), out + at + offsets[i]); });
    }

    // The last, partial period slides the window along a line that has room on both sides.
    T line[3 * MaxDistance];
    T* const period = line + MaxDistance;
    unrolled<Count>([&](int i) NARABI_LAMBDA { hn::StoreU(x[i], D(), period + offsets[i]); });
    for (int i = 0; i < left; ++i) {
      const int at = backward ? left - 1 - i : count - left + i;
      out[at] = period[backward ? -1 - i : distance + i] =
          advance(period[backward ? distance - 1 - i : i],
                  [&](const T* stream) NARABI_LAMBDA { return stream[lowest + at]; });
    }
    std::memcpy(window.data(), backward ? period - left : period + left, sizeof window);
  }
};

template <class T> NARABI_INLINE void scanDistant(const Call<T>& call, int distance) {
  constexpr int narrow = std::min(Lanes<T>, 2);
  constexpr int wide = std::min(Lanes<T>, 4);
  if (distance == 3)
    DistantScan<T, narrow, 2 / narrow + 1>::run(call, distance);
  else if (distance == 4)
    DistantScan<T, wide, 4 / wide>::run(call, distance);
  else
    DistantScan<T, wide, 8 / wide>::run(call, distance);
}

} // namespace narabi::NARABI_TARGET
