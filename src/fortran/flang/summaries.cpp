// What one procedure does to what outlives it, as the facts of hpf/call_graph.h.
#include "fortran/flang/mappings.h"

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using semantics::Attr;
using semantics::Scope;

namespace {

using Symbols = std::set<const Symbol*>;

template <class... Kinds, class Variant> bool isOneOf(const Variant& variant) {
  return (alternative<Kinds>(variant) || ...);
}

bool isVariable(const Symbol& symbol) {
  return (symbol.has<semantics::ObjectEntityDetails>() || symbol.has<semantics::AssocEntityDetails>()) &&
         !semantics::IsNamedConstant(symbol) && !symbol.owner().IsDerivedType();
}

Symbols variablesIn(const Contents& contents) {
  Symbols symbols;
  for (const parser::Name* name : contents.names)
    if (name->symbol && isVariable(name->symbol->GetUltimate()))
      symbols.insert(&name->symbol->GetUltimate());
  return symbols;
}

bool isDiscrete(const Symbol& symbol) {
  const auto type = lowerType(evaluate::DynamicType::From(symbol));
  return type && !type->isFloating();
}

bool isClock(const Symbol& intrinsic) {
  static const std::set<std::string> clocks = {"system_clock", "cpu_time", "date_and_time", "etime",
                                               "second"};
  return clocks.count(intrinsic.name().ToString()) != 0;
}

/// Flang's ClassifyProcedure takes a function that is declared only by its type for an internal one.
bool isContained(const Symbol& procedure) {
  const auto* details = procedure.detailsIf<semantics::SubprogramDetails>();
  return details && !procedure.owner().IsTopLevel() &&
         (!details->isInterface() || procedure.attrs().test(Attr::MODULE));
}

/// As LINKAGE in the facts.
std::string linkageOf(const Symbol& procedure) {
  const std::string* label = procedure.GetBindName();
  const bool isBound = procedure.attrs().test(Attr::BIND_C);
  // A stub has no labels, and does not tell a module's own procedures from those it has interfaces for.
  if (procedure.owner().IsModuleFile() && procedure.has<semantics::SubprogramDetails>())
    return isBound ? "bind" : "";
  if (isBound)
    return "bind " + (label ? *label : "");
  return isContained(procedure) ? "contained" : "external";
}

std::string pathOf(const Scope& scope) {
  return scope.IsTopLevel()
             ? ""
             : pathOf(scope.parent()) + ":" + scope.GetName().value_or(parser::CharBlock{}).ToString();
}

/// What is evaluated for a variable's bounds and type parameters as its scope is entered.
semantics::UnorderedSymbolSet symbolsInDeclaration(const semantics::ObjectEntityDetails& object) {
  semantics::UnorderedSymbolSet symbols;
  const auto collect = [&](const auto& value) {
    if (value.GetExplicit())
      symbols.merge(evaluate::CollectSymbols(*value.GetExplicit()));
  };
  for (const semantics::ArraySpec* shape : {&object.shape(), &object.coshape()})
    for (const semantics::ShapeSpec& dimension : *shape) {
      collect(dimension.lbound());
      collect(dimension.ubound());
    }
  const semantics::DeclTypeSpec* type = object.type();
  if (type && type->category() == semantics::DeclTypeSpec::Character)
    collect(type->characterTypeSpec().length());
  if (const semantics::DerivedTypeSpec* derived = type ? type->AsDerived() : nullptr)
    for (const auto& parameter : derived->parameters())
      collect(parameter.second);
  return symbols;
}

/// Components that are allocatable may hold values of any type, with finalisers of their own.
bool mayBeFinalised(const Symbol& variable) {
  const semantics::DerivedTypeSpec* type = variable.GetType() ? variable.GetType()->AsDerived() : nullptr;
  if (semantics::IsDummy(variable) && !semantics::IsIntentOut(variable) &&
      !variable.attrs().test(Attr::VALUE))
    return false;
  return semantics::IsPolymorphic(variable) ||
         (type && (semantics::IsFinalizable(*type) || semantics::FindAllocatableUltimateComponent(*type)));
}

class Summariser {
public:
  Summariser(const Scope& scope, bool isThreaded, std::vector<std::string>& facts)
      : scope(scope), name(scope.symbol() ? trueName(*scope.symbol()) : ""), isThreaded(isThreaded),
        facts(facts) {}

