#include "fortran/flang/transformational.h"

#include "fortran/library.h"
#include "fortran/rearrangements.h"

#include "flang/Evaluate/expression.h"

namespace narabi::fortran {
namespace {

const std::list<parser::ActualArgSpec>& actualsOf(const parser::FunctionReference& call) {
  return std::get<std::list<parser::ActualArgSpec>>(call.v.t);
}

const parser::Expr& expressionOf(const parser::ActualArgSpec& actual) {
  const auto* expr = alternative<parser::Expr>(std::get<parser::ActualArg>(actual.t).u);
  if (!expr)
    unsupported("it passes an argument with %VAL or %REF");
  return *expr;
}

/// The generic name, whatever the user has renamed it to. Empty for any other function.
std::string routineCalled(const parser::FunctionReference& call) {
  const auto* name = alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call.v.t).u);
  if (!name || !name->symbol)
    return "";
  const Symbol& symbol = name->symbol->GetUltimate();
  const std::string text = symbol.name().ToString();
  if (!symbol.attrs().test(semantics::Attr::INTRINSIC))
    return libraryRoutineOf(text);
  return isRearrangement(text) && !symbol.has<semantics::GenericDetails>() ? text : "";
}

/// A list of extents or dimensions, which may also be an array constructor or a call of SHAPE.
Value integerList(const parser::Expr& expr, ExpressionLowering& lowering) {
  std::vector<ir::Expr> elements;
  if (const auto* constructor = alternative<parser::ArrayConstructor>(expr.u)) {
    for (const parser::AcValue& item : constructor->v.values) {
      const auto* element = alternative<parser::Expr>(item.u);
      if (!element)
        unsupported("it uses an array constructor with an implied DO");
      elements.push_back(lowering.scalar(*element));
    }
  } else if (const Symbol* called = intrinsicCalled(expr); called && called->name() == "shape") {
    const parser::ActualArgSpec& first = actualsOf(*alternative<parser::FunctionReference>(expr.u)).front();
    elements = lowering.value(expressionOf(first)).extents;
  }
  return elements.empty() ? lowering.value(expr) : listOf(elements);
}

std::vector<Argument> lowerArguments(const std::string& routine, const parser::FunctionReference& call,
                                     ExpressionLowering& lowering) {
  std::vector<Argument> arguments;
  for (const parser::ActualArgSpec& actual : actualsOf(call)) {
    const auto& given = std::get<std::optional<parser::Keyword>>(actual.t);
    const std::string keyword = given ? given->v.ToString() : "";
    const bool isList = routine == "reshape" &&
                        (given ? keyword == "shape" || keyword == "order" : arguments.size() % 2 == 1);
    const parser::Expr& expr = expressionOf(actual);
    arguments.push_back({keyword, isList ? integerList(expr, lowering) : lowering.value(expr)});
  }
  return arguments;
}

} // namespace

ir::Block lowerStoringCall(const parser::AssignmentStmt& statement, ExpressionLowering& lowering) {
  const auto& expr = std::get<parser::Expr>(statement.t);
  const auto* call = alternative<parser::FunctionReference>(expr.u);
  const std::string routine = call ? routineCalled(*call) : "";
  if (routine.empty() || !expr.typedExpr || !expr.typedExpr->v)
    return {};
  const std::optional<ir::Type> type = lowerType(expr.typedExpr->v->GetType());
  if (!type)
    unsupported("it works on characters or whole structures");
  const auto targetFor = [&](const Value& assigned) {
    Value target = lowering.target(std::get<parser::Variable>(statement.t), assigned);
    if (target.rank() != expr.typedExpr->v->Rank())
      unsupported("it is a defined assignment");
    return target;
  };
  lowering.surroundings.subject = routine;
  const Storing storing{routine, *type, lowerArguments(routine, *call, lowering), targetFor,
                        lowering.surroundings};
  return isRearrangement(routine) ? lowerRearrangement(storing) : lowerLibraryCall(storing);
}

std::optional<Value> lowerTransformational(const parser::FunctionReference& call, ir::Type type,
                                           ExpressionLowering& lowering) {
  const std::string routine = routineCalled(call);
  if (routine.empty())
    return std::nullopt;
  if (!isRearrangement(routine))
    unsupported("the library runs `" + routine + "` here",
                "Make a scan or scatter the whole right side of an assignment.");
  return lowerRearrangement(routine, type, lowerArguments(routine, call, lowering), lowering.surroundings);
}

} // namespace narabi::fortran
