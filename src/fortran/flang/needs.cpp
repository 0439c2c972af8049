// What each statement needs of spread arrays if every rank is to run it as it stands.
#include "fortran/flang/mappings.h"
#include "fortran/hpf/local_dummies.h"
#include "fortran/library.h"

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <algorithm>
#include <regex>

namespace narabi::fortran {

using Kind = ir::Need::Kind;
using Boundary = ir::Boundary::Kind;

namespace {

const parser::Designator* designatorOf(const parser::Expr& expr) {
  return alternative<parser::Designator>(expr.u);
}

const parser::ArrayElement* elementOf(const parser::Designator& designator) {
  const auto* reference = alternative<parser::DataRef>(designator.u);
  return reference ? alternative<parser::ArrayElement>(reference->u) : nullptr;
}

int rankOf(const parser::Expr& expr) {
  return expr.typedExpr && expr.typedExpr->v ? expr.typedExpr->v->Rank() : 1;
}

bool hasVectorSubscript(const parser::Designator& designator) {
  const parser::ArrayElement* element = elementOf(designator);
  return element &&
         std::any_of(element->subscripts.begin(), element->subscripts.end(), [](const auto& subscript) {
           const auto* expr = std::get_if<parser::IntExpr>(&subscript.u);
           return expr && rankOf(inner(*expr)) > 0;
         });
}

/// Whether it is a whole array, or elements that follow one another in it, so that gfortran passes no copy.
bool isContiguousPart(const parser::Designator& designator) {
  const parser::ArrayElement* element = elementOf(designator);
  if (!element || !alternative<parser::Name>(element->base.u) || hasVectorSubscript(designator))
    return isBareName(designator);
  bool wholeSoFar = true;
  for (const parser::SectionSubscript& subscript : element->subscripts) {
    const auto* triplet = std::get_if<parser::SubscriptTriplet>(&subscript.u);
    if (triplet && (!wholeSoFar || std::get<2>(triplet->t)))
      return false;
    wholeSoFar = wholeSoFar && triplet && !std::get<0>(triplet->t) && !std::get<1>(triplet->t);
  }
  return true;
}

/// Whether a descriptor can stand for it.
bool isSection(const parser::Designator& designator) {
  const parser::ArrayElement* element = elementOf(designator);
  return element && alternative<parser::Name>(element->base.u) && !hasVectorSubscript(designator);
}

/// Whether it is one element, whose address can be taken before the statement without harm.
bool isPlainElement(const parser::Designator& designator) {
  const auto isPlain = [](const parser::SectionSubscript& subscript) {
    const auto* expr = std::get_if<parser::IntExpr>(&subscript.u);
    if (!expr)
      return false;
    const Contents contents = contentsOf(inner(*expr));
    return contents.calls.empty() &&
           std::all_of(contents.names.begin(), contents.names.end(), [](const auto* name) {
             using semantics::Attr;
             const Symbol* symbol = name->symbol ? &name->symbol->GetUltimate() : nullptr;
             return symbol && symbol->Rank() == 0 &&
                    !symbol->attrs().HasAny({Attr::OPTIONAL, Attr::POINTER, Attr::ALLOCATABLE});
           });
  };
  const parser::ArrayElement* element = elementOf(designator);
  return element && std::all_of(element->subscripts.begin(), element->subscripts.end(), isPlain);
}

/// Whether `bound` depends on the contents of an array that may be spread, which nothing can fetch in time.
template <class Bound>
bool readsSpread(const Bound& bound, const semantics::Scope& scope, Mappings& mappings) {
  if (!bound.GetExplicit())
    return false;
  const std::string text = bound.GetExplicit()->AsFortran();
  for (const Symbol& symbol : evaluate::CollectSymbols(*bound.GetExplicit()))
    if (mappings.placementOf(symbol, scope) &&
        std::regex_search(std::regex_replace(text, std::regex(R"((size|[lu]bound)\(\w+)"), ""),
                          std::regex("\\b" + symbol.name().ToString() + "\\b")))
      return true;
  return false;
}

class NeedFinder {
public:
  NeedFinder(const std::string& procedure, const semantics::Scope& scope, const SourceMap& map,
             Mappings& mappings, Variables& variables, const StatementFunctions& functions,
             ir::ClusterView& view)
      : procedure(procedure), scope(scope), map(map), mappings(mappings), variables(variables),
        functions(functions), view(view), hasFrame(mappings.needsFrame(scope)) {}

