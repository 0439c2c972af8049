// Flang's expressions as IR. Types come from Flang's analysis, but the structure comes from the parse tree,
// because Flang does not fold real constants exactly as gfortran does.
#include "fortran/flang/calls.h"
#include "fortran/flang/transformational.h"
#include "fortran/intrinsics.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include "flang/Evaluate/check-expression.h"
#include "flang/Evaluate/fold.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

#include <cmath>

namespace narabi::fortran {

using ir::Op;

namespace {

const semantics::SomeExpr* typed(const parser::Expr& expr) {
  return expr.typedExpr && expr.typedExpr->v ? &*expr.typedExpr->v : nullptr;
}

void flatten(const parser::DataRef& reference, std::vector<PartReference>& parts) {
  if (const auto* name = alternative<parser::Name>(reference.u)) {
    parts.push_back({name});
  } else if (const auto* component = alternative<parser::StructureComponent>(reference.u)) {
    flatten(component->base, parts);
    parts.push_back({&component->component});
  } else if (const auto* element = alternative<parser::ArrayElement>(reference.u)) {
    flatten(element->base, parts);
    parts.back().subscripts = &element->subscripts;
  } else {
    unsupported("it refers to another image");
  }
}

std::vector<PartReference> partsOf(const parser::Designator& designator) {
  const auto* reference = alternative<parser::DataRef>(designator.u);
  if (!reference)
    unsupported("it works on characters");
  std::vector<PartReference> parts;
  flatten(*reference, parts);
  return parts;
}

const parser::Name* calledName(const parser::FunctionReference& call) {
  return alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call.v.t).u);
}

struct ActualArgument {
  std::string keyword;
  const parser::Expr* expr;
};

std::vector<ActualArgument> argumentsOf(const parser::FunctionReference& call) {
  std::vector<ActualArgument> arguments;
  for (const parser::ActualArgSpec& spec : std::get<std::list<parser::ActualArgSpec>>(call.v.t)) {
    const auto& [keyword, actual] = spec.t;
    const auto* expr = alternative<parser::Expr>(actual.u);
    if (!expr)
      unsupported("it passes an argument with %VAL or %REF");
    arguments.push_back({keyword ? keyword->v.ToString() : "", expr});
  }
  return arguments;
}

[[noreturn]] void unsupportedCall(const parser::FunctionReference& call) {
  const std::string text = call.source.ToString();
  const parser::Name* name = calledName(call);
  const std::string function = name ? name->ToString() : text.substr(0, text.find('('));
  if (name && name->symbol && name->symbol->GetUltimate().attrs().test(semantics::Attr::INTRINSIC))
    unsupported("narabi does not analyse the intrinsic `" + function + "`");
  unsupported("it calls `" + function + "`, whose effects are not known",
              "Write the body of `" + function + "` in the loop, or make it a statement function.");
}

std::string realDigits(const parser::RealLiteralConstant& literal) {
  std::string digits;
  for (const char c : literal.real.source)
    if (c != ' ')
      digits += c == 'd' || c == 'q' ? 'e' : c;
  return digits;
}

/// A folded real as a literal, if it has few enough bits to be worth the back end's knowing.
std::optional<std::string> simpleReal(const std::string& folded) {
  char* end = nullptr;
  const double value = std::strtod(folded.c_str(), &end);
  const double scaled = value * 1024;
  if (*end != '_' || std::abs(value) > 65536 || scaled != std::floor(scaled))
    return std::nullopt;
  return folded.substr(0, end - folded.c_str());
}

template <class Binary>
bool match(const parser::Expr& expr, Op op, Op& found, const parser::Expr::IntrinsicBinary*& node) {
  if (const auto* held = std::get_if<Binary>(&expr.u)) {
    found = op;
    node = held;
  }
  return node != nullptr;
}

