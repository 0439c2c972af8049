// Constructors for expressions. They simplify integers and logicals, and never floating point.
#pragma once

#include "ir/expr.h"

#include <optional>

namespace narabi::ir {

Expr integer(std::int64_t value, Type type = indexType);
Expr logical(bool value, Type type = logicalType);
/// `digits` is a literal without a kind, or "inf", with an optional minus sign.
Expr real(std::string digits, Type type);
/// A small whole number of any numeric type.
Expr number(int value, Type type);
/// Zero, or false.
Expr nought(Type type);
/// The least or greatest value of an integer or real type; for reals, an infinity.
Expr extreme(Type type, bool greatest);

Expr read(Var variable);
Expr element(Var array, std::vector<Expr> subscripts);
Expr convert(Expr value, Type type);
Expr intrinsic(std::string name, Type type, std::vector<Expr> arguments);
Expr unknown(Type type);

/// Any operator of two operands, which are converted as Fortran does.
Expr binary(Op op, Expr left, Expr right);
Expr negate(Expr value);
Expr logicalNot(Expr value);
Expr parentheses(Expr value);
Expr select(Expr condition, Expr whenTrue, Expr whenFalse);

inline Expr add(Expr a, Expr b) {
  return binary(Op::Add, a, b);
}
inline Expr add(Expr a, std::int64_t b) {
  return add(a, integer(b, a->type));
}
inline Expr subtract(Expr a, Expr b) {
  return binary(Op::Subtract, a, b);
}
inline Expr multiply(Expr a, Expr b) {
  return binary(Op::Multiply, a, b);
}
inline Expr divide(Expr a, Expr b) {
  return binary(Op::Divide, a, b);
}
inline Expr less(Expr a, Expr b) {
  return binary(Op::Less, a, b);
}
inline Expr greater(Expr a, Expr b) {
  return binary(Op::Greater, a, b);
}
inline Expr equal(Expr a, Expr b) {
  return binary(Op::Equal, a, b);
}
inline Expr notEqual(Expr a, Expr b) {
  return binary(Op::NotEqual, a, b);
}
inline Expr both(Expr a, Expr b) {
  return binary(Op::And, a, b);
}
inline Expr either(Expr a, Expr b) {
  return binary(Op::Or, a, b);
}
/// `a .and. b`, where `b` is evaluated only if `a` holds.
inline Expr andThen(Expr a, Expr b) {
  return select(a, b, logical(false));
}
Expr minimum(Expr a, Expr b);
Expr maximum(Expr a, Expr b);
/// Fortran's MERGE, which may evaluate both values.
Expr merge(Expr whenTrue, Expr whenFalse, Expr condition);
Expr absolute(Expr value);
Expr realPart(Expr value);
Expr imaginaryPart(Expr value);
Expr makeComplex(Expr re, Expr im);
/// True for an infinity or a NaN, in either part of a complex value.
Expr notFinite(Expr value);
/// True if storing `a` over `b` may change its bits.
Expr mayDiffer(Expr a, Expr b);
/// An array of 8-byte integers, as an argument.
Expr wordList(std::vector<Expr> words);

/// `original` with other operands, simplified again.
Expr rebuild(Expr original, std::vector<Expr> operands);

std::optional<std::int64_t> integerValue(Expr value);
/// Whether `value` is a constant equal to `wanted`, of any numeric type.
bool isNumber(Expr value, int wanted);
bool isLogical(Expr value, bool wanted);
/// Without the parentheses around it.
inline Expr bare(Expr value) {
  return value->op == Op::Parentheses ? bare((*value)[0]) : value;
}
inline bool isIntrinsic(Expr value, const char* name) {
  return value->op == Op::Intrinsic && value->text == name;
}
inline bool isComparison(Op op) {
  return op >= Op::Less && op <= Op::NotEqual;
}

} // namespace narabi::ir