  template <class T> bool Pre(const T& /*node*/) { return true; }
  template <class T> void Post(const T& /*node*/) {}

  bool Pre(const parser::ExecutionPartConstruct& construct) {
    const auto* executable = alternative<parser::ExecutableConstruct>(construct.u);
    if (alternative<parser::ErrorRecovery>(construct.u))
      view.whyNotDistributable = "Flang cannot read a statement of `" + procedure + "`";
    if (!executable)
      return false;
    const Contents contents = contentsOf(construct);
    if (contents.statements.empty())
      return false;
    ir::Touch touch{{map.begin(contents.statements.front()), map.end(contents.statements.back())},
                    map.locate(contents.statements.front()),
                    procedure};
    touch.extent.implicitNames = implicitScalarsAmong(contents.names);
    if (hasFrame && !started)
      view.boundaries.push_back({touch.extent.begin, touch.location, Boundary::Enter});
    if (!std::exchange(started, true))
      start = touch.extent.begin;
    open.push_back({touch, alternative<parser::Statement<parser::ActionStmt>>(executable->u) != nullptr});
    return true;
  }

  void Post(const parser::ExecutionPartConstruct& /*construct*/) {
    Open done = std::move(open.back());
    open.pop_back();
    std::vector<ir::Need>& needs = done.touch.needs;
    for (ir::Need& need : needs) {
      const auto also = [&](Kind kind) {
        return std::any_of(needs.begin(), needs.end(), [&](const ir::Need& other) {
          return other.array == need.array && other.kind == kind && other.element.empty();
        });
      };
      if ((need.kind == Kind::Element && done.hasOwnIndices) ||
          (need.kind == Kind::Spread && also(Kind::Whole)))
        need = {Kind::Whole, need.array, "", need.offset};
      if (need.kind == Kind::Guard && also(Kind::Change))
        need.kind = Kind::Change;
    }
    // A procedure that the statement calls may guard anew what it can see.
    for (std::size_t i = 0, count = needs.size(); done.callsUsers && done.isAction && i < count; ++i)
      if (needs[i].kind == Kind::Change && !needs[i].array->local && !needs[i].array->isDummy)
        needs.push_back({Kind::Change, needs[i].array, "afterwards", needs[i].offset});
    if (!needs.empty())
      view.touches.push_back(std::move(done.touch));
  }

  void Post(const parser::ReturnStmt& /*statement*/) {
    if (hasFrame)
      view.boundaries.push_back(
          {open.back().touch.extent.begin, open.back().touch.location, Boundary::Leave});
  }

  // Subscripts in these may not have their values before the statement.
  void Post(const parser::OutputImpliedDo& /*loop*/) { open.back().hasOwnIndices = true; }
  void Post(const parser::AcImpliedDo& /*loop*/) { open.back().hasOwnIndices = true; }
  void Post(const parser::ConcurrentHeader& /*header*/) { open.back().hasOwnIndices = true; }
  void Post(const parser::ReadStmt& /*statement*/) { open.back().hasOwnIndices = true; }

  bool Pre(const parser::AssignmentStmt& statement) {
    const auto* typed = statement.typedAssignment ? &statement.typedAssignment->v : nullptr;
    const bool isCall = !typed || !*typed || std::holds_alternative<evaluate::ProcedureRef>((*typed)->u);
    if (!isCall)
      served.insert(alternative<parser::Designator>(std::get<parser::Variable>(statement.t).u));
    return true;
  }

  void Post(const parser::Variable& variable) {
    if (const auto* designator = alternative<parser::Designator>(variable.u))
      needGuarded(Kind::Change, *designator);
  }

