// The step x = a * x + b, as a Rule of matrix.h.
#pragma once

#include "scan/sum.h"

namespace narabi::NARABI_TARGET {

template <class T> struct FirstOrder {
  static constexpr int Width = 1, Outputs = 1, Coefficients = 1, Addends = 1;
  const T* a;
  bool negated;
  Addend<T> term;

  explicit FirstOrder(const Call<T>& call) : a(call.a), negated(call.has(NarabiNegated)), term(call) {}

  NARABI_INLINE T constant(int) const { return negated ? -*a : *a; }
  NARABI_INLINE auto coefficient(auto load, int) const { return negated ? negative(load(a)) : load(a); }
  NARABI_INLINE auto addend(auto load, int) const { return term(load); }

  NARABI_INLINE static void apply(auto& x, const auto& a, const auto& b) { x[0] = mulAdd(a[0], x[0], b[0]); }
};

} // namespace narabi::NARABI_TARGET
