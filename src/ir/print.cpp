#include "ir/print.h"

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"

#include <algorithm>
#include <limits>

namespace narabi::ir {
namespace {

enum Precedence { Loosest, Disjunction, Conjunction, Negation, Relation, Sum, Product, Power, Primary };

struct Text {
  std::string text;
  Precedence precedence = Primary;
};

Text operatorOf(Op op) {
  switch (op) {
  case Op::Add: return {" + ", Sum};
  case Op::Subtract: return {" - ", Sum};
  case Op::Multiply: return {"*", Product};
  case Op::Divide: return {"/", Product};
  case Op::Power: return {"**", Power};
  case Op::Less: return {" < ", Relation};
  case Op::LessEqual: return {" <= ", Relation};
  case Op::Greater: return {" > ", Relation};
  case Op::GreaterEqual: return {" >= ", Relation};
  case Op::Equal: return {" == ", Relation};
  case Op::NotEqual: return {" /= ", Relation};
  case Op::And: return {" .and. ", Conjunction};
  case Op::Or: return {" .or. ", Disjunction};
  case Op::Eqv: return {" .eqv. ", Loosest};
  default: return {" .neqv. ", Loosest};
  }
}

class Printer {
public:
  explicit Printer(const Notation& notation) : notation(notation) {}

  Text print(Expr value) const {
    switch (value->op) {
    case Op::Constant: return constant(value);
    case Op::Read: return {notation.variable(value->variable, {})};
    case Op::Element: return {notation.variable(value->variable, subscripts(value))};
    case Op::Negate: return {"-" + operand((*value)[0], Power), Sum};
    case Op::Not: return {".not. " + operand((*value)[0], Primary), Negation};
    case Op::Parentheses: return {"(" + print((*value)[0]).text + ")"};
    case Op::Convert: return conversion(value);
    case Op::Intrinsic: return intrinsicCall(value);
    case Op::Select: return function("merge", {(*value)[1], (*value)[2], (*value)[0]});
    case Op::Unknown: return {"?"};
    default: return infix(value);
    }
  }

private:
  std::string operand(Expr value, int least) const {
    const Text text = print(value);
    return text.precedence < least ? "(" + text.text + ")" : text.text;
  }

  std::string suffix(Type type) const { return notation.exact ? "_" + std::to_string(type.kind) : ""; }

  /// Where any integer kind will do, a constant needs no suffix and a widening no conversion.
  Text anyKind(Expr value) const {
    if (const auto small = integerValue(value); small && *small >= 0 && *small < 1000000000)
      return {std::to_string(*small)};
    const bool widens = value->op == Op::Convert && value->type.isInteger() &&
                        (*value)[0]->type.isInteger() && (*value)[0]->type.kind < value->type.kind;
    return print(widens ? (*value)[0] : value);
  }

  std::vector<std::string> subscripts(Expr reference) const {
    std::vector<std::string> texts;
    texts.reserve(reference->operands.size());
    for (Expr subscript : reference->operands)
      texts.push_back(anyKind(subscript).text);
    return texts;
  }

  Text constant(Expr value) const {
    const Type type = value->type;
    if (type.isLogical())
      return {(value->integer != 0 ? ".true." : ".false.") + suffix(type)};
    if (type.isInteger() && type.kind <= 8 &&
        value->integer == std::numeric_limits<std::int64_t>::min() >> (64 - 8 * type.kind))
      return print(extreme(type, false));
    const std::string digits = type.isInteger() ? std::to_string(value->integer) : value->text;
    if (digits.ends_with("inf") && notation.exact)
      return infinity(type, digits[0] == '-');
    return {digits + suffix(type), digits[0] == '-' ? Sum : Primary};
  }

  Text infinity(Type type, bool negative) const {
    const Type bits{Category::Integer, 4};
    Expr single =
        intrinsic("transfer", {Category::Real, 4},
                  {integer(negative ? -0x800000 : 0x7f800000, bits), real("0.0", {Category::Real, 4})});
    return print(convert(single, type));
  }

  Text function(const std::string& name, const std::vector<Expr>& arguments, std::string last = "") const {
    std::vector<std::string> texts;
    texts.reserve(arguments.size() + 1);
    for (Expr argument : arguments)
      texts.push_back(print(argument).text);
    if (!last.empty() && notation.exact)
      texts.push_back(std::move(last));
    return {notation.function(name) + "(" + join(texts) + ")"};
  }

