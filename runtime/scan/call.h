// The way from the C interface to the scans, which are compiled once for each target.
#pragma once

#include "chain.h"
#include "cpu.h"

namespace narabi {

/// The arguments that all scans take.
template <class T> struct Call {
  int64_t* chainWords;
  int64_t ticket;
  int64_t n;
  int64_t flags;
  int64_t* range;
  T* state;
  T* before;
  T* out;
  const T* a;
  const T* b;
  const T* c;
  int64_t pitch;

  [[gnu::always_inline]] bool has(NarabiScanFlags flag) const { return (flags & flag) != 0; }
  [[gnu::always_inline]] Chain& chain() const { return *reinterpret_cast<Chain*>(chainWords); }
};

#define NARABI_DECLARE_TARGET(target)                                                                        \
  namespace target {                                                                                         \
  template <class T> void scanOperation(const Call<T>& call, int64_t operation);                             \
  template <class T> void scanAffine(const Call<T>& call, int64_t distance);                                 \
  template <class T> void scanLinear(const Call<T>& call, int64_t order);                                    \
  template <class T> void scanPair(const Call<T>& call);                                                     \
  template <class T> void compress(int64_t n, const int32_t* keep, const T* values, T* out);                 \
  }

NARABI_DECLARE_TARGET(baseline)

#ifdef __x86_64__
NARABI_DECLARE_TARGET(avx2)
#define NARABI_DISPATCH(call) (narabi::vectorLevel() >= 2 ? narabi::avx2::call : narabi::baseline::call)
#else
#define NARABI_DISPATCH(call) narabi::baseline::call
#endif

/// The Call of a function whose parameters start with NARABI_SCAN_HEAD.
#define NARABI_CALL(...) {chain, *ticket, *n, *flags, range, state, before, out, __VA_ARGS__}

} // namespace narabi