  template <class T> bool Pre(const T& /*node*/) { return true; }
  template <class T> void Post(const T& /*node*/) {}

  void Post(const parser::ExecutableConstruct& construct) {
    using namespace parser;
    hasObstacle |= !isOneOf<Statement<ActionStmt>, DoConstruct, IfConstruct, CaseConstruct, WhereConstruct,
                            ForallConstruct, BlockConstruct, CompilerDirective>(construct.u);
  }

  void Post(const parser::ActionStmt& action) {
    using namespace parser;
    if (isOneOf<AllocateStmt, DeallocateStmt>(action.u))
      return;
    hasObstacle |=
        !isOneOf<AssignmentStmt, CallStmt, ContinueStmt, CycleStmt, ExitStmt, GotoStmt, ComputedGotoStmt,
                 ArithmeticIfStmt, IfStmt, ReturnStmt, WhereStmt, ForallStmt>(action.u);
  }

  void Post(const parser::AllocateObject& object) {
    write(parser::GetLastName(object));
    hasObstacle |= !alternative<parser::Name>(object.u);
  }
  void Post(const parser::StatVariable& /*status*/) { hasObstacle = true; }
  void Post(const parser::ErrorRecovery& /*unread*/) { hasObstacle = true; }
  void Post(const parser::AltReturnSpec& /*label*/) { hasObstacle = true; }
  void Post(const parser::PointerAssignmentStmt& /*statement*/) { hasObstacle = true; }

  void Post(const parser::ReturnStmt& /*statement*/) { isOrderKnown = false; }

  void Post(const parser::Expr& expr) {
    using parser::Expr;
    const auto* typed = expr.typedExpr && expr.typedExpr->v ? &*expr.typedExpr->v : nullptr;
    const auto type = typed ? typed->GetType() : std::nullopt;
    // All that works on whole structures may call procedures unseen.
    hasObstacle |= isOneOf<Expr::DefinedUnary, Expr::DefinedBinary>(expr.u) ||
                   (type && type->category() == Fortran::common::TypeCategory::Derived);
    if (isOneOf<parser::Designator, parser::FunctionReference, parser::LiteralConstant, Expr::Parentheses>(
            expr.u))
      return;
    // Only the types tell whether an operator is overloaded.
    hasObstacle |= !typed;
    const evaluate::ProcedureRef* call = typed ? evaluate::UnwrapProcedureRef(*typed) : nullptr;
    if (const Symbol* function = call ? call->proc().GetSymbol() : nullptr)
      noteImpliedCall(function->GetUltimate());
  }

  void Post(const parser::Name& mention) {
    if (mention.symbol)
      note(mention.symbol->GetUltimate());
  }

  void Post(const parser::LoopControl::Bounds& bounds) {
    write(bounds.name.thing);
    for (const parser::Expr* bound : {&inner(bounds.lower), &inner(bounds.upper)})
      flowInto(bounds.name.thing, *bound);
  }

  bool Pre(const parser::IfStmt& statement) { return enterCondition(inner(std::get<0>(statement.t))); }
  bool Pre(const parser::IfConstruct& construct) {
    return enterCondition(inner(std::get<1>(std::get<0>(construct.t).statement.t)));
  }
  void Post(const parser::IfStmt& /*statement*/) { conditions.pop_back(); }
  void Post(const parser::IfConstruct& /*construct*/) { conditions.pop_back(); }