const parser::Expr::IntrinsicBinary* binaryOperator(const parser::Expr& e, Op& op) {
  using E = parser::Expr;
  const E::IntrinsicBinary* node = nullptr;
  const bool found = match<E::Add>(e, Op::Add, op, node) || match<E::Subtract>(e, Op::Subtract, op, node) ||
                     match<E::Multiply>(e, Op::Multiply, op, node) ||
                     match<E::Divide>(e, Op::Divide, op, node) || match<E::Power>(e, Op::Power, op, node) ||
                     match<E::LT>(e, Op::Less, op, node) || match<E::LE>(e, Op::LessEqual, op, node) ||
                     match<E::GT>(e, Op::Greater, op, node) || match<E::GE>(e, Op::GreaterEqual, op, node) ||
                     match<E::EQ>(e, Op::Equal, op, node) || match<E::NE>(e, Op::NotEqual, op, node) ||
                     match<E::AND>(e, Op::And, op, node) || match<E::OR>(e, Op::Or, op, node) ||
                     match<E::EQV>(e, Op::Eqv, op, node) || match<E::NEQV>(e, Op::Neqv, op, node);
  return found ? node : nullptr;
}

/// On any other operands, the operator is the user's own or an extension.
void requireIntrinsicOperator(Op op, const Value& left, const Value& right) {
  const bool wantsLogical = op >= Op::And && op <= Op::Neqv;
  const bool orders = op >= Op::Less && op <= Op::GreaterEqual;
  for (const Value* operand : {&left, &right})
    if (operand->type().isLogical() != wantsLogical || (orders && operand->type().isComplex()))
      unsupported("it uses a defined operator");
}

} // namespace

const Symbol* intrinsicCalled(const parser::Expr& expr) {
  const auto* call = alternative<parser::FunctionReference>(expr.u);
  const parser::Name* name = call ? calledName(*call) : nullptr;
  if (!name || !name->symbol)
    return nullptr;
  const Symbol& symbol = name->symbol->GetUltimate();
  const bool plain = symbol.has<semantics::ProcEntityDetails>() || symbol.has<semantics::MiscDetails>();
  return plain && symbol.attrs().test(semantics::Attr::INTRINSIC) ? &symbol : nullptr;
}

void unsupportedExpression(const parser::Expr& expr) {
  for (const parser::Expr* call : contentsOf(expr).calls)
    if (!intrinsicCalled(*call))
      unsupportedCall(*alternative<parser::FunctionReference>(call->u));
  unsupported(typed(expr) ? "it works on characters or whole structures"
                          : "Flang could not make sense of it");
}

Value ExpressionLowering::value(const parser::Expr& expr) {
  const semantics::SomeExpr* analysed = typed(expr);
  const auto type = analysed ? lowerType(analysed->GetType()) : std::nullopt;
  if (!type)
    unsupportedExpression(expr);
  if (const ir::Expr folded = constant(expr, *type))
    return {folded};
  Value result = operation(expr, *type);
  if (result.type() != *type && type->isLogical())
    result.element = ir::convert(result.element, *type);
  if (result.type() != *type || result.rank() != analysed->Rank())
    unsupported("it uses a defined operator or function");
  return result;
}

ir::Expr ExpressionLowering::scalar(const parser::Expr& expr) {
  const Value result = value(expr);
  if (result.rank() != 0)
    unsupported("an array stands where a scalar is expected");
  return result.element;
}

/// Null unless `expr` is a scalar constant that cannot simply be written out again.
ir::Expr ExpressionLowering::constant(const parser::Expr& expr, ir::Type type) {
  const semantics::SomeExpr& analysed = *typed(expr);
  if (analysed.Rank() != 0 || !evaluate::IsActuallyConstant(analysed))
    return nullptr;
  const std::string text = expr.source.ToString();
  const bool isLiteral = alternative<parser::LiteralConstant>(expr.u) != nullptr;
  const std::vector<const parser::Name*> names = contentsOf(expr).names;
  for (const parser::Name* name : names)
    if (name->symbol && semantics::IsNamedConstant(name->symbol->GetUltimate()))
      requireDistinctName(*name);
  const bool named = !names.empty();
  const bool quotable =
      text.find_first_of("'\"") == std::string::npos && (arguments.empty() || contentsOf(expr).calls.empty());
  auto assume = [&](const char* relation, const std::string& literal) {
    if (named && quotable && !isLiteral)
      surroundings.assumptions.push_back("(" + text + ")" + relation + "(" + literal + ")");
  };
  if (type.isInteger()) {
    const auto number = evaluate::ToInt64(analysed);
    if (!number || (type.kind > 8 && std::to_string(*number) + "_16" != analysed.AsFortran()))
      unsupported("an integer constant does not fit in 8 bytes");
    if (*number != std::numeric_limits<std::int64_t>::min())
      assume(" == ", std::to_string(*number) + "_8");
    return ir::integer(*number, type);
  }
  if (type.isLogical()) {
    const bool truth = analysed.AsFortran().find("true") != std::string::npos;
    assume(" .eqv. ", truth ? ".true." : ".false.");
    return ir::logical(truth, type);
  }
  if (!named || (isLiteral && type.isReal()))
    return nullptr;
  if (const auto digits = type.isReal() ? simpleReal(analysed.AsFortran()) : std::nullopt) {
    assume(" == ", *digits + "_" + std::to_string(type.kind));
    return ir::real(*digits, type);
  }
  if (!quotable)
    return nullptr;
  const bool simpleName =
      alternative<parser::Designator>(expr.u) && text.find_first_of("(%") == std::string::npos;
  return variables.capture(simpleName ? text : "(" + text + ")", simpleName ? text : "constant", type);
}

