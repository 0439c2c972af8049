#include "analysis/signs.h"

#include "ir/build.h"

#include <algorithm>

namespace narabi::analysis {

using namespace ir;

namespace {

bool keepsNonNegative(Expr value) {
  switch (value->op) {
  case Op::Constant: return value->integer >= 0 && (value->text == "-0.0" || !value->text.starts_with('-'));
  case Op::Parentheses: return isNonNegative((*value)[0]);
  case Op::Convert: return (*value)[0]->type.isReal() && isNonNegative((*value)[0]);
  case Op::Select: return isNonNegative((*value)[1]) && isNonNegative((*value)[2]);
  case Op::Add: return isNonNegative((*value)[0]) && isNonNegative((*value)[1]);
  case Op::Multiply:
    return value->type.isReal() &&
           ((*value)[0] == (*value)[1] || std::ranges::all_of(value->operands, isNonNegative));
  case Op::Power: return value->type.isReal() && isNumber((*value)[1], 2);
  default: return isIntrinsic(value, "abs");
  }
}

} // namespace

bool isNonNegative(Expr value) {
  static auto& known = *new ExprMap<bool>;
  if (!known.contains(value))
    known[value] = keepsNonNegative(value);
  return known[value];
}

} // namespace narabi::analysis
