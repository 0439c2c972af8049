// The mapping of each dummy is put in the caller's terms.
#include "fortran/flang/local_calls.h"

#include "fortran/flang/mappings.h"
#include "fortran/hpf/local_dummies.h"
#include "ir/local_call.h"

#include "flang/Evaluate/fold.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using ir::Expr;
using ir::LocalPart;
using Axis = ir::Placement::Axis;

namespace {

struct Refusal {
  std::string reason;
};

bool callsUsers(const parser::Expr& expr) {
  const Contents contents = contentsOf(expr);
  return std::any_of(contents.calls.begin(), contents.calls.end(),
                     [](const parser::Expr* call) { return !intrinsicCalled(*call); });
}

int rankOf(const parser::Expr& expr) {
  return expr.typedExpr && expr.typedExpr->v ? expr.typedExpr->v->Rank() : 0;
}

Expr indexIn(const std::string& text) {
  return ir::inUsersScope("int(" + text + ",8)");
}

class LocalCallLowering {
public:
  LocalCallLowering(const parser::Call& call, const Symbol& called, const semantics::Scope& scope,
                    Variables& variables)
      : called(called), scope(scope), variables(variables), actuals(actualsIn(call)) {}

  /// With no parts if each rank is to have all of each argument.
  ir::LocalCall lower(const std::string& name, bool fixedForm) {
    std::vector<Expr> arguments;
    for (const Actual& actual : actuals) {
      if (!actual.expr)
        throw Refusal{"an argument is a label, %VAL or %REF"};
      const std::string text = actual.expr->source.ToString();
      if (fixedForm && text.find_first_of("'\"") != std::string::npos) // A line break would put blanks in it.
        throw Refusal{"an argument holds a character constant in fixed form; give the constant a name"};
      const Expr argument = ir::inUsersScope(text);
      if (isCut(actual))
        addPart(actual, argument);
      else
        makeWhole(*actual.expr);
      arguments.push_back(ir::withKeyword(actual.keyword, argument));
    }
    for (const auto& [position, index] : partAt)
      mapPart(position, result.parts[index]);
    result.call = ir::callOf({name}, ir::logicalType, arguments);
    return result;
  }

  /// A procedure that says nothing of mappings takes parts only of mapped arrays that are passed by name.
  bool namesOnlyWholeArrays() const {
    return std::all_of(actuals.begin(), actuals.end(), [&](const Actual& actual) {
      const Symbol* dummy = dummyAt(&called, actual.position);
      return actual.expr &&
             (placedIn(*actual.expr).empty() || (actual.designator && isBareName(*actual.designator) &&
                                                 dummy && semantics::IsAssumedShape(*dummy)));
    });
  }

private:
  /// Null if the dummy has no directive.
  const hpf::Axes* declaredAt(int position) const {
    const auto& arrays = variables.mappings.facts.moduleArrays;
    const std::string name = hpf::dummyName(trueName(called), position);
    const auto found = arrays.lower_bound({name, 0});
    return found != arrays.end() && found->first.first == name ? &found->second.axes : nullptr;
  }

  /// The position of the dummy whose inherited mapping this one follows, which may be its own; or -1.
  int leaderOf(int position) const {
    const hpf::Axes* axes = declaredAt(position);
    if (!axes)
      return position;
    const bool follows = !axes->empty() && axes->front().format == Axis::Format::Block &&
                         axes->front().table.rfind('@', 0) == 0;
    return follows ? std::stoi(axes->front().table.substr(1)) : -1;
  }

  const ir::Placement* placementOf(const parser::Name& name) const {
    return name.symbol ? variables.mappings.placementOf(*name.symbol, scope) : nullptr;
  }

  std::vector<const parser::Name*> placedIn(const parser::Expr& expr) const {
    std::vector<const parser::Name*> names = contentsOf(expr).names;
    names.erase(
        std::remove_if(names.begin(), names.end(), [&](const auto* name) { return !placementOf(*name); }),
        names.end());
    return names;
  }

  void makeWhole(const parser::Expr& expr) {
    for (const parser::Name* name : placedIn(expr))
      result.wholeArrays.push_back(variables.variable({{name}}, {}));
  }

  const Actual& actualAt(int position) const {
    const auto found = std::find_if(actuals.begin(), actuals.end(),
                                    [&](const Actual& actual) { return actual.position == position; });
    if (found == actuals.end())
      throw Refusal{"a mapping depends on an argument that is left out"};
    return *found;
  }

  bool isCut(const Actual& actual) const {
    const hpf::Axes* declared = declaredAt(actual.position);
    if (leaderOf(actual.position) != actual.position)
      return !declared->empty();
    const bool leads = std::any_of(actuals.begin(), actuals.end(), [&](const Actual& other) {
      return &other != &actual && leaderOf(other.position) == actual.position;
    });
    const Symbol* dummy = dummyAt(&called, actual.position);
    if (leads || !actual.designator || rankOf(*actual.expr) == 0 ||
        !(declared || (dummy && semantics::IsAssumedShape(*dummy))))
      return leads;
    const ir::Placement* own = placementOf(*contentsOf(*actual.expr).names.front());
    return own && !own->axes.empty();
  }

