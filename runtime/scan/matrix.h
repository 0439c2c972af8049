// Real linear recurrences. Over a segment, each is a map state -> M * state + q: q is the state reached from
// zero, and column j of M is the state reached from the j-th unit state with nothing added.
//
// A Rule gives one step:
//   Width, Outputs, Coefficients, Addends
//   apply(state, coefficients, addends)
//   row(load)           the coefficients, then the addends
//   addends(load)
//   specialise(loop, readsCoefficients)
//   constant(call, i)   a constant coefficient
#pragma once

#include "scan/blocked.h"
#include "scan/power.h"

namespace narabi::NARABI_TARGET {

/// Reads coefficients and addends from streams that lie `pitch` apart, or from adjacent constants.
template <class T, int CoefficientCount, int AddendCount> struct PitchedStreams {
  static constexpr int Coefficients = CoefficientCount, Addends = AddendCount;
  const T* a;
  const T* b;
  int64_t pitch;

  explicit PitchedStreams(const Call<T>& call) : a(call.a), b(call.b), pitch(call.pitch) {}

  NARABI_INLINE static T constant(const Call<T>& call, int i) { return call.a[i]; }

  NARABI_INLINE void specialise(auto loop, bool) const { loop(); }

  NARABI_INLINE auto addends(auto load) const {
    std::array<decltype(load(b)), Addends> values;
    unrolled<Addends>([&](int i) NARABI_LAMBDA { values[i] = load(b + i * pitch); });
    return values;
  }

  NARABI_INLINE auto row(auto load) const {
    std::array<decltype(load(a)), Coefficients + Addends> values;
    unrolled<Coefficients>([&](int i) NARABI_LAMBDA { values[i] = load(a + i * pitch); });
    place(values, Coefficients, addends(load));
    return values;
  }
};

/// The greatest magnitude in a state, or NaN if its newest value is one.
template <class V, size_t Width> NARABI_INLINE V sizeOf(const std::array<V, Width>& state) {
  V size = hn::Abs(state[0]);
  unrolled<Width - 1>([&](int i) NARABI_LAMBDA { size = hn::Max(hn::Abs(state[i + 1]), size); });
  return size;
}

/// x = matrix(i, j) * x + q, for which `added` is q.
template <class T, size_t Width>
NARABI_INLINE std::array<T, Width> transformed(auto matrix, const std::array<T, Width>& x,
                                               std::array<T, Width> added) {
  unrolled<Width>([&](int i) NARABI_LAMBDA {
    unrolled<Width>([&](int j) NARABI_LAMBDA { added[i] = mulAdd<T>(matrix(i, j), x[j], added[i]); });
  });
  return added;
}

/// Judges jumps by the matrix `entry(i, j)`, where `dropped(i, j)` marks entries that stand for tiny ones.
template <class V, size_t Width>
NARABI_INLINE auto trustsMatrix(auto entry, auto dropped, const std::array<V, Width>& start,
                                const std::array<V, Width>& end) {
  using Bound = Bounds<hn::TFromV<V>>;
  auto trusted = everyLane<hn::TFromV<V>>();
  std::array<V, Width> carried;
  unrolled<Width>([&](int i) NARABI_LAMBDA {
    const V size = hn::Abs(end[i]);
    const V mayDrop = size * splat<V>(Bound::shrinkage);
    if (Width > 1)
      trusted = hn::And(trusted, atMost(size, Bound::huge));
    unrolled<Width>([&](int j) NARABI_LAMBDA {
      const V from = hn::Abs(start[j]);
      carried[i] = j == 0 ? hn::Abs(entry(i, j)) * from : mulAdd(hn::Abs(entry(i, j)), from, carried[i]);
      trusted = hn::AndNot(hn::And(dropped(i, j), from > mayDrop), trusted);
    });
  });
  const V allCarried = sizeOf(carried);
  const V endSize = sizeOf(end);
  return hn::And(
      trusted, hn::And(keepsDigits(allCarried, endSize), growsHonestly(sizeOf(start), allCarried, endSize)));
}

template <class T, class Rule> struct RuleForm : FormDefaults<T> {
  static constexpr int Width = Rule::Width, Outputs = Rule::Outputs;
  Rule rule;

  explicit RuleForm(const Call<T>& call) : rule(call) {}
};

/// A row is the coefficients, then the addends. A summary is q, the columns of M, and the sum of the squares
/// of the coefficients.
template <class T, class Rule> struct Varying : RuleForm<T, Rule> {
  using V = Vector<T>;
  using RuleForm<T, Rule>::RuleForm;
  static constexpr int Width = Rule::Width;
  static constexpr int Inputs = Rule::Coefficients + Rule::Addends;
  static constexpr int Terms = Width * (Width + 1) + 1;
  /// A summary takes Width + 1 times the work of a step, which soon outweighs the lanes.
  static constexpr int Shortest = Width <= 2 ? 32 * Width : NeverBlocked;

  static constexpr int entry(int i, int j) { return Width * (j + 1) + i; }

  NARABI_INLINE auto fetch(auto load) const { return this->rule.row(load); }
  NARABI_INLINE void specialise(auto loop) const { this->rule.specialise(loop, true); }

  NARABI_INLINE void step(auto& x, const auto& row) const {
    Rule::apply(x, row, slice<Rule::Addends>(row, Rule::Coefficients));
  }

  NARABI_INLINE std::array<V, Terms> emptySummary() const {
    std::array<V, Terms> summary;
    unrolled<Terms>([&](int term) NARABI_LAMBDA { summary[term] = splat<V>(0); });
    unrolled<Width>([&](int i) NARABI_LAMBDA { summary[entry(i, i)] = splat<V>(1); });
    summary.back() = splat<V>(1);
    return summary;
  }

  NARABI_INLINE void absorb(auto& summary, const auto& row) const {
    std::array<V, Rule::Addends> floor;
    floor.fill(splat<V>(Bounds<T>::floor));
    unrolled<Width + 1>([&](int column) NARABI_LAMBDA {
      auto x = slice<Width>(summary, column * Width);
      if (column == 0)
        step(x, row);
      else
        Rule::apply(x, row, floor);
      place(summary, column * Width, x);
    });
    V squares = summary.back();
    unrolled<Rule::Coefficients>([&](int i) NARABI_LAMBDA { squares = mulAdd(row[i], row[i], squares); });
    summary.back() = squares;
  }

  NARABI_INLINE void close(auto& summary) const {
    unrolled<Width * Width>([&](int i) NARABI_LAMBDA {
      V& value = summary[Width + i];
      value = hn::IfThenZeroElse(atMost(hn::Abs(value), Bounds<T>::negligible), value);
    });
  }

  NARABI_INLINE void jump(auto& x, const auto& summary) const {
    x = transformed([&](int i, int j) NARABI_LAMBDA { return summary[entry(i, j)]; }, x,
                    slice<Width>(summary, 0));
  }

  NARABI_INLINE Mask<T> trusts(const auto& summary, const auto& start, const auto& end) const {
    return hn::And(atMost(summary.back(), Bounds<T>::squares / Width),
                   trustsMatrix([&](int i, int j) NARABI_LAMBDA { return summary[entry(i, j)]; },
                                [&](int i, int j)
                                    NARABI_LAMBDA { return summary[entry(i, j)] == splat<V>(0); },
                                start, end));
  }
};

/// A row is the addends, and a summary is q. All segments share M.
template <class T, class Rule> struct Constant : RuleForm<T, Rule> {
  using V = Vector<T>;
  using Coefficients = std::array<T, Rule::Coefficients>;
  static constexpr int Width = Rule::Width, Inputs = Rule::Addends, Terms = Width;
  static constexpr int Shortest = 16 + 16 * Width;

  Coefficients coefficients;
  const Power<T, Width>* power = nullptr;

  NARABI_INLINE explicit Constant(const Call<T>& call) : RuleForm<T, Rule>(call) {
    unrolled<Rule::Coefficients>([&](int i) NARABI_LAMBDA { coefficients[i] = Rule::constant(call, i); });
  }

  NARABI_INLINE auto fetch(auto load) const { return this->rule.addends(load); }
  NARABI_INLINE void specialise(auto loop) const { this->rule.specialise(loop, false); }

  template <class X>
  NARABI_INLINE void step(std::array<X, Width>& x, const std::array<X, Inputs>& row) const {
    std::array<X, Rule::Coefficients> a;
    unrolled<Rule::Coefficients>([&](int i) NARABI_LAMBDA { a[i] = splat<X>(coefficients[i]); });
    Rule::apply(x, a, row);
  }

  NARABI_INLINE std::array<V, Terms> emptySummary() const {
    std::array<V, Terms> summary;
    summary.fill(splat<V>(0));
    return summary;
  }
  NARABI_INLINE void absorb(auto& summary, const auto& row) const { step(summary, row); }

  /// Strips of a loop, and runs of a short loop, ask for the same powers again and again.
  NARABI_INLINE void prepare(int rows) {
    static thread_local Remembered fullAndPartial[2];
    Remembered& known = fullAndPartial[std::has_single_bit(static_cast<unsigned>(rows)) ? 0 : 1];
    if (known.rows != rows || known.coefficients != coefficients)
      remember(known, rows);
    power = &known.power;
  }

  NARABI_INLINE void jump(auto& x, std::array<V, Width> added) const {
    if (power->lasting)
      added = transformed([&](int i, int j) NARABI_LAMBDA { return splat<V>(power->low[i][j]); }, x, added);
    x = transformed([&](int i, int j) NARABI_LAMBDA { return splat<V>(power->high[i][j]); }, x, added);
  }

  NARABI_INLINE Mask<T> trusts(const auto&, const auto& start, const auto& end) const {
    const Mask<T> none = hn::FirstN(Tag<T>(), 0);
    if (!power->usable)
      return none;
    const Mask<T> dropped = power->dropped ? everyLane<T>() : none;
    return trustsMatrix([&](int i, int j) NARABI_LAMBDA { return splat<V>(power->high[i][j]); },
                        [&](int, int) NARABI_LAMBDA { return dropped; }, start, end);
  }

private:
  struct Remembered {
    Coefficients coefficients;
    int rows;
    Power<T, Width> power;
  };

  [[gnu::noinline]] void remember(Remembered& known, int rows) const {
    Matrix<T, Width> oneStep;
    unrolled<Width>([&](int j) NARABI_LAMBDA {
      std::array<T, Width> unit{};
      unit[j] = 1;
      step(unit, std::array<T, Inputs>{});
      unrolled<Width>([&](int i) NARABI_LAMBDA { oneStep[i][j] = unit[i]; });
    });
    known.coefficients = coefficients;
    known.rows = rows;
    known.power.compute(oneStep, rows);
  }
};

template <class Rule, class T> NARABI_INLINE void scanByRule(const Call<T>& call) {
  if (call.has(NarabiConstant))
    scan(call, Constant<T, Rule>(call));
  else
    scan(call, Varying<T, Rule>(call));
}

} // namespace narabi::NARABI_TARGET
