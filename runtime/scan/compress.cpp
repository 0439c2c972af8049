// Stream compaction.
#include "scan/call.h"
#include "scan/lanes.h"

namespace narabi::NARABI_TARGET {
namespace {

int64_t countKept(int64_t n, const int32_t* keep) {
  int64_t total = 0;
  for (int64_t first = 0; first < n; first += INT32_MAX) {
    int32_t part = 0; // Narrow, so that a vector holds more of them.
    for (int64_t i = first; i < smaller(n, first + INT32_MAX); ++i)
      part += keep[i];
    total += part;
  }
  return total;
}

/// Packs one vector's kept values at `out`, overwrites the rest of a vector there, and says how many it kept.
template <class T> NARABI_INLINE int64_t packVector(const int32_t* keep, const T* values, T* out) {
  const Tag<T> d;
  Vector<T> flags;
  if constexpr (sizeof(T) == sizeof(int32_t))
    flags = hn::LoadU(d, keep);
  else
    flags = hn::PromoteTo(d, hn::LoadU(hn::Rebind<int32_t, Tag<T>>(), keep));
  return static_cast<int64_t>(hn::CompressStore(hn::LoadU(d, values), flags > hn::Zero(d), d, out));
}

} // namespace

template <class T> void compress(int64_t n, const int32_t* keep, const T* values, T* out) {
  const int64_t total = countKept(n, keep);
  int64_t read = 0, written = 0;
  if constexpr (HasVectors) {
    for (; written + Lanes<T> <= total; read += Lanes<T>)
      written += packVector(keep + read, values + read, out + written);

    // A whole vector no longer fits in the output.
    T last[2 * Lanes<T>];
    int64_t waiting = 0;
    for (; written + waiting < total && read + Lanes<T> <= n; read += Lanes<T>)
      waiting += packVector(keep + read, values + read, last + waiting);
    for (int i = 0; i < Lanes<T> && i < waiting; ++i)
      out[written++] = last[i];
  }
  for (; written < total; ++read) {
    out[written] = values[read];
    written += keep[read];
  }
}

template void compress(int64_t, const int32_t*, const int32_t*, int32_t*);
template void compress(int64_t, const int32_t*, const int64_t*, int64_t*);

} // namespace narabi::NARABI_TARGET

#ifdef NARABI_ENTRY_POINTS
void narabi_compress_4(const int64_t* n, const int32_t* keep, const void* values, void* out) {
  NARABI_DISPATCH(compress(*n, keep, static_cast<const int32_t*>(values), static_cast<int32_t*>(out)));
}

void narabi_compress_8(const int64_t* n, const int32_t* keep, const void* values, void* out) {
  NARABI_DISPATCH(compress(*n, keep, static_cast<const int64_t*>(values), static_cast<int64_t*>(out)));
}
#endif
