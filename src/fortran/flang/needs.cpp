// What each statement needs of spread arrays if every rank is to run it as it stands.
#include "fortran/flang/mappings.h"

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"

#include <algorithm>
#include <regex>

namespace narabi::fortran {

using Kind = ir::Need::Kind;

namespace {

const parser::Designator* designatorOf(const parser::Expr& expr) {
  return alternative<parser::Designator>(expr.u);
}

const parser::ArrayElement* elementOf(const parser::Designator& designator) {
  const auto* reference = alternative<parser::DataRef>(designator.u);
  return reference ? alternative<parser::ArrayElement>(reference->u) : nullptr;
}

bool isBareName(const parser::Designator& designator) {
  const auto* reference = alternative<parser::DataRef>(designator.u);
  return reference && alternative<parser::Name>(reference->u);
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
    if (hasFrame && !std::exchange(started, true))
      view.boundaries.push_back({touch.extent.begin, touch.location, true});
    open.push_back({touch, false});
    return true;
  }

  void Post(const parser::ExecutionPartConstruct& /*construct*/) {
    Open done = std::move(open.back());
    open.pop_back();
    std::vector<ir::Need>& needs = done.touch.needs;
    for (ir::Need& need : needs) {
      const bool alsoWhole = std::any_of(needs.begin(), needs.end(), [&](const ir::Need& other) {
        return other.array == need.array && other.kind == Kind::Whole;
      });
      if ((need.kind == Kind::Element && done.hasOwnIndices) || (need.kind == Kind::Spread && alsoWhole))
        need.kind = Kind::Whole;
    }
    if (!needs.empty())
      view.touches.push_back(std::move(done.touch));
  }

  void Post(const parser::ReturnStmt& /*statement*/) {
    if (hasFrame)
      view.boundaries.push_back({open.back().touch.extent.begin, open.back().touch.location, false});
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
    int position = 0;
    for (const parser::ActualArgSpec& argument : std::get<std::list<parser::ActualArgSpec>>(call.t)) {
      const auto& [keyword, actual] = argument.t;
      const auto* expr = alternative<parser::Expr>(actual.u);
      if (const auto* designator = expr ? designatorOf(*expr) : nullptr)
        pass(*designator, called, keyword ? positionOf(keyword->v, called) : position);
      ++position;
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
        open.back().touch.needs[i] = {Kind::Whole, open.back().touch.needs[i].array, "",
                                      open.back().touch.extent.begin};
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
      if (hasCalled && watches(test))
        view.whyNotDistributable =
            "an ELSE IF in `" + procedure + "` reads a mapped array after a function has run";
      hasCalled = hasCalled || callsUsers(test);
      open.back().hasOwnIndices = open.back().hasOwnIndices || watches(test);
    }
    return true;
  }

  bool Pre(const parser::DoConstruct& loop) {
    const auto& [header, body, footer] = loop.t;
    const auto& control = loop.GetLoopControl();
    const auto* test = control ? std::get_if<parser::ScalarLogicalExpr>(&control->u) : nullptr;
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

  bool started = false;

private:
  struct Open {
    ir::Touch touch;
    bool hasOwnIndices;
  };

  /// Loops that share their last statement lose their label together.
  bool inUnfolded() const {
    return std::any_of(view.unfoldings.begin(), view.unfoldings.end(), [&](const ir::Unfolding& other) {
      return other.lacksEndDo && other.end == open.back().touch.extent.end;
    });
  }

  bool watches(const Contents& contents) {
    return std::any_of(contents.names.begin(), contents.names.end(), [&](const parser::Name* name) {
      const auto function = functions.find(name->symbol);
      return function != functions.end() ? watches(contentsOf(inner(std::get<2>(function->second->t))))
                                         : name->symbol && mappings.placementOf(*name->symbol, scope);
    });
  }

  static int positionOf(const parser::Name& keyword, const Symbol* called) {
    const auto* details = called ? called->detailsIf<semantics::SubprogramDetails>() : nullptr;
    for (std::size_t i = 0; details && i < details->dummyArgs().size(); ++i)
      if (details->dummyArgs()[i] && details->dummyArgs()[i]->name() == keyword.source)
        return static_cast<int>(i);
    return -1;
  }

  void pass(const parser::Designator& actual, const Symbol* called, int position) {
    static const std::set<std::string> inquiries = {"size",      "lbound",  "ubound", "shape",
                                                    "allocated", "present", "kind",   "epsilon",
                                                    "huge",      "tiny",    "rank"};
    const auto* details = called ? called->detailsIf<semantics::SubprogramDetails>() : nullptr;
    const Symbol* dummy = details && position >= 0 && position < static_cast<int>(details->dummyArgs().size())
                              ? details->dummyArgs()[position]
                              : nullptr;
    const bool isIntrinsic = called && called->attrs().test(semantics::Attr::INTRINSIC);
    if (isIntrinsic && position == 0 && inquiries.count(called->name().ToString()) != 0) {
      served.insert(&actual);
    } else if (isIntrinsic && called->name() == "random_number") {
      takeSpread(actual);
    } else if (called && !isIntrinsic && isContiguousPart(actual) && placementOf(actual) &&
               mappings.takesSpread(*called, position)) {
      // A dummy that came whole is written again when its procedure ends, and it may be a constant.
      const Symbol& array = parser::GetFirstName(actual).symbol->GetUltimate();
      if (semantics::IsDummy(array) && !semantics::IsIntentOut(array) && !semantics::IsIntentInOut(array))
        served.insert(&actual);
      else
        takeSpread(actual);
      mayBeCopied(actual);
    } else if (!isIntrinsic && !(dummy && dummy->Rank() == 0)) {
      // Through an element, an array dummy reaches all that follows.
      served.insert(&actual);
      need(Kind::Whole, actual);
    }
  }

  /// gfortran may pass a copy of an array that is not contiguous, and only a mapped one is known to be, if
  /// spread.
  void mayBeCopied(const parser::Designator& actual) {
    const ir::Placement* placement = placementOf(actual);
    if (placement && placement->axes.empty())
      need(Kind::Whole, actual);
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
    ir::Var array = nullptr;
    try {
      array = variables.variable({{&name}}, {});
    } catch (const Unsupported& problem) {
      view.whyNotDistributable = "`" + name.ToString() + "` may be spread, and " + problem.obstacle.reason;
      return;
    }
    open.back().touch.needs.push_back(
        {kind, array, kind == Kind::Element ? designator.source.ToString() : "", map.begin(name.source)});
  }

  const std::string& procedure;
  const semantics::Scope& scope;
  const SourceMap& map;
  Mappings& mappings;
  Variables& variables;
  const StatementFunctions& functions;
  ir::ClusterView& view;
  const bool hasFrame;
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
  if (finder.started)
    view.boundaries.push_back({map.begin(end), map.locate(end), false});
}

} // namespace narabi::fortran