  void Post(const parser::AssignmentStmt& statement) {
    const auto& [target, value] = statement.t;
    const auto* designator = alternative<parser::Designator>(target.u);
    const auto* typed = statement.typedAssignment ? &statement.typedAssignment->v : nullptr;
    hasObstacle |=
        !designator || !typed || !*typed || std::holds_alternative<evaluate::ProcedureRef>((*typed)->u);
    const Symbol* base = designator ? baseOf(*designator) : nullptr;
    if (!base)
      return;
    flowInto(parser::GetFirstName(*designator), value);
    const Contents contents = contentsOf(value);
    const std::optional<std::string> clock = clockIn(contents);
    if (clock && !outlives(*base))
      times[base] = *clock;
    const bool isSetUp = variablesIn(contents).empty() && base->Rank() == 0 && &base->owner() == &scope &&
                         !conditions.empty() && conditions.back() == Symbols{base};
    written[base].insert(clock ? "time " + *clock : isSetUp ? "once" : "any");
  }

  void Post(const parser::ArrayElement& element) {
    const Symbol* array = parser::GetFirstName(element.base).symbol;
    for (const parser::SectionSubscript& subscript : element.subscripts)
      if (const auto* expr = std::get_if<parser::IntExpr>(&subscript.u); expr && array)
        subscripts[&array->GetUltimate()].merge(variablesIn(contentsOf(inner(*expr))));
  }

  void Post(const parser::Call& call) {
    const Symbol* called = procedureCalled(call);
    const auto* details = called ? called->detailsIf<semantics::SubprogramDetails>() : nullptr;
    const bool isIntrinsic = called && called->attrs().test(Attr::INTRINSIC);
    if (details && details->stmtFunction())
      seen.insert(inStatementFunctions.begin(), inStatementFunctions.end());
    if ((details && details->stmtFunction()) ||
        (isIntrinsic && !isClock(*called) && !called->test(Symbol::Flag::Subroutine) &&
         semantics::IsPureProcedure(*called)))
      return;
    if (!called || (isIntrinsic && !isClock(*called))) {
      hasObstacle = true;
      return;
    }
    const std::string callee = isIntrinsic ? "" : trueName(*called);
    if (isIntrinsic)
      add({"clock", name});
    else
      noteCall(*called);
    for (const Actual& actual : actualsIn(call)) {
      const Symbol* base = actual.designator ? baseOf(*actual.designator) : nullptr;
      if (!base || !isVariable(*base))
        continue;
      if (!outlives(*base) && (isIntrinsic || actualsIn(call).size() == 1))
        times[base] = callee;
      if (isIntrinsic || actual.position < 0)
        written[base].insert(isIntrinsic ? "time " : "any");
      else if (outlives(*base) || semantics::IsDummy(*base) || base->Rank() > 0)
        add({"passes", name, programNameOf(*base), callee, std::to_string(actual.position)});
    }
  }

  void summarise(const parser::Block& body, const StatementFunctions& functions) {
    for (const auto& [symbol, function] : functions)
      parser::Walk(inner(std::get<2>(function->t)), *this);
    inStatementFunctions = std::exchange(seen, {});
    noteDeclarations(scope);
    for (const parser::ExecutionPartConstruct& construct : body)
      follow(construct);
    finish(body);
  }

private:
  void note(const Symbol& symbol) {
    if (const auto* group = symbol.detailsIf<semantics::NamelistDetails>())
      for (const Symbol& object : group->objects()) {
        aliased.insert(&object.GetUltimate());
        note(object.GetUltimate());
      }
    hasObstacle |= semantics::IsPointer(symbol) || symbol.attrs().test(Attr::VOLATILE);
    if (isVariable(symbol)) {
      named.insert(&symbol);
      seen.insert(&symbol);
    }
  }

  void noteCall(const Symbol& called) {
    add({"calls", name, trueName(called), linkageOf(called)});
    // An internal procedure may read any of its host's variables.
    isOrderKnown &= !isContained(called) || &called.owner() != &scope;
  }

  /// For an operator's function or a specification function. Neither may change its arguments.
  void noteImpliedCall(const Symbol& function) {
    if (function.attrs().test(Attr::INTRINSIC) || semantics::IsStmtFunction(function))
      return;
    if (semantics::IsDummy(function) || semantics::IsPointer(function) || function.owner().IsDerivedType())
      hasObstacle = true;
    else
      noteCall(function);
  }

