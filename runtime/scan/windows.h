// The Windows of sweep.h, one for each kind of first-order recurrence.
#pragma once

#include "scan/sweep.h"

namespace narabi::NARABI_TARGET {

template <class Form, int Lag> struct WindowDefaults {
  using Single = Form;
  using T = typename Form::Value;
  using V = Vector<T>;
  static constexpr int Distance = Lag;
  static constexpr bool Rounds = Real<T>;

  static bool mayStartAt(V) { return true; }
  static bool admits(const Form&, auto) { return true; }
  NARABI_INLINE V origin() const { return splat<V>(0); }
  void extend() {}
  NARABI_INLINE std::array<V, 1> summary(V added, auto) const { return {added}; }
  bool suited() const { return true; }
};

/// Each lane combines the latest vector's worth of terms, by doubling.
template <class Form, int Lag> struct OperationWindow : WindowDefaults<Form, Lag> {
  using T = typename Form::Value;
  using V = Vector<T>;
  static constexpr bool Rounds = Real<T> && Form::Terms == 1;
  const Form& form;
  std::array<V, Form::Terms> watched;
  std::array<V, Lanes<T>> previous; ///< By the length of the window.
  V terms;

  NARABI_INLINE explicit OperationWindow(const Form& form) : form(form), watched(form.emptySummary()) {
    previous.fill(origin());
  }
  NARABI_INLINE V origin() const { return form.emptySummary()[0]; }

  template <bool Backward, bool> NARABI_INLINE void move(const Form&, auto load) {
    auto window = form.fetch(load);
    form.absorb(watched, window);
    forEachDoubling<Lag, T>([&](auto length) NARABI_LAMBDA {
      form.step(window,
                std::array{earlier<length, Backward>(std::exchange(previous[length], window[0]), window[0])});
    });
    terms = window[0];
  }
  NARABI_INLINE V advance(V& chain) const {
    std::array value{chain};
    form.step(value, std::array{terms});
    return chain = value[0];
  }
  NARABI_INLINE auto summary(V added, auto) const {
    auto all = watched;
    all[0] = added;
    return all;
  }
};

/// Sliding windows would round each lane's sum differently. Here all lanes start from one total, so that
/// terms of one sign give monotonic sums.
template <class Form> struct MonotonicWindow : WindowDefaults<Form, 1> {
  using T = typename Form::Value;
  using V = Vector<T>;
  V prefix, total;

  explicit MonotonicWindow(const Form&) {}

  /// Multiplying by 0 is cheaper than selecting, but loses the sign of a zero.
  NARABI_INLINE static bool mayStartAt(V state) {
    const hn::RebindToUnsigned<Tag<T>> bits;
    return hn::AllFalse(bits, hn::BitCast(bits, state) == hn::BitCast(bits, splat<V>(-T{0})));
  }

  template <bool Backward, bool> NARABI_INLINE void move(const Form& form, auto load) {
    const Tag<T> d;
    prefix = total = form.fetch(load)[0];
    forEachDoubling<1, T>([&](auto length) NARABI_LAMBDA {
      T comesLater[Lanes<T>];
      unrolled<Lanes<T>>([&](int i) NARABI_LAMBDA { comesLater[i] = ((i & length) != 0) != Backward; });
      const V other = neighbours<length>(total);
      prefix = mulAdd(other, hn::LoadU(d, comesLater), prefix);
      total = total + other;
    });
  }
  NARABI_INLINE V advance(V& chain) const { return std::exchange(chain, chain + total) + prefix; }

private:
  /// Swaps neighbouring runs of `Length` lanes.
  template <int Length> NARABI_INLINE static V neighbours(V value) {
    if constexpr (Length * sizeof(T) == 16)
      return hn::ConcatLowerUpper(Tag<T>(), value, opaqueVector(value));
    else if constexpr (Length == 1)
      return hn::Reverse2(Tag<T>(), value);
    else
      return hn::Shuffle1032(value);
  }
};

template <class Form, int Lag>
using SumWindow = std::conditional_t<Real<typename Form::Value> && Lag == 1, MonotonicWindow<Form>,
                                     OperationWindow<Form, Lag>>;

/// Below this, products of coefficients may be denormal.
template <class T> constexpr T LeastSweptCoefficient = sizeof(T) == 8 ? 0x1p-60 : 0x1p-8;

/// For a coefficient that soon forgets the rounding of its powers.
template <class Form, int Lag> struct ConstantWindow : WindowDefaults<Form, Lag> {
  using T = typename Form::Value;
  using V = Vector<T>;
  static constexpr T Greatest = 0.96;
  std::array<V, Lanes<T> + 1> powers;
  std::array<V, Lanes<T>> previous;
  V factor, added;

  NARABI_INLINE static bool admits(const Form& form, auto) {
    const T size = magnitude(form.coefficients[0]);
    return size >= LeastSweptCoefficient<T> && size <= Greatest;
  }

  NARABI_INLINE explicit ConstantWindow(const Form& form) {
    previous.fill(splat<V>(0));
    powers[Lag] = splat<V>(form.coefficients[0]);
    forEachDoubling<Lag, T>([&](auto length)
                                NARABI_LAMBDA { powers[2 * length] = powers[length] * powers[length]; });
  }

  template <bool Backward, bool First> NARABI_INLINE void move(const Form& form, auto load) {
    added = form.fetch(load)[0];
    factor = powers[First ? Lag : Lanes<T>];
    forEachDoubling<Lag, T>([&](auto length) NARABI_LAMBDA {
      // The first windows are cut short by the start of the stretch.
      if constexpr (First)
        factor = factor * earlier<length, Backward>(splat<V>(1), factor);
      added = mulAdd(powers[length], earlier<length, Backward>(std::exchange(previous[length], added), added),
                     added);
    });
  }
  NARABI_INLINE V advance(V& chain) const { return chain = mulAdd(factor, chain, added); }
};

/// For coefficients of at most 1 in size, which amplify no rounding.
template <class Form, int Lag> struct VaryingWindow : WindowDefaults<Form, Lag> {
  using T = typename Form::Value;
  using V = Vector<T>;
  using Map = std::array<V, 2>; ///< x -> map[0] * x + map[1]
  using Words = Tag<uint32_t>;
  std::array<Map, Lanes<T>> previous;
  Map map;
  V product = splat<V>(1);
  /// Integer maxima leave the multipliers free, and are never below the greatest magnitude.
  hn::Vec<Words> greatest = hn::Zero(Words());

  NARABI_INLINE static bool admits(const Form& form, auto load) {
    const Tag<T> d;
    const V size = hn::Abs(form.fetch(load)[0]);
    return hn::AllTrue(d, atMost(size, 1)) && !hn::AllTrue(d, atMost(size, LeastSweptCoefficient<T>));
  }

  NARABI_INLINE explicit VaryingWindow(const Form&) { previous.fill({splat<V>(1), splat<V>(0)}); }

  template <bool Backward, bool First> NARABI_INLINE void move(const Form& form, auto load) {
    const Map row = form.fetch(load);
    greatest = hn::Max(greatest, hn::BitCast(Words(), hn::Abs(row[0])));
    // Loading again is cheaper than shuffling.
    Map older;
    if constexpr (First)
      older = {earlier<Lag, Backward>(splat<V>(form.rule.Sign), row[0]),
               earlier<Lag, Backward>(splat<V>(0), row[1])};
    else
      older = form.fetch([&](const T* stream) NARABI_LAMBDA { return load(stream, Lag); });
    std::array added{older[1]};
    if (!First && form.rule.coefficientIsFactor())
      added[0] = form.rule.twoSteps(row[0], load(form.rule.c), older[0], load(form.rule.c, Lag));
    else
      form.step(added, row);
    map = {row[0] * older[0], added[0]};
    forEachDoubling<2 * Lag, T>([&](auto length) NARABI_LAMBDA {
      const Map last = std::exchange(previous[length], map);
      map = {map[0] * earlier<length, Backward>(last[0], map[0]),
             mulAdd(map[0], earlier<length, Backward>(last[1], map[1]), map[1])};
    });
  }
  NARABI_INLINE V advance(V& chain) const { return chain = mulAdd(map[0], chain, map[1]); }
  NARABI_INLINE void extend() { product = mulAdd(product, map[0], splat<V>(Bounds<T>::floor)); }
  NARABI_INLINE std::array<V, 3> summary(V added, auto newest) const {
    return {added, newest(product), splat<V>(0)};
  }
  NARABI_INLINE bool suited() const {
    return hn::AllTrue(Tag<T>(), atMost(hn::BitCast(Tag<T>(), greatest), 1));
  }
};

} // namespace narabi::NARABI_TARGET