  bool Pre(const parser::CallStmt& statement) {
    subroutine = &statement.call;
    return true;
  }

  // The runtime sees the items of input and output.
  bool Pre(const parser::OutputItem& item) {
    const auto* expr = alternative<parser::Expr>(item.u);
    if (const auto* designator = expr ? designatorOf(*expr) : nullptr;
        designator && !hasVectorSubscript(*designator))
      served.insert(designator);
    return true;
  }
  bool Pre(const parser::InputItem& item) {
    const auto* variable = alternative<parser::Variable>(item.u);
    if (const auto* designator = variable ? alternative<parser::Designator>(variable->u) : nullptr)
      takeSpread(*designator);
    return true;
  }

  bool Pre(const parser::Call& call) {
    const auto* name = alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call.t).u);
    const Symbol* called = name && name->symbol ? &name->symbol->GetUltimate() : nullptr;
    const bool isIntrinsic = called && called->attrs().test(semantics::Attr::INTRINSIC);
    open.back().callsUsers = open.back().callsUsers || !isIntrinsic;
    for (const Actual& actual : actualsIn(call)) {
      if (!actual.designator)
        continue;
      pass(*actual.designator, called, actual.position);
      if (!isIntrinsic || &call == subroutine)
        passGuarded(*actual.designator, isIntrinsic ? nullptr : procedureCalled(call), actual.position);
    }
    return true;
  }

  void Post(const parser::Designator& designator) {
    if (served.count(&designator) == 0)
      need(isPlainElement(designator) ? Kind::Element : Kind::Whole, designator);
  }

  /// Namelists and statement functions name arrays unseen.
  void Post(const parser::Name& name) {
    const Symbol* symbol = name.symbol ? &name.symbol->GetUltimate() : nullptr;
    if (const auto* group = symbol ? symbol->detailsIf<semantics::NamelistDetails>() : nullptr) {
      for (const Symbol& object : group->objects())
        if (mappings.placementOf(object, scope))
          view.whyNotDistributable = "the namelist `" + name.ToString() + "` holds a mapped array";
    } else if (const auto function = functions.find(symbol); function != functions.end()) {
      const std::size_t before = open.back().touch.needs.size();
      parser::Walk(inner(std::get<2>(function->second->t)), *this);
      for (std::size_t i = before; i < open.back().touch.needs.size(); ++i)
        open.back().touch.needs[i] = {open.back().touch.needs[i].kind < Kind::Change ? Kind::Whole
                                                                                     : Kind::Change,
                                      open.back().touch.needs[i].array, "", open.back().touch.extent.begin};
    }
  }

  bool Pre(const parser::IfStmt& statement) {
    const ir::Touch& touch = open.back().touch;
    const auto& action = std::get<1>(statement.t);
    if (watches(contentsOf(inner(std::get<0>(statement.t)))) || watches(contentsOf(action.statement)) ||
        (hasFrame && alternative<parser::ReturnStmt>(action.statement.u)))
      view.unfoldings.push_back({ir::Unfolding::Kind::LogicalIf, touch.extent.begin, map.begin(action.source),
                                 touch.extent.end, touch.location});
    return true;
  }

  /// Needs are met before the whole construct.
  bool Pre(const parser::IfConstruct& construct) {
    const auto callsUsers = [](const Contents& test) {
      return std::any_of(test.calls.begin(), test.calls.end(),
                         [](const auto* call) { return !intrinsicCalled(*call); });
    };
    bool hasCalled = callsUsers(contentsOf(inner(std::get<1>(std::get<0>(construct.t).statement.t))));
    for (const auto& other : std::get<2>(construct.t)) {
      const Contents test = contentsOf(inner(std::get<0>(std::get<0>(other.t).statement.t)));
      if (hasCalled && watches(test, false))
        view.whyNotDistributable =
            "an ELSE IF in `" + procedure + "` reads a mapped array after a function has run";
      hasCalled = hasCalled || callsUsers(test);
      open.back().hasOwnIndices = open.back().hasOwnIndices || watches(test, false);
    }
    return true;
  }

