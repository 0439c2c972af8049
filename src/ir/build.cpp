#include "ir/build.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace narabi::ir {
namespace {

Expr node(Op op, Type type, std::vector<Expr> operands) {
  return intern({.op = op, .type = type, .operands = std::move(operands)});
}

bool fits(std::int64_t value, Type type) {
  if (type.kind >= 8)
    return true;
  const std::int64_t limit = std::int64_t{1} << (8 * type.kind - 1);
  return value >= -limit && value < limit;
}

Type commonType(Type a, Type b) {
  if (a.isInteger() != b.isInteger())
    return a.isInteger() ? b : a;
  return {std::max(a.category, b.category), std::max(a.kind, b.kind)};
}

Expr foldIntegers(Op op, std::int64_t a, std::int64_t b, Type type) {
  std::int64_t result = 0;
  bool failed = true;
  switch (op) {
  case Op::Add: failed = __builtin_add_overflow(a, b, &result); break;
  case Op::Subtract: failed = __builtin_sub_overflow(a, b, &result); break;
  case Op::Multiply: failed = __builtin_mul_overflow(a, b, &result); break;
  case Op::Divide:
    failed = b == 0 || a == std::numeric_limits<std::int64_t>::min();
    result = failed ? 0 : a / b;
    break;
  case Op::Less: return logical(a < b);
  case Op::LessEqual: return logical(a <= b);
  case Op::Greater: return logical(a > b);
  case Op::GreaterEqual: return logical(a >= b);
  case Op::Equal: return logical(a == b);
  case Op::NotEqual: return logical(a != b);
  default: break;
  }
  return failed || !fits(result, type) ? nullptr : integer(result, type);
}

Expr simplifyIntegers(Op op, Expr left, Expr right) {
  const auto a = integerValue(left);
  const auto b = integerValue(right);
  if (a && b)
    return foldIntegers(op, *a, *b, left->type);
  if (((op == Op::Add || op == Op::Subtract) && b == 0) ||
      ((op == Op::Multiply || op == Op::Divide) && b == 1))
    return left;
  if ((op == Op::Add && a == 0) || (op == Op::Multiply && a == 1))
    return right;
  if (op == Op::Multiply && (a == 0 || b == 0))
    return integer(0, left->type);
  if (op == Op::Add && b && *b < 0 && *b > -100)
    return subtract(left, integer(-*b, left->type));
  if (left == right && isComparison(op))
    return foldIntegers(op, 0, 0, left->type);
  return nullptr;
}

Expr simplifyLogicals(Op op, Expr left, Expr right) {
  if (op != Op::And && op != Op::Or)
    return nullptr;
  const bool neutral = op == Op::And;
  if (isLogical(left, neutral) || isLogical(right, !neutral) || left == right)
    return right;
  if (isLogical(right, neutral) || isLogical(left, !neutral))
    return left;
  // Conditions that come from control flow keep their order of evaluation.
  if (left->op == Op::Select || right->op == Op::Select)
    return neutral ? andThen(left, right) : select(left, logical(true, left->type), right);
  return nullptr;
}

Expr integerExtreme(const char* name, Expr a, Expr b, bool greatest) {
  const Type type = commonType(a->type, b->type);
  a = convert(a, type);
  b = convert(b, type);
  if (a == b)
    return a;
  if (integerValue(a) && integerValue(b))
    return (a->integer > b->integer) == greatest ? a : b;
  return intrinsic(name, type, {a, b});
}

} // namespace

Expr integer(std::int64_t value, Type type) {
  return intern({.type = type, .integer = value});
}

Expr logical(bool value, Type type) {
  return intern({.type = type, .integer = value ? 1 : 0});
}

Expr real(std::string digits, Type type) {
  return intern({.type = type, .text = std::move(digits)});
}

Expr number(int value, Type type) {
  if (type.isComplex())
    return makeComplex(number(value, type.realPart()), number(0, type.realPart()));
  return type.isReal() ? real(std::to_string(value) + ".0", type) : integer(value, type);
}