  void noteDeclarations(const Scope& declaring) {
    for (const auto& entry : declaring) {
      const auto* object = entry.second->detailsIf<semantics::ObjectEntityDetails>();
      if (!object)
        continue;
      hasObstacle |= mayBeFinalised(*entry.second);
      for (const Symbol& used : symbolsInDeclaration(*object))
        if (semantics::IsProcedure(used.GetUltimate()))
          noteImpliedCall(used.GetUltimate());
        else
          note(used.GetUltimate());
    }
    for (const Scope& child : declaring.children())
      if (child.kind() == Scope::Kind::BlockConstruct)
        noteDeclarations(child);
  }

  /// Walks one of the body's outermost constructs, and notes if it is the first to use the scalar it assigns.
  void follow(const parser::ExecutionPartConstruct& construct) {
    const auto* assignment = parser::Unwrap<parser::AssignmentStmt>(construct);
    const auto* target = assignment ? alternative<parser::Designator>(std::get<0>(assignment->t).u) : nullptr;
    if (const Symbol* base = target && isBareName(*target) ? baseOf(*target) : nullptr) {
      parser::Walk(std::get<1>(assignment->t), *this);
      if (isOrderKnown && base->Rank() == 0 && seen.count(base) == 0)
        setFirst.insert(base);
      parser::Walk(*target, *this);
      Post(*assignment);
    } else {
      parser::Walk(construct, *this);
      isOrderKnown = isOrderKnown && contentsOf(construct).jumpTargets.empty();
    }
  }

  void finish(const parser::Block& body) {
    const Contents contents = contentsOf(body);
    Contents selected;
    selected.names = contents.selected;
    aliased.merge(variablesIn(selected));
    if (scope.symbol() && scope.symbol()->attrs().test(Attr::RECURSIVE))
      setFirst.clear();
    for (const Symbol* symbol : named)
      describe(*symbol, setFirst.count(symbol) != 0);
    for (const auto& [array, direct] : subscripts)
      describeSteering(*array, direct);
    const auto* details =
        scope.symbol() ? scope.symbol()->detailsIf<semantics::SubprogramDetails>() : nullptr;
    std::string dummies;
    for (const Symbol* dummy : details ? details->dummyArgs() : std::vector<Symbol*>{})
      dummies += dummy ? letterOf(*dummy, setFirst.count(dummy) != 0) : 'w';
    add({"procedure", name, dummies, details ? linkageOf(*scope.symbol()) : "", pathOf(scope)});
    if (hasObstacle || !details || hasEntries(scope))
      add({"obstacle", name});
    // Lest an entry be taken for a namesake, or for a timer.
    for (const auto& entry : scope.parent())
      if (const auto* other = entry.second->detailsIf<semantics::SubprogramDetails>();
          other && other->entryScope() == &scope)
        add({"obstacle", trueName(*entry.second)});
  }

  void add(const std::vector<std::string>& words) { facts.push_back(hpf::fact(words)); }

  bool outlives(const Symbol& symbol) const {
    return !scope.Contains(symbol.owner()) || semantics::IsSaved(symbol) ||
           semantics::FindCommonBlockContaining(symbol);
  }

  void write(const parser::Name& target) {
    if (target.symbol)
      written[&target.symbol->GetUltimate()].insert("any");
  }

  void flowInto(const parser::Name& target, const parser::Expr& value) {
    if (target.symbol && isDiscrete(target.symbol->GetUltimate()))
      sources[&target.symbol->GetUltimate()].merge(variablesIn(contentsOf(value)));
  }

  bool enterCondition(const parser::Expr& test) {
    conditions.push_back(variablesIn(contentsOf(test)));
    tested.insert(conditions.back().begin(), conditions.back().end());
    return true;
  }

  /// The procedure from which a value may have the time, which is empty for an intrinsic.
  std::optional<std::string> clockIn(const Contents& value) const {
    for (const Symbol* symbol : variablesIn(value))
      if (times.count(symbol) != 0)
        return times.at(symbol);
    for (const parser::Expr* expr : value.calls) {
      const parser::Call& call = alternative<parser::FunctionReference>(expr->u)->v;
      const Symbol* called = procedureCalled(call);
      if (called && called->attrs().test(Attr::INTRINSIC)
              ? isClock(*called)
              : called && actualsIn(call).empty() && !semantics::IsStmtFunction(*called))
        return called->attrs().test(Attr::INTRINSIC) ? "" : trueName(*called);
    }
    return std::nullopt;
  }