  bool Pre(const parser::DoConstruct& loop) {
    const auto& [header, body, footer] = loop.t;
    const auto& control = loop.GetLoopControl();
    const auto* test = control ? std::get_if<parser::ScalarLogicalExpr>(&control->u) : nullptr;
    if (mappings.repeatsPatternsAt(open.back().touch.extent.begin))
      markPasses(loop);
    const bool testsArrays = test && watches(contentsOf(inner(*test)));
    // Flang also invents the END DO of a labelled loop that ends with one.
    const std::vector<parser::CharBlock> statements = contentsOf(body).statements;
    const bool lacksEndDo =
        footer.source.empty() && !statements.empty() &&
        !std::regex_search(statements.back().ToString(), std::regex(R"(^[\d ]*end ?do( ?\w+)? *$)"));
    if (loop.IsDoConcurrent() ||
        !(testsArrays || (lacksEndDo && (hasFrame || watches(contentsOf(body)) || inUnfolded()))))
      return true;
    const auto& name = std::get<std::optional<parser::Name>>(header.statement.t);
    std::vector<std::string> lines = {(name ? name->ToString() + ": " : "") + "do"};
    if (test) {
      lines.insert(lines.end(),
                   {"if (.not. (" + inner(*test).source.ToString() + ")) then", "exit", "end if"});
    } else if (control) {
      const auto& bounds = std::get<parser::LoopControl::Bounds>(control->u);
      lines[0] += " " + bounds.name.thing.ToString() + " = " + inner(bounds.lower).source.ToString() + ", " +
                  inner(bounds.upper).source.ToString() +
                  (bounds.step ? ", " + inner(*bounds.step).source.ToString() : "");
    }
    const ir::Touch& touch = open.back().touch;
    view.unfoldings.push_back({ir::Unfolding::Kind::Loop, touch.extent.begin, map.end(header.source),
                               touch.extent.end, touch.location, lines, lacksEndDo});
    return true;
  }

  /// Before the procedure's first statement, a directive acts there.
  void addRemaps() {
    for (const Mappings::Remap& remap : mappings.remaps) {
      if (remap.scope != &scope || !started || !mappings.placementOf(*remap.array, scope))
        continue;
      const std::size_t offset = std::max(map.text.rfind('\n', remap.offset) + 1, start);
      open.push_back({{{offset, offset}, map.lines.locate(remap.offset), procedure}});
      addNeed(hpf::spreads(remap.axes) ? Kind::Remap : Kind::Whole,
              {remap.array->name(), const_cast<Symbol*>(remap.array)}, "", offset);
      for (ir::Need& need : open.back().touch.needs)
        need.axes = remap.axes;
      view.touches.insert(view.touches.begin() + static_cast<std::ptrdiff_t>(firstTouch++),
                          open.back().touch);
      open.pop_back();
    }
  }

  bool started = false;

private:
  struct Open {
    ir::Touch touch;
    bool isAction = false, hasOwnIndices = false, callsUsers = false;
  };

  /// The runtime must hear of the loop's end, so nothing may jump past that.
  void markPasses(const parser::DoConstruct& loop) {
    const ir::Touch& touch = open.back().touch;
    const Contents body = contentsOf(std::get<parser::Block>(loop.t));
    const auto& ownName = std::get<std::optional<parser::Name>>(std::get<0>(loop.t).statement.t);
    const std::regex leaves(R"((^|[) \d])(return|(exit|cycle) ?(?!)" + (ownName ? ownName->ToString() : " ") +
                            R"($)\w+$))");
    const auto isInside = [&](std::int64_t label) {
      return std::count(body.labels.begin(), body.labels.end(), label) != 0;
    };
    const bool sharesEnd = open.size() > 1 && open.end()[-2].touch.extent.end == touch.extent.end;
    if (body.statements.empty() || loop.IsDoConcurrent() || sharesEnd ||
        !std::all_of(body.jumpTargets.begin(), body.jumpTargets.end(), isInside) ||
        std::any_of(body.statements.begin(), body.statements.end(), [&](const parser::CharBlock& text) {
          return std::regex_search(text.ToString(), leaves);
        }))
      return mappings.complain(
          touch.extent.begin, "EXECUTE is ignored, since a jump may leave this loop; results are unaffected");
    view.boundaries.push_back({touch.extent.begin, touch.location, Boundary::BeforePasses});
    view.boundaries.push_back({map.begin(body.statements.front()), touch.location, Boundary::Pass});
    view.boundaries.push_back({touch.extent.end, touch.location, Boundary::AfterPasses});
  }