Expr nought(Type type) {
  return type.isLogical() ? logical(false, type) : number(0, type);
}

Expr extreme(Type type, bool greatest) {
  if (type.isReal())
    return real(greatest ? "inf" : "-inf", type);
  Expr huge = intrinsic("huge", type, {number(0, type)});
  return greatest ? huge : subtract(negate(huge), number(1, type));
}

Expr read(Var variable) {
  return intern({.op = Op::Read, .type = variable->type, .variable = variable});
}

Expr element(Var array, std::vector<Expr> subscripts) {
  return intern(
      {.op = Op::Element, .type = array->type, .operands = std::move(subscripts), .variable = array});
}

Expr convert(Expr value, Type type) {
  if (value->type == type)
    return value;
  if (value->op == Op::Constant && value->type.isLogical())
    return logical(value->integer != 0, type);
  if (const auto constant = integerValue(value)) {
    if (type.isInteger() && fits(*constant, type))
      return integer(*constant, type);
    if (type.isFloating() && *constant > -65536 && *constant < 65536)
      return number(static_cast<int>(*constant), type);
  }
  return node(Op::Convert, type, {value});
}

Expr intrinsic(std::string name, Type type, std::vector<Expr> arguments) {
  return intern(
      {.op = Op::Intrinsic, .type = type, .operands = std::move(arguments), .text = std::move(name)});
}

Expr unknown(Type type) {
  static std::int64_t count = 0;
  return intern({.op = Op::Unknown, .type = type, .integer = ++count});
}

Expr binary(Op op, Expr left, Expr right) {
  if (op == Op::Power && right->type.isInteger() && left->type.isFloating())
    return node(op, left->type, {left, right});
  const Type type = commonType(left->type, right->type);
  left = convert(left, type);
  right = convert(right, type);
  Expr simpler = type.isInteger()   ? simplifyIntegers(op, left, right)
                 : type.isLogical() ? simplifyLogicals(op, left, right)
                                    : nullptr;
  return simpler ? simpler : node(op, isComparison(op) ? logicalType : type, {left, right});
}

Expr negate(Expr value) {
  if (value->op == Op::Negate)
    return (*value)[0];
  if (const auto constant = integerValue(value))
    if (Expr folded = foldIntegers(Op::Subtract, 0, *constant, value->type))
      return folded;
  if (value->op == Op::Constant && value->type.isReal())
    return real(value->text[0] == '-' ? value->text.substr(1) : "-" + value->text, value->type);
  return node(Op::Negate, value->type, {value});
}

Expr logicalNot(Expr value) {
  if (value->op == Op::Constant)
    return logical(value->integer == 0, value->type);
  if (value->op == Op::Select) {
    static auto& known = *new ExprMap<Expr>;
    if (!known.contains(value))
      known[value] = select((*value)[0], logicalNot((*value)[1]), logicalNot((*value)[2]));
    return known[value];
  }
  return value->op == Op::Not ? (*value)[0] : node(Op::Not, value->type, {value});
}

Expr parentheses(Expr value) {
  const bool matter = value->type.isFloating() && value->op >= Op::Add && value->op <= Op::Divide;
  return matter ? node(Op::Parentheses, value->type, {value}) : value;
}

Expr select(Expr condition, Expr whenTrue, Expr whenFalse) {
  if (condition->op == Op::Constant)
    return condition->integer != 0 ? whenTrue : whenFalse;
  if (condition->op == Op::Not)
    return select((*condition)[0], whenFalse, whenTrue);
  if (condition->op == Op::Select &&
      ((*condition)[1]->op == Op::Constant || (*condition)[2]->op == Op::Constant))
    return select((*condition)[0], select((*condition)[1], whenTrue, whenFalse),
                  select((*condition)[2], whenTrue, whenFalse));
  whenFalse = convert(whenFalse, whenTrue->type);
  if (whenTrue->op == Op::Select && (*whenTrue)[0] == condition)
    whenTrue = (*whenTrue)[1];
  if (whenFalse->op == Op::Select && (*whenFalse)[0] == condition)
    whenFalse = (*whenFalse)[2];
  if (whenTrue == whenFalse)
    return whenTrue;
  if (whenTrue->type.isLogical() && whenTrue->op == Op::Constant && whenFalse->op == Op::Constant)
    return convert(whenTrue->integer != 0 ? condition : logicalNot(condition), whenTrue->type);
  return node(Op::Select, whenTrue->type, {condition, whenTrue, whenFalse});
}