  void addPart(const Actual& actual, Expr placeholder) {
    const std::string quoted = "`" + actual.expr->source.ToString() + "`";
    const Symbol* dummy = dummyAt(&called, actual.position);
    if (!dummy || !semantics::IsAssumedShape(*dummy))
      throw Refusal{"the dummy for " + quoted +
                    " is mapped, so it must have an assumed shape in an interface"};
    const auto* reference = actual.designator ? alternative<parser::DataRef>(actual.designator->u) : nullptr;
    const auto* element = reference ? alternative<parser::ArrayElement>(reference->u) : nullptr;
    const auto* name =
        reference ? alternative<parser::Name>(element ? element->base.u : reference->u) : nullptr;
    const Refusal notPlain{quoted + " is not an array's name, or a section without vector subscripts and " +
                           "calls of functions; assign it to an array first"};
    if (!name || callsUsers(*actual.expr))
      throw Refusal(notPlain);
    ir::Var array = variables.variable({{name}}, {});
    if (semantics::IsOptional(*dummy) && !array->availability.empty() && declaredAt(actual.position) &&
        !element)
      throw Refusal{quoted +
                    " may be absent; pass it as a section, in a call that is made only if it is there"};
    if (!array->placement) { // Only statements that name an array with a placement are planned.
      ir::Variable placed = *array;
      placed.placement.emplace();
      array = ir::makeVariable(placed);
    }

    LocalPart part{array};
    for (const auto& [lower, upper] : array->dimensions)
      part.section.insert(part.section.end(), {lower, upper, ir::integer(1)});
    const auto index = [&](const parser::Expr& expr) {
      if (rankOf(expr) > 0)
        throw Refusal(notPlain);
      makeWhole(expr);
      return indexIn(expr.source.ToString());
    };
    if (element) {
      auto word = part.section.begin();
      for (const parser::SectionSubscript& subscript : element->subscripts) {
        if (const auto* triplet = std::get_if<parser::SubscriptTriplet>(&subscript.u)) {
          const auto& [first, last, step] = triplet->t;
          for (const auto* given : {&first, &last, &step}) {
            *word = *given ? index(inner(**given)) : *word;
            ++word;
          }
        } else {
          word = std::fill_n(word, 2, index(inner(std::get<parser::IntExpr>(subscript.u))));
          *word++ = ir::integer(0);
        }
      }
    }
    const Symbol& symbol = name->symbol->GetUltimate();
    part.isWritten = !semantics::IsIntentIn(*dummy) && !dummy->attrs().test(semantics::Attr::VALUE) &&
                     !semantics::IsNamedConstant(symbol) &&
                     !(semantics::IsIntentIn(symbol) && !semantics::IsPointer(symbol));
    const auto isDefinable = [](const Symbol& one) {
      return !semantics::IsDummy(one) || semantics::IsIntentOut(one) || semantics::IsIntentInOut(one);
    };
    part.maySpread =
        part.isWritten && !array->placement->axes.empty() && (isDefinable(symbol) || isDefinable(*dummy));
    part.placeholder = placeholder;
    partAt[actual.position] = static_cast<int>(result.parts.size());
    result.parts.push_back(part);
  }

  void mapPart(int position, LocalPart& part) const {
    const int leader = leaderOf(position);
    if (leader == position) {
      part.leader = LocalPart::Inherited;
      return;
    }
    if (leader >= 0)
      part.leader = partAt.at(actualAt(leader).position);
    for (Axis axis : *declaredAt(position)) {
      const std::string own =
          "(@" + std::to_string(position) + "," + std::to_string(axis.dimension + 1) + ")";
      if (axis.lower == "lbound" + own && axis.upper == "ubound" + own && axis.stride == "1" &&
          axis.offset == "0") {
        axis.lower = "1";
        axis.upper = "size" + own;
      } else if (axis.dimension >= 0) {
        axis.offset = hpf::plus(axis.offset, hpf::times(axis.stride, "lbound" + own + "-1"));
      }
      part.axes.push_back(ir::integer(axis.dimension));
      for (const auto* text :
           {&axis.stride, &axis.offset, &axis.lower, &axis.upper, &axis.blockSize, &axis.ranks})
        part.axes.push_back(indexIn(inCaller(*text)));
      part.axes.push_back(ir::integer(static_cast<int>(axis.format)));
      if (axis.format > Axis::Format::Cyclic)
        part.tables.push_back(ir::inUsersScope(inCaller(axis.table)));
    }
  }

