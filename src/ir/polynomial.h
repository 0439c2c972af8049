// Integer expressions in a normal form, on the assumption that they do not overflow.
#pragma once

#include "ir/expr.h"

#include <optional>

namespace narabi::ir {

class Polynomial {
public:
  /// A product of factors, which are expressions that are not sums or products.
  using Monomial = std::vector<Expr>;
  struct Order {
    bool operator()(const Monomial& a, const Monomial& b) const;
  };
  using Terms = std::map<Monomial, std::int64_t, Order>;

  Polynomial(std::int64_t constant = 0);
  explicit Polynomial(Expr value);

  /// An 8-byte integer expression. Equal polynomials give the same expression.
  Expr expr() const;
  std::optional<std::int64_t> constant() const;
  const Terms& terms() const { return terms_; }

  /// `slope` such that this is `slope * variable + rest`, where neither mentions `variable`.
  std::optional<Polynomial> slope(Var variable) const;
  /// The slope, if it is a constant.
  std::optional<std::int64_t> constantSlope(Var variable) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + b * -1; }
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  bool operator==(const Polynomial& other) const { return terms_ == other.terms_; }

private:
  void addTerm(const Monomial& monomial, std::int64_t coefficient);

  Terms terms_;
};

inline Expr normalized(Expr value) {
  return Polynomial(value).expr();
}

} // namespace narabi::ir