Expr minimum(Expr a, Expr b) {
  return integerExtreme("min", a, b, false);
}

Expr maximum(Expr a, Expr b) {
  return integerExtreme("max", a, b, true);
}

Expr merge(Expr whenTrue, Expr whenFalse, Expr condition) {
  if (condition->op == Op::Constant)
    return condition->integer != 0 ? whenTrue : whenFalse;
  return intrinsic("merge", whenTrue->type, {whenTrue, convert(whenFalse, whenTrue->type), condition});
}

Expr absolute(Expr value) {
  if (const auto constant = integerValue(value))
    return *constant < 0 ? negate(value) : value;
  return intrinsic("abs", value->type.isComplex() ? value->type.realPart() : value->type, {value});
}

Expr realPart(Expr value) {
  return isIntrinsic(value, "cmplx") ? (*value)[0] : convert(value, value->type.realPart());
}

Expr imaginaryPart(Expr value) {
  return isIntrinsic(value, "cmplx") ? (*value)[1] : intrinsic("aimag", value->type.realPart(), {value});
}

Expr makeComplex(Expr re, Expr im) {
  return intrinsic("cmplx", {Category::Complex, re->type.kind}, {re, im});
}

Expr notFinite(Expr value) {
  if (value->type.isComplex())
    return either(notFinite(realPart(value)), notFinite(imaginaryPart(value)));
  Expr huge = intrinsic("huge", value->type, {number(0, value->type)});
  return logicalNot(binary(Op::LessEqual, absolute(value), huge));
}

Expr mayDiffer(Expr a, Expr b) {
  if (!a->type.isFloating())
    return binary(a->type.isLogical() ? Op::Neqv : Op::NotEqual, a, b);
  if (a->type.kind > 8)
    return logical(true);
  if (a->type.isComplex())
    return either(mayDiffer(realPart(a), realPart(b)), mayDiffer(imaginaryPart(a), imaginaryPart(b)));
  const Type bits{Category::Integer, a->type.kind};
  return notEqual(intrinsic("transfer", bits, {a, integer(0, bits)}),
                  intrinsic("transfer", bits, {b, integer(0, bits)}));
}

Expr wordList(std::vector<Expr> words) {
  return intrinsic("[]", indexType, std::move(words));
}

Expr rebuild(Expr original, std::vector<Expr> operands) {
  if (operands == original->operands)
    return original;
  switch (original->op) {
  case Op::Element: return element(original->variable, std::move(operands));
  case Op::Negate: return negate(operands[0]);
  case Op::Not: return logicalNot(operands[0]);
  case Op::Parentheses: return parentheses(operands[0]);
  case Op::Convert: return convert(operands[0], original->type);
  case Op::Intrinsic: return intrinsic(original->text, original->type, std::move(operands));
  case Op::Select: return select(operands[0], operands[1], operands[2]);
  default: return binary(original->op, operands[0], operands[1]);
  }
}

std::optional<std::int64_t> integerValue(Expr value) {
  if (value->op == Op::Constant && value->type.isInteger())
    return value->integer;
  return std::nullopt;
}

bool isNumber(Expr value, int wanted) {
  if (isIntrinsic(value, "cmplx"))
    return isNumber((*value)[0], wanted) && isNumber((*value)[1], 0);
  if (value->op == Op::Constant && value->type.isReal())
    return std::strtold(value->text.c_str(), nullptr) == wanted;
  return integerValue(value) == wanted;
}

bool isLogical(Expr value, bool wanted) {
  return value->op == Op::Constant && value->type.isLogical() && (value->integer != 0) == wanted;
}

} // namespace narabi::ir
