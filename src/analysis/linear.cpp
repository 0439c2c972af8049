#include "analysis/algebra.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::analysis {

using namespace ir;

namespace {

Expr times(Expr a, Expr b) {
  if (isNumber(a, 1) || isNumber(a, -1))
    return isNumber(a, 1) ? b : negate(b);
  return a->op == Op::Negate ? negate(multiply((*a)[0], b)) : multiply(a, b);
}

Expr minus(Expr value) {
  return isNumber(value, 1) || isNumber(value, -1) ? number(isNumber(value, 1) ? -1 : 1, value->type)
                                                   : negate(value);
}

class Linearizer {
public:
  Linearizer(const std::vector<Var>& state, std::string& why)
      : state(state), stateSet(state.begin(), state.end()), type(state[0]->type), why(why) {}

  using Form = std::optional<LinearForm>;

  /// Wider arithmetic is narrowed only at the end, as the source has it.
  Form narrowed(Expr value) {
    return each(of(value), [&](Expr part) { return convert(part, type); });
  }

  Form of(Expr value) {
    if (const auto found = known.find(value); found != known.end())
      return found->second;
    return known[value] = compute(value);
  }

private:
  template <class Change> static Form each(Form form, const Change& change) {
    if (form) {
      for (Expr& coefficient : form->coefficients)
        coefficient = coefficient ? change(coefficient) : nullptr;
      form->constant = form->constant ? change(form->constant) : nullptr;
    }
    return form;
  }

  template <class Join> static Form zip(Form a, const Form& b, const Join& join) {
    if (!a || !b)
      return std::nullopt;
    for (std::size_t i = 0; i < a->coefficients.size(); ++i)
      a->coefficients[i] = join(a->coefficients[i], b->coefficients[i], true);
    a->constant = join(a->constant, b->constant, false);
    return a;
  }

  bool hasState(Expr value) const { return mentionsAny(value, stateSet); }

  bool isFencedSum(Expr value) const {
    return value->op == Op::Parentheses && hasState(value) &&
           ((*value)[0]->op == Op::Add || (*value)[0]->op == Op::Subtract);
  }

  /// `x + a*(y - x)` stays put where y is x, however small `a` is. `(1 - a)*x + a*y` does not.
  bool scalesDifference(Expr value) {
    return anyNode(value, [&](Expr node) {
      return (node->op == Op::Multiply || node->op == Op::Divide) &&
             std::ranges::any_of(node->operands, [&](Expr factor) {
               const Form form = hasState(factor) ? of(factor) : std::nullopt;
               return form && form->constant;
             });
    });
  }

  Form sum(Expr value) {
    if (isFencedSum((*value)[0]) || isFencedSum((*value)[1])) {
      why = "parentheses fix the order of its additions";
      return std::nullopt;
    }
    const bool subtracts = value->op == Op::Subtract;
    bool cancels = false;
    if (type.isFloating() && hasState((*value)[0]) && hasState((*value)[1]) && scalesDifference(value)) {
      why = "it is corrected by a multiple of its own error, which keeps digits that a scan would lose";
      return std::nullopt;
    }
    Form result = zip(of((*value)[0]), of((*value)[1]), [&](Expr a, Expr b, bool isCoefficient) -> Expr {
      if (!a || !b)
        return a ? a : b && subtracts ? minus(b) : b;
      cancels = cancels || (isCoefficient && a == (subtracts ? b : minus(b)));
      return binary(value->op, a, b);
    });
    if (cancels && type.isFloating()) {
      why = "it measures its own rounding error";
      return std::nullopt;
    }
    return result;
  }

  Form choice(Expr value) {
    if (hasState((*value)[0]))
      return std::nullopt;
    return zip(of((*value)[1]), of((*value)[2]), [&](Expr a, Expr b, bool isCoefficient) -> Expr {
      // Adding -0 changes nothing, not even the sign of a zero.
      Expr zero = isCoefficient || !type.isReal() ? number(0, type) : negate(number(0, type));
      return a || b ? select((*value)[0], a ? a : zero, b ? b : zero) : nullptr;
    });
  }

  Form compute(Expr value) {
    LinearForm form{std::vector<Expr>(state.size())};
    if (!hasState(value)) {
      form.constant = value;
      return form;
    }
    // Wider arithmetic of the same category, narrowed again, differs only by rounding.
    if (value->type.category != type.category || value->type.kind < type.kind)
      return std::nullopt;
    switch (value->op) {
    case Op::Read:
      form.coefficients[std::ranges::find(state, value->variable) - state.begin()] = number(1, type);
      return form;
    case Op::Parentheses:
    case Op::Convert: return of((*value)[0]);
    case Op::Negate: return each(of((*value)[0]), minus);
    case Op::Add:
    case Op::Subtract: return sum(value);
    case Op::Select: return choice(value);
    case Op::Multiply: {
      const int side = hasState((*value)[0]) ? 0 : 1;
      Expr factor = (*value)[1 - side];
      if (hasState(factor))
        return std::nullopt;
      return each(of((*value)[side]), [&](Expr part) { return times(part, factor); });
    }
    case Op::Divide:
      if (type.isInteger() || hasState((*value)[1]))
        return std::nullopt;
      return each(of((*value)[0]), [&](Expr part) { return divide(part, (*value)[1]); });
    default: return std::nullopt;
    }
  }

  const std::vector<Var>& state;
  VarSet stateSet;
  Type type;
  std::string& why;
  ExprMap<Form> known;
};

} // namespace

std::optional<LinearForm> linearForm(Expr value, const std::vector<Var>& state, std::string& why) {
  const Type type = state[0]->type;
  if (type.isLogical() || std::ranges::any_of(state, [&](Var variable) { return variable->type != type; }))
    return std::nullopt;
  return Linearizer(state, why).narrowed(value);
}

} // namespace narabi::analysis
