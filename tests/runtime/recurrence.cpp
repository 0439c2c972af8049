#include "recurrence.h"

#include "support.h"

#include <algorithm>
#include <atomic>
#include <gtest/gtest.h>
#include <mutex>

int64_t Shape::width() const {
  return family == Family::Operation ? 1 : family == Family::Pair ? 2 : parameter;
}

int64_t Shape::coefficients() const {
  return family == Family::Linear ? parameter : family == Family::Pair ? 4 : 1;
}

std::string Shape::name() const {
  const char* const families[] = {"operation ", "affine ", "linear ", "pair "};
  return families[static_cast<int>(family)] + std::to_string(parameter) + " flags " + std::to_string(flags);
}

namespace {

template <class U> U combine(int64_t operation, U x, U b) {
  if constexpr (std::is_integral_v<U>)
    if (operation >= NarabiAnd)
      return operation == NarabiAnd ? x & b : operation == NarabiOr ? x | b : x ^ b;
  switch (operation) {
  case NarabiSum: return x + b;
  case NarabiProduct: return x * b;
  case NarabiMin: return b < x ? b : x;
  default: return b > x ? b : x;
  }
}

/// Iteration k in the arithmetic of U.
template <class T, class U> void iterate(const Recurrence<T>& loop, int64_t k, U* x) {
  const Shape shape = loop.shape;
  const auto a = [&](int64_t i) -> U { return loop.a[i][shape.has(NarabiConstant) ? 0 : k]; };
  const U b = shape.has(NarabiTwoFactors) ? U(loop.b[0][k]) * U(loop.c[k]) : U(loop.b[0][k]);
  U next = b;
  switch (shape.family) {
  case Family::Operation: next = combine(shape.parameter, x[0], b); break;
  case Family::Affine: next += (shape.has(NarabiNegated) ? -a(0) : a(0)) * x[shape.parameter - 1]; break;
  case Family::Linear:
    for (int64_t i = 0; i < shape.parameter; ++i)
      next += a(i) * x[i];
    break;
  case Family::Pair: next += a(0) * x[0] + a(1) * x[1]; x[0] = a(2) * x[0] + a(3) * x[1] + loop.b[1][k];
  }
  std::copy_backward(x, x + shape.width() - 1, x + shape.width());
  x[0] = next;
}

template <class U, class T> Outcome<U> runSerially(const Recurrence<T>& loop) {
  Outcome<U> outcome{Streams<U>(loop.shape.outputs()), {loop.start.begin(), loop.start.end()}};
  for (int64_t k = 0; k < loop.n; ++k) {
    iterate(loop, k, outcome.state.data());
    for (size_t i = 0; i < outcome.out.size(); ++i)
      outcome.out[i].push_back(outcome.state[i]);
  }
  return outcome;
}

template <class T> struct Entries;
template <> struct Entries<int32_t> {
  static constexpr auto scan = narabi_scan_i4;
  static constexpr auto affine = narabi_affine_i4;
};
template <> struct Entries<int64_t> {
  static constexpr auto scan = narabi_scan_i8;
  static constexpr auto affine = narabi_affine_i8;
};
template <> struct Entries<float> {
  static constexpr auto scan = narabi_scan_r4;
  static constexpr auto affine = narabi_affine_r4;
  static constexpr auto linear = narabi_linear_r4;
  static constexpr auto pair = narabi_pair_r4;
};
template <> struct Entries<double> {
  static constexpr auto scan = narabi_scan_r8;
  static constexpr auto affine = narabi_affine_r8;
  static constexpr auto linear = narabi_linear_r8;
  static constexpr auto pair = narabi_pair_r8;
};

/// Lays a recurrence out in memory and plays the part of generated code.
template <class T> class Caller {
public:
  Caller(const Recurrence<T>& loop, bool guardEnd)
      : loop(loop), shape(loop.shape), n(loop.n), state(loop.start),
        a(shape.coefficients() * (shape.has(NarabiConstant) ? 1 : n), guardEnd),
        b(shape.outputs() * n, guardEnd), c(shape.has(NarabiTwoFactors) ? n : 0, true),
        separate(shape.outputs() * n, guardEnd), out(shape.has(NarabiInPlace) ? b.data : separate.data) {
    for (int64_t i = 0; i < shape.coefficients(); ++i) {
      if (shape.has(NarabiConstant))
        a.data[i] = loop.a[i][0];
      else
        layOut(loop.a[i], a.data + i * n);
    }
    for (int64_t i = 0; i < shape.outputs(); ++i)
      layOut(loop.b[i], b.data + i * n);
    if (shape.has(NarabiTwoFactors))
      layOut(loop.c, c.data);
  }

  void runStrip(int64_t first, int64_t count, int64_t ticket) {
    std::vector<T> before(state.size());
    int64_t range[2] = {0, 0};
    for (;;) {
      call(first, count, ticket, range, before.data());
      if (range[0] == count)
        break;
      ASSERT_TRUE(range[0] < range[1] && range[1] <= count);
      leftToCaller += range[1] - range[0];
      for (; range[0] < range[1]; ++range[0])
        runIteration(first + range[0]);
    }
    const std::lock_guard guard(lock);
    newestBefore.emplace_back(first, before[0]);
  }

  Outcome<T> outcome() const {
    Outcome<T> result{Streams<T>(shape.outputs()), state, leftToCaller};
    for (int64_t i = 0; i < shape.outputs(); ++i)
      for (int64_t k = 0; k < n; ++k)
        result.out[i].push_back(out[i * n + place(k)]);
    for (const auto& [first, value] : newestBefore)
      if (first == 0 || !shape.has(NarabiLastOnly)) {
        EXPECT_TRUE(sameBits(value, first == 0 ? loop.start[0] : result.out[0][first - 1]))
            << "before iteration " << first;
      }
    return result;
  }

private:
  int64_t place(int64_t k) const { return shape.has(NarabiBackward) ? n - 1 - k : k; }

  void layOut(const std::vector<T>& values, T* stream) const {
    for (int64_t k = 0; k < n; ++k)
      stream[place(k)] = values[k];
  }

  void runIteration(int64_t k) {
    ASSERT_TRUE(sameBits(b.data[place(k)], loop.b[0][k])) << "input " << k << " was lost";
    iterate(loop, k, state.data());
    for (int64_t i = 0; i < shape.outputs() && !shape.has(NarabiLastOnly); ++i)
      out[i * n + place(k)] = state[i];
  }

  void call(int64_t first, int64_t count, int64_t ticket, int64_t* range, T* before) {
    const int64_t lowest = std::min(place(first), place(first + count - 1));
    const T* aHere = a.data + (shape.has(NarabiConstant) ? 0 : lowest);
    const T* bHere = b.data + lowest;
    const T* cHere = c.data + (shape.has(NarabiTwoFactors) ? lowest : 0);
    const auto enter = [&](auto function, auto... rest) {
      function(chain, &ticket, &count, &shape.flags, range, state.data(), before, out + lowest, rest...);
    };
    if (shape.family == Family::Operation)
      enter(Entries<T>::scan, &shape.parameter, bHere, cHere);
    if (shape.family == Family::Affine)
      enter(Entries<T>::affine, &shape.parameter, aHere, bHere, cHere);
    if constexpr (std::is_floating_point_v<T>) {
      if (shape.family == Family::Linear)
        enter(Entries<T>::linear, &shape.parameter, &n, aHere, bHere);
      if (shape.family == Family::Pair)
        enter(Entries<T>::pair, &n, aHere, bHere);
    }
  }

  const Recurrence<T>& loop;
  const Shape shape;
  const int64_t n;
  std::vector<T> state;
  Guarded<T> a, b, c, separate;
  T* out;
  int64_t chain[NarabiChainWords] = {};
  int64_t leftToCaller = 0;
  std::mutex lock;
  std::vector<std::pair<int64_t, T>> newestBefore;
};

} // namespace

