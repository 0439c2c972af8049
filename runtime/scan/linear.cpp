// x[k] = a_0[k] * x[k-1] + ... + a_(order-1)[k] * x[k-order] + b[k].
#include "scan/matrix.h"

namespace narabi::NARABI_TARGET {
namespace {

template <class T, int Order> struct HigherOrder : PitchedStreams<T, Order, 1> {
  using PitchedStreams<T, Order, 1>::PitchedStreams;
  static constexpr int Width = Order, Outputs = 1;

  /// The oldest term comes first, so that only one multiply-add waits for the newest value.
  NARABI_INLINE static void apply(auto& x, const auto& a, const auto& b) {
    auto next = b[0];
    unrolled<Order>([&](int i) NARABI_LAMBDA {
      const int age = Order - 1 - i;
      next = mulAdd(a[age], x[age], next);
      x[age] = age > 0 ? x[age - 1] : next;
    });
  }
};

} // namespace

template <class T> void scanLinear(const Call<T>& call, int64_t order) {
  switch (order) {
  case 2: return scanByRule<HigherOrder<T, 2>>(call);
  case 3: return scanByRule<HigherOrder<T, 3>>(call);
  default: return scanByRule<HigherOrder<T, 4>>(call);
  }
}

template void scanLinear(const Call<float>&, int64_t);
template void scanLinear(const Call<double>&, int64_t);

} // namespace narabi::NARABI_TARGET

#ifdef NARABI_ENTRY_POINTS
#define NARABI_DEFINE(suffix, T)                                                                             \
  void narabi_linear_##suffix(NARABI_SCAN_HEAD(T), const int64_t* order, const int64_t* pitch, const T* a,   \
                              const T* b) {                                                                  \
    const narabi::Call<T> call NARABI_CALL(a, b, nullptr, *pitch);                                           \
    NARABI_DISPATCH(scanLinear(call, *order));                                                               \
  }
NARABI_DEFINE(r4, float)
NARABI_DEFINE(r8, double)
#endif