  /// Loops that share their last statement lose their label together.
  bool inUnfolded() const {
    return std::any_of(view.unfoldings.begin(), view.unfoldings.end(), [&](const ir::Unfolding& other) {
      return other.lacksEndDo && other.end == open.back().touch.extent.end;
    });
  }

  bool watches(const Contents& contents, bool guardedToo = true) {
    return std::any_of(contents.names.begin(), contents.names.end(), [&](const parser::Name* name) {
      if (const auto function = functions.find(name->symbol); function != functions.end())
        return watches(contentsOf(inner(std::get<2>(function->second->t))), guardedToo);
      return name->symbol && (mappings.placementOf(*name->symbol, scope) ||
                              (guardedToo && (mappings.isGuarded(name->symbol->GetUltimate()) ||
                                              runsLocally(name->symbol->GetUltimate()))));
    });
  }

  bool runsLocally(const Symbol& symbol) const {
    return mappings.distributes && mappings.facts.localProcedures.count(trueName(symbol)) != 0 &&
           (!semantics::IsPureProcedure(symbol) || hpf::mapsDummies(mappings.facts, trueName(symbol)));
  }

  /// `called` is null if it is not known.
  void passGuarded(const parser::Designator& actual, const Symbol* called, int position) {
    if (!baseOf(actual) || !mappings.isGuarded(*baseOf(actual)))
      return;
    const std::string dummyName = called ? hpf::dummyName(trueName(*called), position) : "";
    const Symbol* dummy = dummyAt(called, position);
    if (mappings.facts.guarded.count(dummyName) != 0 && isContiguousPart(actual)) {
      if (!semantics::IsDummy(*baseOf(actual)))
        needGuarded(Kind::Guard, actual);
    } else if (mappings.facts.onlyRead.count(dummyName) == 0 && !(dummy && semantics::IsIntentIn(*dummy))) {
      needGuarded(Kind::Change, actual);
    }
  }

  void needGuarded(Kind kind, const parser::Designator& designator) {
    if (const parser::Name& name = parser::GetFirstName(designator);
        name.symbol && mappings.isGuarded(*baseOf(designator)))
      addNeed(kind, name, "", map.begin(name.source));
  }

  void pass(const parser::Designator& actual, const Symbol* called, int position) {
    static const std::set<std::string> inquiries = {"size",      "lbound",  "ubound", "shape",
                                                    "allocated", "present", "kind",   "epsilon",
                                                    "huge",      "tiny",    "rank"};
    const Symbol* dummy = dummyAt(called, position);
    const bool takesStrides = dummy && semantics::IsAssumedShape(*dummy) &&
                              !dummy->attrs().HasAny({semantics::Attr::CONTIGUOUS, semantics::Attr::VALUE});
    const bool isIntrinsic = called && called->attrs().test(semantics::Attr::INTRINSIC);
    if (isIntrinsic && position == 0 && inquiries.count(called->name().ToString()) != 0) {
      served.insert(&actual);
    } else if (isIntrinsic && called->name() == "random_number") {
      takeSpread(actual);
    } else if (called && !isIntrinsic && placementOf(actual) && !placementOf(actual)->isAlias &&
               (isContiguousPart(actual) || (takesStrides && isSection(actual))) &&
               (mappings.takesSpread(*called, position) ||
                (position == 0 && isMappingInquiry(called->name().ToString())))) {
      // A dummy that came whole is written again when its procedure ends, and it may be a constant.
      const Symbol& array = parser::GetFirstName(actual).symbol->GetUltimate();
      if (semantics::IsDummy(array) && !semantics::IsIntentOut(array) && !semantics::IsIntentInOut(array))
        served.insert(&actual);
      else
        takeSpread(actual);
      if (!takesStrides)
        mayBeCopied(actual);
    } else if (!isIntrinsic && !(dummy && dummy->Rank() == 0)) {
      // Through an element, an array dummy reaches all that follows.
      served.insert(&actual);
      need(Kind::Whole, actual);
    }
  }