template <class T>
Recurrence<T>::Recurrence(Shape shape, int64_t n)
    : shape(shape), n(n), start(shape.width()), a(shape.coefficients(), std::vector<T>(n, 1)),
      b(shape.outputs(), std::vector<T>(n)), c(n, 1) {}

template <class T> Outcome<T> Recurrence<T>::serial() const {
  return runSerially<T>(*this);
}

template <class T> Outcome<long double> Recurrence<T>::precise() const {
  return runSerially<long double>(*this);
}

template <class T> Outcome<T> Recurrence<T>::scanned(Cutting cutting) const {
  Caller<T> caller(*this, cutting.guardEnd);
  const int64_t strip = cutting.strip > 0 ? cutting.strip : n;
  std::atomic<int64_t> next = 0;
  const auto work = [&] {
    for (int64_t chunk = next++; chunk * strip < n; chunk = next++)
      caller.runStrip(chunk * strip, std::min(strip, n - chunk * strip), cutting.threads > 0 ? chunk : -1);
  };
  if (cutting.threads > 1)
    parallel(cutting.threads, work);
  else
    work();
  return caller.outcome();
}

template struct Recurrence<int32_t>;
template struct Recurrence<int64_t>;
template struct Recurrence<float>;
template struct Recurrence<double>;