  char letterOf(const Symbol& dummy, bool isSetFirst) {
    hasObstacle |= !dummy.has<semantics::ObjectEntityDetails>() || semantics::IsAllocatable(dummy);
    const bool isOut = isSetFirst || semantics::IsIntentOut(dummy);
    const char letter = written.count(&dummy) == 0 || dummy.attrs().test(Attr::VALUE) ? 'r'
                        : isOut                                                       ? 'o'
                                                                                      : 'w';
    return dummy.Rank() == 0 ? letter : static_cast<char>(std::toupper(letter));
  }

  void describe(const Symbol& symbol, bool isSetFirst) {
    const std::string known = programNameOf(symbol);
    const bool isDummy = semantics::IsDummy(symbol);
    hasObstacle |= known.empty() && (outlives(symbol) || isDummy);
    if (known.empty()) {
      // Through EQUIVALENCE it may read what another procedure takes for its own.
      if (const std::string place = placeInCommon(symbol); !place.empty())
        add({"reads", name, place});
      return;
    }
    if ((outlives(symbol) || isDummy || symbol.Rank() > 0) &&
        (!isGuardable(symbol) || isThreaded || aliased.count(&symbol) != 0 ||
         hidesIntrinsic(symbol.name().ToString())))
      add({"wild", known});
    if (!outlives(symbol))
      return;
    add({"reads", name, known});
    const bool isHosts = !scope.Contains(symbol.owner()) && symbol.owner().kind() != Scope::Kind::Module;
    const Symbol* block = semantics::FindCommonBlockContaining(symbol);
    const bool hasOtherNames =
        symbol.attrs().HasAny({Attr::TARGET, Attr::BIND_C}) || (block && block->attrs().test(Attr::BIND_C));
    for (const std::string& how : written[&symbol])
      add({"writes", name, known,
           isDummy                                    ? "any"
           : isSetFirst && !isHosts && !hasOtherNames ? "first"
                                                      : how});
  }

  void describeSteering(const Symbol& array, const Symbols& direct) {
    Symbols found;
    std::vector<const Symbol*> pending(direct.begin(), direct.end());
    bool isIrregular = false;
    while (!pending.empty()) {
      const Symbol* symbol = pending.back();
      pending.pop_back();
      if (!found.insert(symbol).second)
        continue;
      pending.insert(pending.end(), sources[symbol].begin(), sources[symbol].end());
      if (symbol->Rank() > 0 && !std::exchange(isIrregular, true))
        pending.insert(pending.end(), tested.begin(), tested.end());
    }
    for (const Symbol* symbol : found)
      if (symbol->Rank() > 0 && isDiscrete(*symbol) && !programNameOf(*symbol).empty())
        add({"steers", programNameOf(*symbol), programNameOf(array)});
  }

  const Scope& scope;
  const std::string name;
  const bool isThreaded;
  std::vector<std::string>& facts;
  bool hasObstacle = false;
  Symbols named, aliased, tested, inStatementFunctions;
  Symbols seen;             ///< What a call may have used by the point that the walk has reached.
  Symbols setFirst;         ///< The scalars that every call assigns before it uses them in any other way.
  bool isOrderKnown = true; ///< Every call gets this far, and has used no more than `seen`.
  std::map<const Symbol*, std::set<std::string>> written; ///< How, as in the facts.
  std::map<const Symbol*, std::string> times;             ///< As clockIn.
  std::map<const Symbol*, Symbols> sources, subscripts;
  std::vector<Symbols> conditions; ///< Of the IFs around.
};

} // namespace

void summarise(const parser::Block& body, const Scope& scope, const StatementFunctions& functions,
               bool isThreaded, std::vector<std::string>& facts) {
  Summariser(scope, isThreaded, facts).summarise(body, functions);
}

} // namespace narabi::fortran
