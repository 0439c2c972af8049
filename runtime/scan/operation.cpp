// x[k] = x[k-1] op b[k].
#include "scan/sum.h"
#include "scan/windows.h"

#include <bit>
#include <limits>

namespace narabi::NARABI_TARGET {
namespace {

/// What forms that read one plain stream share.
template <class T> struct OneStream : FormDefaults<T> {
  const T* b;

  explicit OneStream(const Call<T>& call) : b(call.b) {}

  NARABI_INLINE auto fetch(auto load) const { return std::array<decltype(load(b)), 1>{load(b)}; }
};

/// An operation that is exactly associative.
template <class T, NarabiOperation Operation> struct Exact : OneStream<T> {
  using V = Vector<T>;
  using OneStream<T>::OneStream;
  static constexpr bool Accumulates = true;

  static constexpr T identity() {
    using Limits = std::numeric_limits<T>;
    switch (Operation) {
    case NarabiProduct: return 1;
    case NarabiMin: return Real<T> ? Limits::infinity() : Limits::max();
    case NarabiMax: return Real<T> ? -Limits::infinity() : Limits::lowest();
    case NarabiAnd: return -1;
    default: return 0;
    }
  }

  template <class X> NARABI_INLINE static X combine(X x, X b) {
    if constexpr (Operation == NarabiProduct)
      return x * b;
    else if constexpr (Operation == NarabiMin)
      return smaller(x, b);
    else if constexpr (Operation == NarabiMax)
      return larger(x, b);
    else if constexpr (Operation == NarabiAnd)
      return x & b;
    else if constexpr (Operation == NarabiOr)
      return x | b;
    else
      return x ^ b;
  }

  NARABI_INLINE void step(auto& x, const auto& row) const { x[0] = combine(x[0], row[0]); }
  NARABI_INLINE std::array<V, 1> emptySummary() const { return {splat<V>(identity())}; }
  NARABI_INLINE void absorb(auto& total, const auto& row) const { step(total, row); }
  NARABI_INLINE void jump(auto& x, const auto& total) const { step(x, total); }
};

/// MIN, MAX and IF treat NaN and -0 each in their own way, so those are left to the source's own code. To
/// find them, a summary also holds the least of the values' 32-bit words and the greatest of those without
/// their signs. The word with the exponent is least for -0, and greatest for NaN.
template <class T, NarabiOperation Operation> struct RealExtreme : Exact<T, Operation> {
  using V = Vector<T>;
  using Base = Exact<T, Operation>;
  using Base::Base;
  static constexpr int Terms = 3;

  NARABI_INLINE static auto words(V value) { return hn::BitCast(Tag<int32_t>(), value); }

  NARABI_INLINE std::array<V, 3> emptySummary() const {
    return {Base::emptySummary()[0], splat<V>(0), splat<V>(0)};
  }
  NARABI_INLINE void absorb(auto& summary, const auto& row) const {
    Base::step(summary, row);
    summary[1] = hn::BitCast(Tag<T>(), hn::Min(words(summary[1]), words(row[0])));
    summary[2] = hn::BitCast(Tag<T>(), hn::Max(words(summary[2]), words(hn::Abs(row[0]))));
  }
  NARABI_INLINE static Mask<T> startsLikeNegativeZero(V value) {
    const hn::RebindToUnsigned<Tag<T>> bits;
    const auto leadingWord = hn::ShiftRight<8 * sizeof(T) - 32>(hn::BitCast(bits, value));
    return hn::RebindMask(Tag<T>(), leadingWord == hn::Set(bits, 0x80000000U));
  }
  NARABI_INLINE Mask<T> trusts(const auto& summary, const auto& start, const auto&) const {
    return hn::AndNot(hn::Or(startsLikeNegativeZero(summary[1]), startsLikeNegativeZero(start[0])),
                      hn::And(hn::IsFinite(summary[2]), hn::Eq(start[0], start[0])));
  }

  NARABI_INLINE bool admits(const std::array<T, 1>& x) const {
    using Bits = hwy::MakeUnsigned<T>;
    return !__builtin_isnan(x[0]) && std::bit_cast<Bits>(x[0]) != std::bit_cast<Bits>(-T{0});
  }
  NARABI_INLINE bool admitsRow(const auto& row) const { return admits(row); }
};

/// A summary is the product of the factors and the sum of their squares.
template <class T> struct RealProduct : Exact<T, NarabiProduct> {
  using V = Vector<T>;
  using Bound = Bounds<T>;
  using Exact<T, NarabiProduct>::Exact;
  static constexpr int Terms = 2;
  static constexpr bool Accumulates = false;

  NARABI_INLINE std::array<V, 2> emptySummary() const { return {splat<V>(1), splat<V>(1)}; }
  NARABI_INLINE void absorb(auto& summary, const auto& row) const {
    summary = {mulAdd(summary[0], row[0], splat<V>(Bound::floor)), mulAdd(row[0], row[0], summary[1])};
  }
  /// A negligible product is distrusted anyway, and must not raise the underflow flag first.
  NARABI_INLINE void close(auto& summary) const {
    summary[0] = hn::IfThenZeroElse(atMost(hn::Abs(summary[0]), Bound::negligible), summary[0]);
  }
  NARABI_INLINE Mask<T> trusts(const auto& summary, const auto& start, const auto& end) const {
    const V zero = splat<V>(0);
    const V size = hn::Abs(end[0]);
    const auto accurate = hn::AndNot(summary[0] == zero, atMost(summary[1], Bound::squares));
    const auto inRange = hn::And(atMost(size, Bound::huge), atMost(hn::Abs(start[0]), Bound::huge));
    return hn::And(hn::And(accurate, inRange), hn::Or(start[0] == zero, size >= splat<V>(Bound::small)));
  }
};

template <class Form> NARABI_INLINE void scanExactly(const Call<typename Form::Value>& call) {
  scan<OperationWindow<Form, 1>>(call, Form(call));
}

template <class Form> NARABI_INLINE void scanSum(const Call<typename Form::Value>& call) {
  scan<SumWindow<Form, 1>>(call, Form(call));
}

} // namespace

template <class T> void scanOperation(const Call<T>& call, int64_t operation) {
  if (operation == NarabiSum)
    return call.has(NarabiTwoFactors) ? scanSum<Sum<T, true>>(call) : scanSum<Sum<T, false>>(call);
  if constexpr (Real<T>) {
    switch (operation) {
    case NarabiProduct: return scan(call, RealProduct<T>(call));
    case NarabiMin: return scanExactly<RealExtreme<T, NarabiMin>>(call);
    default: return scanExactly<RealExtreme<T, NarabiMax>>(call);
    }
  } else {
    switch (operation) {
    case NarabiProduct: return scan(call, Exact<T, NarabiProduct>(call));
    case NarabiMin: return scanExactly<Exact<T, NarabiMin>>(call);
    case NarabiMax: return scanExactly<Exact<T, NarabiMax>>(call);
    case NarabiAnd: return scanExactly<Exact<T, NarabiAnd>>(call);
    case NarabiOr: return scanExactly<Exact<T, NarabiOr>>(call);
    default: return scanExactly<Exact<T, NarabiXor>>(call);
    }
  }
}

template void scanOperation(const Call<int32_t>&, int64_t);
template void scanOperation(const Call<int64_t>&, int64_t);
template void scanOperation(const Call<float>&, int64_t);
template void scanOperation(const Call<double>&, int64_t);

} // namespace narabi::NARABI_TARGET

#ifdef NARABI_ENTRY_POINTS
#define NARABI_DEFINE(suffix, T)                                                                             \
  void narabi_scan_##suffix(NARABI_SCAN_HEAD(T), const int64_t* operation, const T* b, const T* c) {         \
    const narabi::Call<T> call NARABI_CALL(nullptr, b, c);                                                   \
    NARABI_DISPATCH(scanOperation(call, *operation));                                                        \
  }
NARABI_DEFINE(i4, int32_t)
NARABI_DEFINE(i8, int64_t)
NARABI_DEFINE(r4, float)
NARABI_DEFINE(r8, double)
#endif
