#include "ir/polynomial.h"

#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>
#include <unordered_map>

namespace narabi::ir {
namespace {

// Past these, an expression stays one factor, so that expanding neither explodes nor overflows.
constexpr std::size_t maxTerms = 32;
constexpr std::size_t maxDegree = 6;
constexpr std::int64_t maxCoefficient = std::int64_t{1} << 31;

bool isModest(const Polynomial& polynomial) {
  return polynomial.terms().size() <= maxTerms &&
         std::ranges::all_of(polynomial.terms(), [](const auto& term) {
           return term.first.size() <= maxDegree && term.second < maxCoefficient &&
                  term.second > -maxCoefficient;
         });
}

std::optional<Polynomial> expand(Expr value) {
  if (!value->type.isInteger() || value->type.kind < 4 || value->type.kind > 8)
    return std::nullopt;
  auto operand = [&](int i) { return Polynomial((*value)[i]); };
  switch (value->op) {
  case Op::Add: return operand(0) + operand(1);
  case Op::Subtract: return operand(0) - operand(1);
  case Op::Multiply: return operand(0) * operand(1);
  case Op::Negate: return operand(0) * -1;
  case Op::Convert:
    if ((*value)[0]->type.isInteger())
      return operand(0);
    return std::nullopt;
  default: return std::nullopt;
  }
}

} // namespace

bool Polynomial::Order::operator()(const Monomial& a, const Monomial& b) const {
  if (a.empty() || b.empty())
    return !a.empty() && b.empty();
  return std::ranges::lexicographical_compare(a, b, ById{});
}

Polynomial::Polynomial(std::int64_t constant) {
  addTerm({}, constant);
}

Polynomial::Polynomial(Expr value) {
  static auto& known = *new std::unordered_map<Expr, Terms>;
  if (auto found = known.find(value); found != known.end()) {
    terms_ = found->second;
    return;
  }
  const auto constant = integerValue(value);
  const auto expanded = constant ? Polynomial(*constant) : expand(value);
  if (expanded && isModest(*expanded))
    terms_ = expanded->terms_;
  else
    addTerm({value}, 1);
  known[value] = terms_;
}

void Polynomial::addTerm(const Monomial& monomial, std::int64_t coefficient) {
  std::int64_t& sum = terms_[monomial];
  __builtin_add_overflow(sum, coefficient, &sum);
  if (sum == 0)
    terms_.erase(monomial);
}

Expr Polynomial::expr() const {
  Expr sum = nullptr;
  for (const bool positive : {true, false})
    for (const auto& [monomial, coefficient] : terms_) {
      if ((coefficient > 0) != positive)
        continue;
      Expr product = absolute(integer(coefficient));
      for (Expr factor : monomial)
        product = multiply(product, convert(factor, indexType));
      if (sum)
        sum = positive ? add(sum, product) : subtract(sum, product);
      else
        sum = positive ? product : negate(product);
    }
  return sum ? sum : integer(0);
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (terms_.empty())
    return 0;
  if (terms_.size() == 1 && terms_.begin()->first.empty())
    return terms_.begin()->second;
  return std::nullopt;
}

std::optional<Polynomial> Polynomial::slope(Var variable) const {
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms_) {
    Monomial rest = monomial;
    const auto found = std::ranges::find(rest, read(variable));
    const bool linear = found != rest.end();
    if (linear)
      rest.erase(found);
    if (std::ranges::any_of(rest, [&](Expr factor) { return mentions(factor, variable); }))
      return std::nullopt;
    if (linear)
      result.addTerm(rest, coefficient);
  }
  return result;
}

std::optional<std::int64_t> Polynomial::constantSlope(Var variable) const {
  const auto found = slope(variable);
  return found ? found->constant() : std::nullopt;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [monomial, coefficient] : b.terms_)
    a.addTerm(monomial, coefficient);
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial result;
  for (const auto& [left, x] : a.terms_)
    for (const auto& [right, y] : b.terms_) {
      Polynomial::Monomial monomial;
      std::ranges::merge(left, right, std::back_inserter(monomial), ById{});
      std::int64_t coefficient = 0;
      __builtin_mul_overflow(x, y, &coefficient);
      result.addTerm(monomial, coefficient);
    }
  return result;
}

} // namespace narabi::ir