ir::Expr ExpressionLowering::literal(const parser::LiteralConstant& literal, ir::Type type) {
  if (const auto* number = alternative<parser::RealLiteralConstant>(literal.u))
    return ir::real(realDigits(*number), type);
  unsupported("it uses a Hollerith or BOZ constant");
}

Value ExpressionLowering::operation(const parser::Expr& expr, ir::Type type) {
  if (const auto* designator = alternative<parser::Designator>(expr.u))
    return reference(partsOf(*designator));
  if (const auto* call = alternative<parser::FunctionReference>(expr.u))
    return functionReference(*call, type);
  if (const auto* constant = alternative<parser::LiteralConstant>(expr.u))
    return {type.isComplex() ? variables.capture(expr.source.ToString(), "constant", type)
                             : literal(*constant, type)};
  Op op = Op::Add;
  if (const auto* node = binaryOperator(expr, op)) {
    const Value left = value(std::get<0>(node->t).value());
    const Value right = value(std::get<1>(node->t).value());
    requireIntrinsicOperator(op, left, right);
    return elemental(ir::binary(op, left.element, right.element), {left, right});
  }
  auto unary = [&](const parser::Expr::IntrinsicUnary& node, std::optional<Op> op,
                   ir::Expr (*apply)(ir::Expr)) {
    Value operand = value(node.v.value());
    if (op)
      requireIntrinsicOperator(*op, operand, operand);
    operand.element = apply(operand.element);
    return operand;
  };
  if (const auto* node = std::get_if<parser::Expr::Parentheses>(&expr.u))
    return unary(*node, std::nullopt, ir::parentheses);
  if (const auto* node = std::get_if<parser::Expr::Negate>(&expr.u))
    return unary(*node, Op::Subtract, ir::negate);
  if (const auto* node = std::get_if<parser::Expr::NOT>(&expr.u))
    return unary(*node, Op::And, ir::logicalNot);
  if (const auto* node = std::get_if<parser::Expr::UnaryPlus>(&expr.u))
    return unary(*node, Op::Add, [](ir::Expr same) { return same; });
  unsupported(alternative<parser::ArrayConstructor>(expr.u) ? "it uses an array constructor"
                                                            : "it uses a defined operator");
}

ir::VarSet ExpressionLowering::selectorsOf(const std::vector<PartReference>& parts) {
  const std::size_t anchor = Variables::anchorOf(parts);
  ir::VarSet selectors;
  for (std::size_t i = 0; i < anchor; ++i) {
    if (!parts[i].subscripts)
      continue;
    for (const parser::SectionSubscript& subscript : *parts[i].subscripts) {
      const auto* expr = std::get_if<parser::IntExpr>(&subscript.u);
      if (!expr || !arguments.empty())
        unsupported("it selects a component in a way that narabi does not follow");
      const ir::VarSet& read = ir::variablesOf(scalar(inner(*expr)));
      selectors.insert(read.begin(), read.end());
    }
  }
  return selectors;
}

