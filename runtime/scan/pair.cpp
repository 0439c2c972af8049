// Two coupled values: complex recurrences and rotations.
#include "scan/matrix.h"

namespace narabi::NARABI_TARGET {
namespace {

template <class T> struct Coupled : PitchedStreams<T, 4, 2> {
  using PitchedStreams<T, 4, 2>::PitchedStreams;
  static constexpr int Width = 2, Outputs = 2;

  NARABI_INLINE static void apply(auto& x, const auto& a, const auto& b) {
    x = {mulAdd(a[0], x[0], mulAdd(a[1], x[1], b[0])), mulAdd(a[2], x[0], mulAdd(a[3], x[1], b[1]))};
  }
};

} // namespace

template <class T> void scanPair(const Call<T>& call) {
  scanByRule<Coupled<T>>(call);
}

template void scanPair(const Call<float>&);
template void scanPair(const Call<double>&);

} // namespace narabi::NARABI_TARGET

#ifdef NARABI_ENTRY_POINTS
#define NARABI_DEFINE(suffix, T)                                                                             \
  void narabi_pair_##suffix(NARABI_SCAN_HEAD(T), const int64_t* pitch, const T* a, const T* b) {             \
    const narabi::Call<T> call NARABI_CALL(a, b, nullptr, *pitch);                                           \
    NARABI_DISPATCH(scanPair(call));                                                                         \
  }
NARABI_DEFINE(r4, float)
NARABI_DEFINE(r8, double)
#endif
