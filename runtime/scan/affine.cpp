// x[k] = a[k] * x[k-distance] + b[k].
#include "scan/distant.h"
#include "scan/first_order.h"
#include "scan/matrix.h"
#include "scan/sum.h"
#include "scan/windows.h"

namespace narabi::NARABI_TARGET {
namespace {

/// Wrapping arithmetic is exact, so a summary is just q and the product of the coefficients.
template <class T, class Rule> struct VaryingInteger : Varying<T, Rule> {
  using V = Vector<T>;
  using Varying<T, Rule>::Varying;
  static constexpr int Terms = 2;
  /// Three 64-bit products, each made of three 32-bit ones, cost as much as the serial step.
  static constexpr int Shortest = sizeof(T) == 8 ? NeverBlocked : 32;

  NARABI_INLINE std::array<V, 2> emptySummary() const { return {splat<V>(0), splat<V>(1)}; }
  NARABI_INLINE void absorb(auto& summary, const auto& row) const {
    this->step(summary, row);
    std::array product{summary[1]};
    Rule::apply(product, row, std::array{splat<V>(0)});
    summary[1] = product[0];
  }
  void close(auto&) const {}
  Mask<T> trusts(const auto&, const auto&, const auto&) const { return everyLane<T>(); }
};

template <class T> struct ConstantInteger : Constant<T, FirstOrder<T>> {
  using Constant<T, FirstOrder<T>>::Constant;
  T multiplier = 0;

  NARABI_INLINE void prepare(int rows) { multiplier = raised(Matrix<T, 1>{this->coefficients}, rows)[0][0]; }
  NARABI_INLINE void jump(auto& x, const auto& added) const {
    x[0] = splat<Vector<T>>(multiplier) * x[0] + added[0];
  }
  Mask<T> trusts(const auto&, const auto&, const auto&) const { return everyLane<T>(); }
};

/// Two first-order recurrences that take turns. States and summaries hold the newer one's first.
template <class Single> struct Interleaved : Single {
  using Single::Single;
  static constexpr int Width = 2, Half = Single::Terms, Terms = 2 * Half;
  static constexpr int Shortest = std::max(64, Single::Shortest);

  /// Advances the older half of `both`, which makes it the newer.
  template <class X, size_t Size>
  NARABI_INLINE static void alternate(std::array<X, Size>& both, auto advance) {
    auto older = slice<Size / 2>(both, Size / 2);
    advance(older);
    place(both, Size / 2, slice<Size / 2>(both, 0));
    place(both, 0, older);
  }

  NARABI_INLINE void step(auto& x, const auto& row) const {
    alternate(x, [&](auto& one) NARABI_LAMBDA { Single::step(one, row); });
  }
  NARABI_INLINE auto emptySummary() const {
    std::array<Vector<typename Single::Value>, Terms> summary;
    unrolled<2>([&](int i) NARABI_LAMBDA { place(summary, i * Half, Single::emptySummary()); });
    return summary;
  }
  NARABI_INLINE void absorb(auto& summary, const auto& row) const {
    alternate(summary, [&](auto& one) NARABI_LAMBDA { Single::absorb(one, row); });
  }
  NARABI_INLINE void close(auto& summary) const {
    unrolled<2>(
        [&](int) NARABI_LAMBDA { alternate(summary, [&](auto& one) NARABI_LAMBDA { Single::close(one); }); });
  }
  NARABI_INLINE void prepare(int rows) { Single::prepare(rows / 2); }
  NARABI_INLINE void jump(auto& x, const auto& summary) const {
    for (const int first : {Half, 0})
      alternate(x, [&](auto& one) NARABI_LAMBDA { Single::jump(one, slice<Half>(summary, first)); });
  }
  NARABI_INLINE auto trusts(const auto& summary, const auto& start, const auto& end) const {
    const auto trustsOne = [&](int i) NARABI_LAMBDA {
      return Single::trusts(slice<Half>(summary, i * Half), slice<1>(start, i), slice<1>(end, i));
    };
    return hn::And(trustsOne(0), trustsOne(1));
  }
};

/// Products of integers are too slow for a sweep to gain.
template <template <class, int> class Window> struct IfReal {
  template <class Form, int Distance>
  using Type = std::conditional_t<Real<typename Form::Value>, Window<Form, Distance>, NoWindow>;
};

template <class Form, template <class, int> class Window, class T>
NARABI_INLINE void scanNear(const Call<T>& call, int64_t distance) {
  if (distance == 1)
    scan<Window<Form, 1>>(call, Form(call));
  else
    scan<Window<Form, 2>>(call, Interleaved<Form>(call));
}

template <class T, bool Negated> NARABI_INLINE void scanVarying(const Call<T>& call, int64_t distance) {
  using Rule = FirstOrder<T, Negated>;
  if (distance > 2)
    scanDistant<Varying<T, Rule>>(call, distance);
  else
    scanNear<std::conditional_t<Real<T>, Varying<T, Rule>, VaryingInteger<T, Rule>>,
             IfReal<VaryingWindow>::Type>(call, distance);
}

template <class T> NARABI_INLINE void scanConstant(const Call<T>& call, int64_t distance) {
  using Form = std::conditional_t<Real<T>, Constant<T, FirstOrder<T>>, ConstantInteger<T>>;
  const bool isSum = FirstOrder<T>::constant(call, 0) == 1 && !call.has(NarabiTwoFactors);
  if (distance > 2)
    isSum ? scanDistant<Sum<T, false>>(call, distance) : scanDistant<Form>(call, distance);
  else
    isSum ? scanNear<Sum<T, false>, SumWindow>(call, distance)
          : scanNear<Form, IfReal<ConstantWindow>::Type>(call, distance);
}

} // namespace

template <class T> void scanAffine(const Call<T>& call, int64_t distance) {
  if (call.has(NarabiConstant))
    scanConstant(call, distance);
  else if (call.has(NarabiNegated))
    scanVarying<T, true>(call, distance);
  else
    scanVarying<T, false>(call, distance);
}

template void scanAffine(const Call<int32_t>&, int64_t);
template void scanAffine(const Call<int64_t>&, int64_t);
template void scanAffine(const Call<float>&, int64_t);
template void scanAffine(const Call<double>&, int64_t);

} // namespace narabi::NARABI_TARGET

#ifdef NARABI_ENTRY_POINTS
#define NARABI_DEFINE(suffix, T)                                                                             \
  void narabi_affine_##suffix(NARABI_SCAN_HEAD(T), const int64_t* distance, const T* a, const T* b,          \
                              const T* c) {                                                                  \
    const narabi::Call<T> call NARABI_CALL(a, b, c);                                                         \
    NARABI_DISPATCH(scanAffine(call, *distance));                                                            \
  }
NARABI_DEFINE(i4, int32_t)
NARABI_DEFINE(i8, int64_t)
NARABI_DEFINE(r4, float)
NARABI_DEFINE(r8, double)
#endif
