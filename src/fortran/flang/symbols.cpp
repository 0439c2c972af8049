#include "fortran/flang/symbols.h"

#include "fortran/hpf/facts.h"
#include "ir/calls.h"

#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using semantics::Attr;
using semantics::Scope;
using Lifetime = ir::Placement::Lifetime;

const Symbol* find(const Scope& scope, const std::string& name) {
  const Symbol* symbol = scope.FindSymbol(parser::CharBlock(name));
  return symbol ? &symbol->GetUltimate() : nullptr;
}

std::string trueName(const Symbol& symbol) {
  const std::string name = symbol.name().ToString();
  return name.rfind("__", 0) == 0 ? name.substr(name.find('_', 2) + 1) : name;
}

int positionOf(const Symbol& dummy) {
  const Symbol* procedure = dummy.owner().symbol();
  const auto* details = procedure ? procedure->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (!details)
    return -1;
  const auto& dummies = details->dummyArgs();
  const auto found = std::find(dummies.begin(), dummies.end(), &dummy);
  return found == dummies.end() ? -1 : static_cast<int>(found - dummies.begin());
}

Lifetime lifetimeOf(const Symbol& array) {
  if (semantics::IsDummy(array) || semantics::IsFunctionResult(array))
    return Lifetime::Borrowed;
  const bool lasts = semantics::GetProgramUnitContaining(array.owner()).kind() != Scope::Kind::Subprogram ||
                     semantics::IsSaved(array) || semantics::IsAllocatable(array) ||
                     semantics::FindCommonBlockContaining(array);
  return lasts ? Lifetime::Lasting : Lifetime::Own;
}

std::string placeInCommon(const Symbol& symbol) {
  const Symbol* block = semantics::FindCommonBlockContaining(symbol);
  return block ? "/" + block->name().ToString() + "/ " + std::to_string(symbol.offset()) + " " +
                     std::to_string(symbol.size())
               : "";
}

const Symbol* dummyAt(const Symbol* procedure, int position) {
  const auto* details = procedure ? procedure->detailsIf<semantics::SubprogramDetails>() : nullptr;
  return details && position >= 0 && position < static_cast<int>(details->dummyArgs().size())
             ? details->dummyArgs()[position]
             : nullptr;
}

std::string programNameOf(const Symbol& symbol) {
  if (semantics::IsNamedConstant(symbol))
    return ir::constantName;
  if (!symbol.has<semantics::ObjectEntityDetails>() || semantics::IsPointer(symbol) ||
      symbol.owner().IsTopLevel() || semantics::FindEquivalenceSet(symbol) ||
      symbol.test(Symbol::Flag::CrayPointee))
    return "";
  if (std::string place = placeInCommon(symbol); !place.empty())
    return place;
  if (symbol.owner().kind() == Scope::Kind::Module)
    return "::" + trueName(symbol);
  const Symbol* unit = semantics::GetProgramUnitContaining(symbol.owner()).symbol();
  if (semantics::IsDummy(symbol))
    return positionOf(symbol) < 0 ? ""
                                  : hpf::dummyName(trueName(*symbol.owner().symbol()), positionOf(symbol));
  return (unit ? trueName(*unit) : "") + ":" + trueName(symbol);
}

bool isGuardable(const Symbol& array) {
  const auto* object = array.detailsIf<semantics::ObjectEntityDetails>();
  return object && object->IsArray() && !object->IsAssumedRank() &&
         lowerType(evaluate::DynamicType::From(array)) && !programNameOf(array).empty() &&
         array.Corank() == 0 && !array.test(Symbol::Flag::InNamelist) &&
         !array.attrs().HasAny(
             {Attr::TARGET, Attr::VOLATILE, Attr::ASYNCHRONOUS, Attr::BIND_C, Attr::PARAMETER}) &&
         !semantics::IsFunctionResult(array) && array.owner().kind() != Scope::Kind::BlockConstruct &&
         (array.owner().kind() != Scope::Kind::Subprogram || !hasEntries(array.owner()));
}

const Symbol* procedureCalled(const parser::Call& call) {
  const auto* name = alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call.t).u);
  const Symbol* called = name && name->symbol ? &name->symbol->GetUltimate() : nullptr;
  return called && !semantics::IsDummy(*called) && !semantics::IsPointer(*called) &&
                 !called->has<semantics::GenericDetails>()
             ? called
             : nullptr;
}

std::vector<Actual> actualsIn(const parser::Call& call) {
  const Symbol* called = procedureCalled(call);
  const auto* details = called ? called->detailsIf<semantics::SubprogramDetails>() : nullptr;
  std::vector<Actual> actuals;
  for (const parser::ActualArgSpec& argument : std::get<std::list<parser::ActualArgSpec>>(call.t)) {
    const auto& [keyword, given] = argument.t;
    Actual actual{keyword ? -1 : static_cast<int>(actuals.size()), keyword ? keyword->v.ToString() : "",
                  alternative<parser::Expr>(given.u)};
    if (const auto* reference = alternative<parser::ActualArg::PercentRef>(given.u))
      actual.designator = parser::Unwrap<parser::Designator>(reference->v);
    else if (actual.expr)
      actual.designator = alternative<parser::Designator>(actual.expr->u);
    for (int position = 0; keyword && details && position < static_cast<int>(details->dummyArgs().size());
         ++position)
      if (dummyAt(called, position) && dummyAt(called, position)->name() == keyword->v.source)
        actual.position = position;
    actuals.push_back(actual);
  }
  return actuals;
}

const Symbol* baseOf(const parser::Designator& designator) {
  const Symbol* symbol = parser::GetFirstName(designator).symbol;
  return symbol ? &symbol->GetUltimate() : nullptr;
}

bool isBareName(const parser::Designator& designator) {
  const auto* reference = alternative<parser::DataRef>(designator.u);
  return reference && alternative<parser::Name>(reference->u);
}

} // namespace narabi::fortran
