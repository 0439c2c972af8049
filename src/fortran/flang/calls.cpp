#include "fortran/flang/calls.h"

#include "fortran/flang/mappings.h"
#include "fortran/hpf/local_dummies.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"

#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using ir::Block;
using ir::Expr;

namespace {

const parser::Name* nameIn(const parser::Call& call) {
  return alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call.t).u);
}

const hpf::Effects* effectsOf(const Symbol* procedure, const Mappings& mappings) {
  if (!procedure || procedure->attrs().test(semantics::Attr::INTRINSIC) ||
      semantics::IsStmtFunction(*procedure))
    return nullptr;
  const auto found = mappings.facts.procedures.find(trueName(*procedure));
  return found == mappings.facts.procedures.end() ? nullptr : &found->second;
}

[[noreturn]] void refuse() {
  unsupported("it calls a procedure in a way that is not understood");
}

/// The section that a designator's value stands for.
Expr asSection(const Value& value) {
  const ir::Var array = value.element->variable;
  std::vector<Expr> subscripts;
  int along = 0;
  for (const Expr subscript : value.element->operands) {
    if (along == value.rank() || !ir::mentions(subscript, position(along))) {
      subscripts.push_back(subscript);
      continue;
    }
    const auto step = ir::Polynomial(subscript).slope(position(along));
    if (!step)
      refuse();
    const auto at = [&](Expr place) {
      return ir::normalized(ir::substitute(subscript, position(along), place));
    };
    std::vector<Expr> bounds = {at(ir::integer(0)), at(ir::add(value.extents[along], -1))};
    const ir::Dimension& declared = array->dimensions[subscripts.size()];
    if (step->constant() != 1)
      bounds.push_back(step->expr());
    else if (declared.upper &&
             bounds == std::vector{ir::normalized(declared.lower), ir::normalized(declared.upper)})
      bounds.clear();
    subscripts.push_back(ir::triplet(bounds));
    ++along;
  }
  if (along != value.rank() || !value.setup.empty())
    refuse();
  return ir::sectionOf(array, subscripts);
}

class LoweredCall {
public:
  LoweredCall(const parser::Call& call, std::optional<ir::Type> type, ExpressionLowering& lowering,
              const Variables& variables)
      : location(lowering.surroundings.location) {
    const Symbol* called = procedureCalled(call);
    const hpf::Effects* effects = effectsOf(called, variables.mappings);
    if (!effects ||
        variables.calls < (effects->needsAssertion ? Variables::Calls::Asserted : Variables::Calls::Known))
      refuse();
    const auto* entity = called->detailsIf<semantics::ProcEntityDetails>();
    callee = {nameIn(call)->ToString(), type && entity && !entity->procInterface() ? ir::typeName(*type) : "",
              effects->unseen};
    std::vector<std::pair<Value, char>> touched;
    for (const Actual& actual : actualsIn(call)) {
      if (!actual.expr || actual.position < 0 || actual.position >= static_cast<int>(effects->dummies.size()))
        refuse();
      const char use = effects->dummies[actual.position];
      const Value value = lowering.value(*actual.expr);
      const bool isVariable = actual.designator && !semantics::IsNamedConstant(*baseOf(*actual.designator));
      Expr argument = value.element;
      if (std::isupper(use)) {
        if (!actual.designator || value.rank() == 0)
          refuse();
        argument = isBareName(*actual.designator) ? ir::read(value.element->variable) : asSection(value);
      } else {
        scalars.push_back(value);
        argument = isVariable || !argument->variable ? argument : ir::parentheses(argument);
      }
      if (std::isupper(use) || (use != 'r' && isVariable))
        touched.emplace_back(value, isVariable ? static_cast<char>(std::tolower(use)) : 'r');
      arguments.push_back(ir::withKeyword(actual.keyword, argument));
      if (std::islower(use) && use != 'o')
        inputs.push_back(value.element);
    }
    for (const auto& [value, use] : touched)
      addEffect(value, use);
  }