  Text conversion(Expr value) const {
    if (!notation.exact)
      return print((*value)[0]);
    static const char* const names[] = {"int", "real", "cmplx", "logical"};
    return function(names[static_cast<int>(value->type.category)], value->operands,
                    (value->type.isComplex() ? "kind=" : "") + std::to_string(value->type.kind));
  }

  Text intrinsicCall(Expr value) const {
    if (value->text == "[]")
      return {"[integer(8) :: " + join(subscripts(value)) + "]"};
    if (value->text == ":")
      return {value->operands.empty() ? ":" : join(subscripts(value), ":")};
    if (value->text == "()") {
      const std::vector<std::string> texts = subscripts(value);
      return {notation.variable((*value)[0]->variable, {texts.begin() + 1, texts.end()})};
    }
    if (value->text.ends_with('='))
      return {value->text + print((*value)[0]).text};
    static const std::set<std::string> takeKind = {"cmplx", "nint", "floor", "ceiling", "aint", "anint"};
    return function(value->text, value->operands,
                    takeKind.contains(value->text) ? std::to_string(value->type.kind) : "");
  }

  Text infix(Expr value) const {
    if (value->op == Op::Multiply && value->type.isComplex())
      if (const std::string name = "times" + std::to_string(value->type.kind);
          !notation.function(name).empty())
        return function(name, value->operands);
    const auto [symbol, precedence] = operatorOf(value->op);
    const bool chains = precedence != Relation && precedence != Power;
    // Beside an 8-byte integer, Fortran widens the other operand itself.
    auto side = [&, wide = (*value)[1]->type == indexType && (*value)[0]->type == indexType](int i,
                                                                                             int least) {
      const bool keepsKind = !wide || i == (isBare((*value)[0]) && !isBare((*value)[1]) ? 1 : 0);
      const Text text = keepsKind ? print((*value)[i]) : anyKind((*value)[i]);
      return text.precedence < least ? "(" + text.text + ")" : text.text;
    };
    return {side(0, chains ? precedence : precedence + 1) + symbol + side(1, precedence + 1), precedence};
  }

  static bool isBare(Expr value) { return value->op == Op::Constant || value->op == Op::Convert; }

  const Notation& notation;
};

const Notation forMessages{userSpelling,
                           [](const std::string& name) {
                             return name.starts_with("times") ? ""
                                                              : calleeIn(name).value_or(Callee{name}).name;
                           },
                           false};

} // namespace

std::string print(Expr value, const Notation& notation) {
  return Printer(notation).print(value).text;
}

std::string userSpelling(Var variable, const std::vector<std::string>& subscripts) {
  if (variable->spelling.empty())
    return variable->name + (subscripts.empty() ? "" : "(" + join(subscripts, ",") + ")");
  std::string text;
  auto end = subscripts.end();
  for (const Variable::Part& part : variable->spelling) {
    text += part.text;
    if (part.rank > 0 && !subscripts.empty()) {
      text += "(" + join({end - part.rank, end}, ",") + ")";
      end -= part.rank;
    }
  }
  return text;
}

bool isListed(const std::vector<std::string>& list, Var variable) {
  return variable->origin == Variable::Origin::User &&
         std::ranges::count(list, userSpelling(variable, {})) > 0;
}

std::string quote(Expr value) {
  std::string text = isUnwieldy(value) ? "..." : print(value, forMessages);
  if (value->op == Op::Element)
    std::erase(text, ' ');
  return "`" + text + "`";
}

std::string quote(Var variable) {
  return "`" + userSpelling(variable, {}) + "`";
}

std::string typeName(Type type) {
  static const char* const names[] = {"integer", "real", "complex", "logical"};
  return names[static_cast<int>(type.category)] + ("(" + std::to_string(type.kind) + ")");
}

void addOnce(std::vector<std::string>& list, const std::string& item) {
  if (!item.empty() && std::ranges::find(list, item) == list.end())
    list.push_back(item);
}

std::string join(const std::vector<std::string>& items, const std::string& separator) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text += (i > 0 ? separator : "") + items[i];
  return text;
}

} // namespace narabi::ir
