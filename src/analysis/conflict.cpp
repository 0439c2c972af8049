#include "analysis/conflict.h"

#include "analysis/ranges.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>

#include <memory>

namespace narabi::analysis {

using namespace ir;

namespace {

constexpr unsigned long islOperationsPerQuestion = 200000;

/// Builds the set of pairs of instances that conflict, in isl's notation.
class Question {
public:
  explicit Question(const Iteration& iteration) : iteration(iteration) {}

  /// Starts on one access's instance, whose counters are named with `side`.
  void enter(const Access& access, char side) {
    counters.clear();
    for (const Counter& loop : loopsAround(access, iteration)) {
      const std::string name = side + std::to_string(counters.size());
      dimensions.push_back(name);
      require(name + " >= 0");
      const auto divisor = loop.trips->op == Op::Divide ? integerValue((*loop.trips)[1]) : std::nullopt;
      if (const auto span = affine(divisor ? (*loop.trips)[0] : loop.trips))
        require(std::to_string(divisor.value_or(1)) + " * (" + name + " + 1) <= " + *span);
      counters[read(loop.variable)] = name;
    }
  }

  std::optional<std::string> affine(Expr value) {
    const Polynomial polynomial(value);
    std::string text = "0";
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      const auto name = monomial.empty() ? std::optional<std::string>("1") : factor(monomial);
      if (!name)
        return std::nullopt;
      text += (coefficient < 0 ? " - " : " + ") + std::to_string(std::abs(coefficient));
      text += monomial.empty() ? "" : " * " + *name;
    }
    return text;
  }

  void require(std::string constraint) { constraints.push_back(std::move(constraint)); }

  bool hasSolution() const {
    static const std::unique_ptr<isl_ctx, decltype(&isl_ctx_free)> context(isl_ctx_alloc(), isl_ctx_free);
    static auto& answers = *new std::map<std::string, bool>;
    const std::string text = "{ [" + join(dimensions) + "] : " + join(constraints, " and ") + " }";
    if (const auto known = answers.find(text); known != answers.end())
      return known->second;
    isl_options_set_on_error(context.get(), ISL_ON_ERROR_CONTINUE);
    isl_ctx_reset_operations(context.get());
    isl_ctx_set_max_operations(context.get(), islOperationsPerQuestion);
    const std::unique_ptr<isl_set, decltype(&isl_set_free)> set(
        isl_set_read_from_str(context.get(), text.c_str()), isl_set_free);
    return answers[text] = isl_set_is_empty(set.get()) != isl_bool_true;
  }

private:
  /// A name for `mod(x, c)` or its like, as a number that differs from `x` by a multiple of `c`.
  std::optional<std::string> remainderIn(Expr value) {
    const bool isParity = isIntrinsic(value, "iand") && isNumber((*value)[1], 1);
    if (!isParity && !isIntrinsic(value, "mod") && !isIntrinsic(value, "modulo"))
      return std::nullopt;
    const std::int64_t divisor = isParity ? 2 : integerValue((*value)[1]).value_or(0);
    const auto dividend = divisor > 0 ? affine((*value)[0]) : std::nullopt;
    if (!dividend)
      return std::nullopt;
    std::string name = "r" + std::to_string(dimensions.size());
    dimensions.insert(dimensions.end(), {name, "q" + name});
    require(name + " + " + std::to_string(divisor) + " * q" + name + " = " + *dividend);
    require(std::to_string(isIntrinsic(value, "mod") ? 1 - divisor : 0) + " <= " + name + " < " +
            std::to_string(divisor));
    return name;
  }

  std::optional<std::string> factor(const Polynomial::Monomial& monomial) {
    Expr product = integer(1);
    for (Expr part : monomial)
      product = monomial.size() == 1 ? part : multiply(product, part);
    if (counters.contains(product))
      return counters.at(product);
    if (iteration.isInvariant(product)) {
      if (!invariants.contains(product))
        dimensions.push_back(invariants[product] = "p" + std::to_string(dimensions.size()));
      return invariants.at(product);
    }
    if (const auto remainder = remainderIn(product))
      return counters[product] = *remainder;
    if (!isIntrinsic(product, "min") && !isIntrinsic(product, "max"))
      return std::nullopt;
    std::vector<std::string> operands;
    for (Expr operand : product->operands) {
      const auto text = affine(operand);
      if (!text)
        return std::nullopt;
      operands.push_back(*text);
    }
    return product->text + "(" + join(operands) + ")";
  }

  const Iteration& iteration;
  ExprMap<std::string> counters;
  ExprMap<std::string> invariants;
  std::vector<std::string> dimensions;
  std::vector<std::string> constraints;
};

} // namespace

bool mayConflict(const Iteration& iteration, const Access& first, const Access& second, When when) {
  Question question(iteration);
  question.enter(first, 'a');
  std::vector<std::optional<std::string>> places;
  places.reserve(first.element->operands.size());
  for (Expr subscript : first.element->operands)
    places.push_back(question.affine(subscript));
  question.enter(second, 'b');
  for (std::size_t d = 0; d < places.size(); ++d)
    if (const auto other = question.affine((*second.element)[d]); other && places[d])
      question.require(*places[d] + " = " + *other);
  if (when != When::InAnyIteration)
    question.require("a0 < b0");
  if (when == When::Backwards)
    question.require("a1 > b1");
  return question.hasSolution();
}

} // namespace narabi::analysis