Value ExpressionLowering::reference(const std::vector<PartReference>& parts) {
  if (const auto bound = arguments.find(parts.front().name->ToString()); bound != arguments.end())
    return {bound->second};
  const std::size_t anchor = Variables::anchorOf(parts);
  const ir::Var variable = variables.variable(parts, selectorsOf(parts));
  for (const std::string& assumption : variables.assumptionsFor(variable))
    surroundings.assumptions.push_back(assumption);
  if (!variable->isArray())
    return {ir::read(variable)};

  Value result;
  std::vector<ir::Expr> subscripts;
  auto section = [&](ir::Expr first, ir::Expr last, ir::Expr step) {
    if (!last)
      unsupported("the size of `" + variable->name + "` is not known");
    const ir::Loop range{position(result.rank()), first, last, step};
    subscripts.push_back(ir::indexAt(range, ir::read(range.index)));
    result.extents.push_back(ir::tripCount(range));
  };
  for (std::size_t i = parts.size(); i-- > anchor;) {
    if (!parts[i].subscripts) {
      for (int d = 0; d < variable->spelling[i].rank; ++d) {
        const ir::Dimension& dimension = variable->dimensions[subscripts.size()];
        section(dimension.lower, dimension.upper, ir::integer(1));
      }
      continue;
    }
    if (static_cast<int>(parts[i].subscripts->size()) != variable->spelling[i].rank)
      unsupported("Flang could not make sense of `" + variable->name + "`");
    for (const parser::SectionSubscript& subscript : *parts[i].subscripts) {
      const ir::Dimension& dimension = variable->dimensions[subscripts.size()];
      if (const auto* triplet = std::get_if<parser::SubscriptTriplet>(&subscript.u)) {
        const auto& [first, last, step] = triplet->t;
        section(first ? scalar(inner(*first)) : dimension.lower,
                last ? scalar(inner(*last)) : dimension.upper, step ? scalar(inner(*step)) : ir::integer(1));
        continue;
      }
      Value index = value(inner(std::get<parser::IntExpr>(subscript.u)));
      if (!index.type().isInteger())
        unsupported("a subscript is not an integer");
      if (index.rank() == 1) {
        const ir::Expr extent = index.extents[0];
        index = reposition(index, {ir::read(position(result.rank()))});
        ir::append(result.setup, index.setup);
        result.extents.push_back(extent);
      }
      subscripts.push_back(index.element);
    }
  }
  result.element = ir::element(variable, subscripts);
  return result;
}

Value ExpressionLowering::target(const parser::Variable& variable, const Value& assigned) {
  const auto* designator = alternative<parser::Designator>(variable.u);
  if (!designator)
    unsupported("it assigns through a function");
  const std::vector<PartReference> parts = partsOf(*designator);
  Value result = reference(parts);
  if (result.type().isLogical() != assigned.type().isLogical() ||
      (assigned.rank() != 0 && assigned.rank() != result.rank()))
    unsupported("it is a defined assignment");
  // Assignment to a whole allocatable array reallocates it unless the shapes agree.
  if (!parts.back().subscripts && semantics::IsAllocatable(parts.back().name->symbol->GetUltimate()))
    for (int d = 0; d < assigned.rank(); ++d)
      surroundings.preconditions.push_back(ir::equal(result.extents[d], assigned.extents[d]));
  return result;
}

ir::Var ExpressionLowering::index(const parser::Name& name) {
  const Value result = reference({{&name}});
  if (!result.type().isInteger() || result.type().kind > 8 || result.rank() != 0)
    unsupported("its index is not an ordinary integer", "Count the iterations with an integer.");
  return result.element->variable;
}

Value ExpressionLowering::functionReference(const parser::FunctionReference& call, ir::Type type) {
  const parser::Name* name = calledName(call);
  if (!name || !name->symbol)
    unsupportedCall(call);
  const Symbol& symbol = name->symbol->GetUltimate();
  if (const auto function = functions.find(&symbol); function != functions.end())
    return statementFunction(*function->second, call, type);
  if (std::optional<Value> result = lowerTransformational(call, type, *this))
    return *result;
  if (variables.calls != Variables::Calls::None && isKnownProcedure(*name, variables.mappings))
    return lowerFunctionCall(call, type, *this, variables);
  if (!symbol.attrs().test(semantics::Attr::INTRINSIC) || symbol.has<semantics::GenericDetails>())
    unsupportedCall(call);
  const std::string intrinsic = symbol.name().ToString();
  if (!isKnownIntrinsic(intrinsic))
    return inquiry(intrinsic, call, type);
  std::vector<Argument> lowered;
  for (const ActualArgument& argument : argumentsOf(call))
    lowered.push_back({argument.keyword, value(*argument.expr)});
  return lowerIntrinsic(intrinsic, type, lowered, surroundings);
}