  /// `@n` in `text` is the dummy at position n.
  std::string inCaller(const std::string& text) const {
    std::string rest = hpf::withNames(text, [&](const std::string& name, bool isCall) {
      const Symbol* symbol = find(scope, name);
      const bool isSame = isCall
                              ? name == "size" || !symbol || symbol->attrs().test(semantics::Attr::INTRINSIC)
                              : symbol && symbol->owner().IsModule() && trueName(*symbol) == name;
      if (!isSame)
        throw Refusal{"the mapping of a dummy names `" + name +
                      "`, which means something else here, or nothing"};
      return name;
    });
    if (rest.empty())
      throw Refusal{"the mapping of a dummy has an expression that cannot be evaluated before the call"};
    rest.erase(std::remove(rest.begin(), rest.end(), ' '), rest.end());
    for (std::size_t at = rest.size(); at > 0 && (at = rest.rfind('@', at - 1)) != std::string::npos;) {
      std::size_t end = std::min(rest.find_first_not_of("0123456789", at + 1), rest.size());
      const Actual& actual = actualAt(std::stoi(rest.substr(at + 1)));
      if (callsUsers(*actual.expr))
        throw Refusal{"a mapping depends on `" + actual.expr->source.ToString() +
                      "`, which calls a function"};
      std::string value = actual.expr->source.ToString();
      if (rankOf(*actual.expr) == 0)
        value = "(" + value + ")";
      for (const std::string inquiry : {"size(", "lbound(", "ubound("}) {
        if (at < inquiry.size() || rest.compare(at - inquiry.size(), inquiry.size(), inquiry) != 0)
          continue;
        const std::size_t close = rest.find(')', end);
        value = inquire(inquiry[0], actual, rest.substr(end, close - end));
        at -= inquiry.size();
        end = close + 1;
        break;
      }
      rest.replace(at, end - at, value);
    }
    return rest;
  }

  /// The dummy's size, lower bound or upper bound, by its initial. `dimension` is empty or starts with a
  /// comma.
  std::string inquire(char what, const Actual& actual, const std::string& dimension) const {
    const Symbol* dummy = dummyAt(&called, actual.position);
    const int rank = rankOf(*actual.expr);
    const int d = dimension.size() == 2 ? dimension[1] - '1' : dimension.empty() && rank == 1 ? 0 : -1;
    if (!dummy || !semantics::IsAssumedShape(*dummy) || d < 0 || d >= rank)
      throw Refusal{"the mapping of a dummy has an inquiry that cannot be answered before the call"};
    const std::string of = "(" + actual.expr->source.ToString() + "," + std::to_string(d + 1) + ",8)";
    std::string extent = "(ubound" + of + "-lbound" + of + "+1)";
    if (what == 's')
      return extent;
    const auto& declared = dummy->get<semantics::ObjectEntityDetails>().shape()[d].lbound().GetExplicit();
    const auto lower = declared ? evaluate::ToInt64(*declared) : std::optional<std::int64_t>(1);
    if (!lower)
      throw Refusal{"`" + trueName(*dummy) + "` is aligned, and its lower bound is not a constant"};
    return what == 'l' ? "(" + std::to_string(*lower) + ")"
                       : "(" + std::to_string(*lower - 1) + "+" + extent + ")";
  }

  const Symbol& called;
  const semantics::Scope& scope;
  Variables& variables;
  const std::vector<Actual> actuals;
  std::map<int, int> partAt; ///< By the position of the dummy.
  ir::LocalCall result{};
};

bool isInLocalCode(const semantics::Scope& scope, const hpf::Facts& facts) {
  return !scope.IsTopLevel() && ((scope.kind() == semantics::Scope::Kind::Subprogram && scope.symbol() &&
                                  facts.localProcedures.count(trueName(*scope.symbol())) != 0) ||
                                 isInLocalCode(scope.parent(), facts));
}

} // namespace

ir::Stmt lowerLocalCall(const parser::CallStmt& statement, const ir::Location& location, Variables& variables,
                        const SourceMap& map) {
  const Symbol* called = procedureCalled(statement.call);
  Mappings& mappings = variables.mappings;
  if (!called || !mappings.distributes || mappings.facts.localProcedures.count(trueName(*called)) == 0)
    return nullptr;
  const parser::Name& name =
      std::get<parser::Name>(std::get<parser::ProcedureDesignator>(statement.call.t).u);
  const semantics::Scope& scope = called->owner().context().FindScope(name.source);
  const bool mapsDummies = hpf::mapsDummies(mappings.facts, trueName(*called));
  LocalCallLowering lowering(statement.call, *called, scope, variables);
  if (isInLocalCode(scope, mappings.facts) || (!mapsDummies && !lowering.namesOnlyWholeArrays()))
    return nullptr;
  std::string reason;
  try {
    const ir::LocalCall call = lowering.lower(name.ToString(), map.fixedForm);
    // With no parts, a pure one does the same on every rank.
    return call.parts.empty() && semantics::IsPureProcedure(*called) ? nullptr : call.packed(location);
  } catch (const Refusal& refusal) {
    reason = refusal.reason;
  } catch (const Unsupported& problem) {
    reason = problem.obstacle.reason;
  }
  if (mapsDummies)
    mappings.complain(
        map.begin(name.source),
        "the HPF_LOCAL procedure `" + name.ToString() + "` cannot be given its parts: " + reason, true);
  return nullptr;
}

} // namespace narabi::fortran