  bool isElemental() const {
    return std::any_of(scalars.begin(), scalars.end(), [](const Value& value) { return value.rank() > 0; });
  }

  ir::Location location;
  ir::Callee callee;
  std::vector<Expr> arguments;
  std::vector<Value> scalars; ///< The arguments of dummies that are no arrays.
  Block reads, writes;

private:
  void addEffect(const Value& value, char use) {
    std::vector<Expr> from = use == 'r' ? std::vector<Expr>{} : inputs;
    if (use != 'o')
      from.push_back(value.element);
    const Expr target = use == 'r' ? ir::read(ir::temporary("seen", value.type())) : value.element;
    ir::Stmt effect = ir::assign(target, ir::effectOfCall(value.type(), from), location);
    if (value.rank() > 0) {
      effect = forEachPosition(value.extents, {effect}, location, ir::Loop::Requirement::None);
      ir::Loop outermost = *effect->as<ir::Loop>();
      outermost.cold = true;
      effect = ir::replaceKind(effect, outermost);
    }
    (use == 'r' ? reads : writes).push_back(effect);
  }

  std::vector<Expr> inputs;
};

} // namespace

bool isKnownProcedure(const parser::Name& name, const Mappings& mappings) {
  return name.symbol && semantics::IsProcedure(name.symbol->GetUltimate()) &&
         effectsOf(&name.symbol->GetUltimate(), mappings);
}

Value lowerFunctionCall(const parser::FunctionReference& call, ir::Type type, ExpressionLowering& lowering,
                        const Variables& variables) {
  const LoweredCall lowered(call.v, type, lowering, variables);
  if (!lowered.writes.empty())
    refuse();
  ir::append(lowering.surroundings.prelude, lowered.reads);
  return elemental(ir::callOf(lowered.callee, type, lowered.arguments), lowered.scalars);
}

Block lowerChangingCall(const parser::AssignmentStmt& statement, ExpressionLowering& lowering,
                        const Variables& variables) {
  const auto& [target, value] = statement.t;
  const auto* call = alternative<parser::FunctionReference>(value.u);
  const hpf::Effects* effects = call ? effectsOf(procedureCalled(call->v), variables.mappings) : nullptr;
  if (variables.calls == Variables::Calls::None || !effects ||
      effects->dummies.find_first_not_of("rR") == std::string::npos)
    return {};
  const auto type = value.typedExpr && value.typedExpr->v && value.typedExpr->v->Rank() == 0
                        ? lowerType(value.typedExpr->v->GetType())
                        : std::nullopt;
  if (!type)
    refuse();
  const LoweredCall lowered(call->v, type, lowering, variables);
  const Value result{ir::callOf(lowered.callee, *type, lowered.arguments)};
  const Value place = lowering.target(target, result);
  if (place.rank() != 0)
    refuse();
  const ir::Stmt end = ir::assign(ir::temporary("end", ir::indexType), ir::effectOfCall(ir::indexType, {}));
  return ir::joined(
      {lowered.reads, {ir::assign(place.element, result.element, lowered.location)}, lowered.writes, {end}});
}

Block lowerSubroutineCall(const parser::CallStmt& statement, ExpressionLowering& lowering,
                          const Variables& variables) {
  const LoweredCall lowered(statement.call, std::nullopt, lowering, variables);
  // Only in an INDEPENDENT loop may one rank alone call a procedure that expects parts.
  if (lowered.isElemental() ||
      (variables.calls != Variables::Calls::Asserted &&
       hpf::mapsDummies(variables.mappings.facts, trueName(*procedureCalled(statement.call)))))
    refuse();
  return ir::joined({lowering.surroundings.prelude,
                     lowered.reads,
                     lowered.writes,
                     {ir::subroutineCall(lowered.callee, lowered.arguments, lowered.location)}});
}

} // namespace narabi::fortran