Value ExpressionLowering::inquiry(const std::string& name, const parser::FunctionReference& call,
                                  ir::Type type) {
  const std::vector<ActualArgument> actuals = argumentsOf(call);
  const bool isBound = name == "lbound" || name == "ubound";
  const bool isStatus = name == "present" || name == "allocated";
  if (actuals.empty() || !arguments.empty() || !(isBound || isStatus || name == "size"))
    unsupportedCall(call);
  const auto* designator = alternative<parser::Designator>(actuals[0].expr->u);
  const std::vector<PartReference> parts = designator ? partsOf(*designator) : std::vector<PartReference>{};
  const bool whole =
      !parts.empty() && std::none_of(parts.begin() + static_cast<std::ptrdiff_t>(Variables::anchorOf(parts)),
                                     parts.end(), [](const PartReference& part) { return part.subscripts; });
  if (isStatus) {
    if (!whole || parts.size() != 1 || (name == "allocated" && semantics::IsOptional(*parts[0].name->symbol)))
      unsupportedCall(call);
    return {variables.capture(call.source.ToString(), "is_" + name, type)};
  }
  std::vector<Argument> rest = {{"", {}}};
  for (std::size_t i = 1; i < actuals.size(); ++i)
    rest.push_back({actuals[i].keyword, value(*actuals[i].expr)});
  const Value* dim = bindArguments(name, rest, {"array", "dim", "kind"})[1];
  if (!typed(*actuals[0].expr) || (isBound && (!whole || !dim)))
    unsupportedCall(call);
  const int dimension = dim ? dimensionArgument(*dim, typed(*actuals[0].expr)->Rank()) : -1;
  if (whole)
    return {variables.capture(call.source.ToString(), parts.back().name->ToString() + "_" + name, type,
                              ir::makeVariable(Variables::reach(parts, selectorsOf(parts))))};
  const std::size_t preludeSize = surroundings.prelude.size();
  const Value array = value(*actuals[0].expr);
  if (preludeSize != surroundings.prelude.size())
    unsupportedCall(call);
  ir::Expr size = ir::integer(1);
  for (int d = 0; d < array.rank(); ++d)
    if (!dim || d == dimension)
      size = ir::multiply(size, ir::maximum(array.extents[d], ir::integer(0)));
  return {ir::convert(size, type)};
}

Value ExpressionLowering::statementFunction(const parser::StmtFunctionStmt& function,
                                            const parser::FunctionReference& call, ir::Type type) {
  const auto& [name, dummies, body] = function.t;
  const std::vector<ActualArgument> actuals = argumentsOf(call);
  if (actuals.size() != dummies.size())
    unsupportedCall(call);
  std::map<std::string, ir::Expr> bound;
  auto actual = actuals.begin();
  for (const parser::Name& dummy : dummies) {
    if (!actual->keyword.empty())
      unsupportedCall(call);
    bound[dummy.ToString()] = ir::parentheses(scalar(*(actual++)->expr));
  }
  const semantics::Scope& here = name.symbol->owner().context().FindScope(call.source);
  for (const parser::Name* used : contentsOf(inner(body)).names) {
    const Symbol* seen = here.FindSymbol(used->source);
    if (bound.count(used->ToString()) == 0 && seen && used->symbol &&
        !used->symbol->owner().IsDerivedType() && &seen->GetUltimate() != &used->symbol->GetUltimate())
      unsupported("`" + used->ToString() + "` means something else here than in `" + name.ToString() + "`");
  }
  std::swap(arguments, bound);
  const ir::Expr result = scalar(inner(body));
  std::swap(arguments, bound);
  return {ir::convert(ir::parentheses(result), type)};
}

} // namespace narabi::fortran