  /// gfortran passes a copy of an array that is not contiguous.
  void mayBeCopied(const parser::Designator& actual) {
    const parser::Name& name = parser::GetFirstName(actual);
    if (semantics::IsAssumedShape(*baseOf(actual)) || semantics::IsPointer(*baseOf(actual)))
      addNeed(Kind::Whole, name, ".not. is_contiguous(" + name.ToString() + ")", map.begin(name.source));
  }

  void takeSpread(const parser::Designator& designator) {
    served.insert(&designator);
    if (const ir::Placement* placement = placementOf(designator); placement && !placement->axes.empty())
      need(Kind::Spread, designator);
  }

  const ir::Placement* placementOf(const parser::Designator& designator) {
    const Symbol* symbol = parser::GetFirstName(designator).symbol;
    return symbol ? mappings.placementOf(*symbol, scope) : nullptr;
  }

  void need(Kind kind, const parser::Designator& designator) {
    if (!placementOf(designator))
      return;
    const parser::Name& name = parser::GetFirstName(designator);
    addNeed(kind, name, kind == Kind::Element ? designator.source.ToString() : "", map.begin(name.source));
  }

  void addNeed(Kind kind, const parser::Name& name, const std::string& text, std::size_t offset) {
    try {
      open.back().touch.needs.push_back({kind, variables.variable({{&name}}, {}), text, offset});
    } catch (const Unsupported& problem) {
      view.whyNotDistributable = "`" + name.ToString() + "` may be spread, and " + problem.obstacle.reason;
    }
  }

  const std::string& procedure;
  const semantics::Scope& scope;
  const SourceMap& map;
  Mappings& mappings;
  Variables& variables;
  const StatementFunctions& functions;
  ir::ClusterView& view;
  const bool hasFrame;
  std::size_t start = 0; ///< Of the first statement.
  std::size_t firstTouch = view.touches.size();
  const parser::Call* subroutine = nullptr;
  std::vector<Open> open;
  std::set<const parser::Designator*> served;
};

} // namespace

void findNeeds(const parser::Block& body, parser::CharBlock end, const std::string& procedure,
               const semantics::Scope& scope, const SourceMap& map, Mappings& mappings, Variables& variables,
               const StatementFunctions& functions, ir::ClusterView& view) {
  for (const auto& [name, symbol] : scope) {
    const auto* object = symbol->detailsIf<semantics::ObjectEntityDetails>();
    if (!object)
      continue;
    const semantics::DeclTypeSpec* type = object->type();
    bool reads = type && type->category() == semantics::DeclTypeSpec::Character &&
                 readsSpread(type->characterTypeSpec().length(), scope, mappings);
    for (const semantics::ShapeSpec& bounds : object->shape())
      reads = reads || readsSpread(bounds.lbound(), scope, mappings) ||
              readsSpread(bounds.ubound(), scope, mappings);
    if (reads)
      view.whyNotDistributable = "the declaration of `" + name.ToString() + "` reads a mapped array";
  }
  NeedFinder finder(procedure, scope, map, mappings, variables, functions, view);
  parser::Walk(body, finder);
  finder.addRemaps();
  if (finder.started && mappings.needsFrame(scope))
    view.boundaries.push_back({map.begin(end), map.locate(end), Boundary::Leave});
}

} // namespace narabi::fortran
