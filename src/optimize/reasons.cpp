#include "optimize/reasons.h"

#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/scans.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Dependence;
using analysis::Fold;
using Kind = Fold::Kind;

namespace {

constexpr std::size_t maxDependencesListed = 3;

std::string lineOf(const analysis::Access& access) {
  return "line " + std::to_string(access.location.line);
}

std::string namesOf(const Fold& fold, const analysis::Dataflow& flow) {
  std::vector<std::string> names;
  for (Var variable : fold.state) {
    const auto behind = flow.elementsBehind.find(variable);
    if (behind == flow.elementsBehind.end())
      names.push_back(quote(variable));
    else if (behind->second)
      names.push_back(quote(behind->second));
  }
  return names.empty() ? "an earlier element" : join(names, " and ");
}

std::string kindOf(const Fold& fold) {
  static const char* const monoids[] = {"sum", "product", "minimum", "maximum", "AND", "OR", "exclusive OR"};
  const std::string order = std::to_string(fold.state.size());
  if (fold.isMonoid())
    return (fold.everyStep ? "running " : "") + std::string(monoids[static_cast<int>(fold.kind)]);
  switch (fold.kind) {
  case Kind::Last: return "last value";
  case Kind::Affine: return "first-order linear recurrence" + (order == "1" ? "" : " of distance " + order);
  case Kind::Linear: return "linear recurrence of order " + order;
  case Kind::Pair: return "coupled linear recurrence";
  case Kind::Delay: return "previous iteration's value";
  default: return "recurrence";
  }
}

bool isIndirect(const analysis::Access& access, const analysis::Iteration& iteration) {
  return std::ranges::any_of(access.element->operands, [&](Expr subscript) {
    return hasUnknown(subscript) || std::ranges::any_of(variablesOf(subscript), [&](Var v) {
             return v->isArray() || iteration.next.contains(v);
           });
  });
}

std::string adviceFor(const Dependence& dependence, const analysis::Iteration& iteration) {
  const std::string array = quote(dependence.earlier->array());
  if (isIndirect(*dependence.earlier, iteration) || isIndirect(*dependence.later, iteration))
    return "Compute the subscripts of " + array +
           " from the loop's index alone, so that narabi can compare them.";
  const bool reused = !mentions(dependence.earlier->element, iteration.counter.variable) &&
                      !mentions(dependence.later->element, iteration.counter.variable);
  if (reused)
    return "Every iteration uses the same part of " + array +
           ": if it is scratch space, give it a dimension for this loop, or use scalars.";
  return dependence.isFlow()
             ? "If the old values of " + array + " would do, write the new ones to a second array."
             : "Write the results to a second array.";
}

int lineAssigning(Var variable, const Stmt& loop) {
  int line = loop->location.line;
  forEachStmt({loop}, [&](const Stmt& statement) {
    const auto* assignment = statement->as<Assign>();
    if (assignment && assignment->target->variable == variable && statement->location.line > 0)
      line = statement->location.line;
  });
  return line;
}

} // namespace

std::string describe(const Fold& fold, const analysis::Dataflow& flow) {
  std::vector<std::string> places;
  for (const auto& [variable, value] : fold.payloads)
    if (variable->origin == Variable::Origin::User)
      places.push_back(quote(variable));
  const bool named = fold.state[0]->origin == Variable::Origin::User || !fold.state[0]->spelling.empty() ||
                     flow.elementsBehind.contains(fold.state[0]);
  return "The " + kindOf(fold) + (named ? " in " + namesOf(fold, flow) : "") +
         (places.empty() ? "" : ", with " + join(places, " and ") + ",");
}

std::string describe(const Dependence& dependence) {
  const auto& [earlier, later, distance] = dependence;
  const std::string when = !distance       ? "in an earlier iteration"
                           : distance == 1 ? "one iteration earlier"
                                           : std::to_string(*distance) + " iterations earlier";
  const std::string verb = later->isWrite ? "overwrite" : "read";
  return quote(later->asWritten) + " on " + lineOf(*later) + (distance ? " " + verb + "s" : " may " + verb) +
         " what " + lineOf(*earlier) + (earlier->isWrite ? " wrote " : " read ") + when;
}

void explainSerial(const Stmt& loop, const Fold& fold, const analysis::Dataflow& flow, Context& context) {
  const std::string what = describe(fold, flow);
  if (fold.rounds() && !context.mayReorder()) {
    context.note(loop, Note::Kind::Obstacle, what + " would round differently in another order.");
    context.note(loop, Note::Kind::Advice, "Use --fp=reorder.");
  } else if (fold.kind == Kind::Serial) {
    const std::string why =
        fold.whySerial.empty() ? "its new value is not linear in the old" : fold.whySerial;
    context.note(loop, Note::Kind::Obstacle, what + " cannot be regrouped: " + why + ".");
    context.note(loop, Note::Kind::Advice,
                 "If an outer loop can run several of these independently, narabi interleaves them.");
  } else if (!hasLibraryScan(fold) && !fold.isReduction() && fold.kind != Kind::Delay) {
    context.note(loop, Note::Kind::Obstacle, what + " has a type or order for which there is no SIMD scan.");
  }
}

void explainCarried(const Stmt& loop, const VarSet& liveAfter, Context& context) {
  const analysis::Iteration& iteration = analysis::iterationOf(loop);
  std::vector<Dependence> carried = analysis::dependencesOf(loop).carried;
  std::ranges::sort(carried, {},
                    [](const Dependence& d) { return std::tuple(!d.isFlow(), d.later, d.earlier); });
  VarSet listed;
  for (const Dependence& dependence : carried)
    if (listed.size() < maxDependencesListed && listed.insert(dependence.earlier->array()).second) {
      context.note(loop, Note::Kind::Obstacle, describe(dependence) + ".");
      context.note(loop, Note::Kind::Advice, adviceFor(dependence, iteration));
    }
  const auto flow = analysis::dataflowOf(loop, liveAfter);
  const auto folds = flow ? flow->recurrences.folds
                          : analysis::findRecurrences(iteration.next, iteration.observed, liveAfter).folds;
  for (const Fold& fold : folds) {
    Var variable = fold.state[0];
    if (!fold.isReduction() && iteration.next.contains(variable))
      context.note(loop, Note::Kind::Obstacle,
                   quote(variable) + " is read with the value that line " +
                       std::to_string(lineAssigning(variable, loop)) + " gave it in an earlier iteration.");
    if (flow || fold.isReduction())
      explainSerial(loop, fold, flow ? *flow : analysis::Dataflow{}, context);
    else
      context.note(loop, Note::Kind::Advice,
                   "If " + quote(variable) + " need not be carried, assign it at the top of the loop.");
  }
}

} // namespace narabi::optimize
