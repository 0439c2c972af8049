#include "analysis/folds.h"

#include "analysis/algebra.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::analysis {

using namespace ir;
using Kind = Fold::Kind;

namespace {

/// The variables of `next` that `start` depends on, through any number of iterations.
VarSet reachedFrom(const std::vector<Expr>& start, const VarMap<Expr>& next) {
  VarSet reached;
  std::vector<Expr> work = start;
  while (!work.empty()) {
    Expr value = work.back();
    work.pop_back();
    for (Var variable : variablesOf(value))
      if (next.contains(variable) && reached.insert(variable).second)
        work.push_back(next.at(variable));
  }
  return reached;
}

/// The strongly connected components of `carried`, each after those that it reads.
std::vector<std::vector<Var>> componentsOf(const VarSet& carried, const VarMap<Expr>& next) {
  VarMap<VarSet> reaches;
  for (Var variable : carried) {
    reaches[variable] = reachedFrom({next.at(variable)}, next);
    reaches[variable].insert(variable);
  }
  std::vector<std::vector<Var>> components;
  for (Var variable : carried) {
    const auto same = std::ranges::find_if(
        components, [&](const auto& component) { return reaches[component[0]] == reaches[variable]; });
    (same == components.end() ? components.emplace_back() : *same).push_back(variable);
  }
  std::ranges::sort(components, {}, [&](const auto& component) {
    return std::pair(reaches[component[0]].size(), component[0]->id);
  });
  return components;
}

/// Orders `state` newest first, if all but one of its variables only hand a value on.
bool orderAsHistory(std::vector<Var>& state, const VarMap<Expr>& next) {
  std::vector<Var> ordered;
  for (Var variable : state)
    if (next.at(variable)->op != Op::Read)
      ordered.push_back(variable);
  if (ordered.size() != 1)
    return false;
  while (ordered.size() < state.size()) {
    const auto older = std::ranges::find_if(state, [&](Var v) { return next.at(v) == read(ordered.back()); });
    if (older == state.end())
      return false;
    ordered.push_back(*older);
  }
  state = ordered;
  return true;
}

void appendRow(Fold& fold, const LinearForm& form) {
  auto orZero = [&](Expr value) { return value ? value : number(0, fold.type()); };
  std::ranges::transform(form.coefficients, std::back_inserter(fold.coefficients), orZero);
  fold.constants.push_back(orZero(form.constant));
}

void classifyHistory(Fold& fold, const LinearForm& form) {
  const auto nonZero = std::ranges::count_if(form.coefficients, [](Expr value) { return value != nullptr; });
  const bool single = fold.state.size() == 1;
  if (single && isNumber(form.coefficients[0], 1)) {
    fold.kind = Kind::Sum;
    fold.term = form.constant ? form.constant : fold.identity();
  } else if (single && !form.constant) {
    fold.kind = Kind::Product;
    fold.term = form.coefficients[0];
  } else if (nonZero == 1 && form.coefficients.back()) {
    fold.kind = Kind::Affine;
    appendRow(fold, {{form.coefficients.back()}, form.constant});
  } else {
    fold.kind = Kind::Linear;
    appendRow(fold, form);
  }
}

Fold classify(const std::vector<Var>& component, const VarMap<Expr>& next, bool everyStep) {
  Fold fold{.state = component, .everyStep = everyStep};
  Var first = component[0];
  if (component.size() == 1) {
    if (!mentions(next.at(first), first) || next.at(first) == read(first)) {
      fold.kind = next.at(first) == read(first) ? Kind::Serial : Kind::Delay;
      return fold;
    }
    if (matchLattice(next.at(first), fold))
      return fold;
    if (Expr mask = everyStep ? nullptr : replacementCondition(next.at(first), first)) {
      fold.kind = Kind::Last;
      fold.mask = mask;
      return fold;
    }
  }
  if (orderAsHistory(fold.state, next)) {
    if (const auto form = linearForm(next.at(fold.state[0]), fold.state, fold.whySerial))
      classifyHistory(fold, *form);
  } else if (component.size() == 2) {
    const auto x = linearForm(next.at(component[0]), component, fold.whySerial);
    const auto y = linearForm(next.at(component[1]), component, fold.whySerial);
    if (x && y) {
      fold.kind = Kind::Pair;
      appendRow(fold, *x);
      appendRow(fold, *y);
    }
  } else {
    fold.whySerial = "it couples more than two variables";
  }
  return fold;
}

/// Whether anything subtracts a sum's old value from its new one, which compensated summation does.
bool measuresRounding(const Fold& fold, const VarMap<Expr>& next, std::vector<Expr> roots) {
  Expr before = read(fold.state[0]);
  Expr after = next.at(fold.state[0]);
  for (const auto& [variable, value] : next)
    roots.push_back(value);
  bool found = false;
  forEachNode(roots, [&](Expr node) {
    found = found || (node->op == Op::Subtract && ((*node)[0] == after || (*node)[1] == after) &&
                      ((*node)[0] == before || (*node)[1] == before));
  });
  return found;
}

/// Moves into `extremum` the folds that read it, if all of them only record who won.
void attachPayloads(Fold& extremum, std::vector<Fold>& folds, const VarMap<Expr>& next,
                    const VarSet& readOutsideFolds) {
  Var best = extremum.state[0];
  if (readOutsideFolds.contains(best))
    return;
  VarMap<Expr> payloads;
  std::set<bool> tieRules;
  for (const Fold& fold : folds)
    if (std::ranges::any_of(fold.payloads,
                            [&](const auto& entry) { return mentions(next.at(entry.first), best); }))
      return;
  for (const Fold& fold : folds)
    for (Var variable : fold.state) {
      if (variable == best || !mentions(next.at(variable), best))
        continue;
      bool lastWins = false;
      Expr value = fold.state.size() == 1 && !fold.everyStep
                       ? payloadValue(next.at(variable), variable, extremum, next.at(best), lastWins)
                       : nullptr;
      if (!value)
        return;
      payloads[variable] = value;
      tieRules.insert(lastWins);
    }
  if (tieRules.size() != 1)
    return;
  extremum.everyStep = false;
  extremum.lastWins = *tieRules.begin();
  extremum.payloads = payloads;
  // It takes the place of its last payload, which comes after all that the payloads read.
  Fold* last = nullptr;
  for (Fold& fold : folds)
    if (!fold.state.empty() && payloads.contains(fold.state[0]))
      (last = &fold)->state.clear();
  std::swap(extremum, *last);
}

} // namespace

bool Fold::rounds() const {
  return type().isFloating() &&
         (kind == Kind::Sum || kind == Kind::Product || (kind >= Kind::Affine && kind <= Kind::Pair));
}

Expr Fold::identity() const {
  const Type t = type();
  switch (kind) {
  case Kind::Sum: {
    Expr zero = t.isFloating() ? negate(number(0, t.realPart())) : number(0, t);
    return t.isComplex() ? makeComplex(zero, zero) : zero;
  }
  case Kind::Product: return number(1, t);
  case Kind::Min: return extreme(t, true);
  case Kind::Max: return extreme(t, false);
  case Kind::And: return t.isLogical() ? logical(true, t) : number(-1, t);
  default: return t.isLogical() ? logical(false, t) : number(0, t);
  }
}

Expr Fold::combine(Expr soFar, Expr value) const {
  auto bits = [&](Op op, const char* name) {
    return soFar->type.isLogical() ? binary(op, soFar, value) : intrinsic(name, soFar->type, {soFar, value});
  };
  switch (kind) {
  case Kind::Sum: return add(soFar, value);
  case Kind::Product: return multiply(soFar, value);
  case Kind::And: return bits(Op::And, "iand");
  case Kind::Or: return bits(Op::Or, "ior");
  case Kind::Xor: return bits(Op::Neqv, "ieor");
  default: return select(beats(value, soFar), value, soFar);
  }
}

Expr Fold::beats(Expr candidate, Expr best) const {
  Expr high = kind == Kind::Max ? candidate : best;
  Expr low = kind == Kind::Max ? best : candidate;
  if (onNaN == OnNaN::Takes)
    return logicalNot(binary(lastWins ? Op::Less : Op::LessEqual, high, low));
  return binary(lastWins ? Op::GreaterEqual : Op::Greater, high, low);
}

Recurrences findRecurrences(const VarMap<Expr>& next, const std::vector<Expr>& observed, const VarSet& live) {
  std::vector<Expr> roots = observed;
  for (Var variable : live)
    if (next.contains(variable))
      roots.push_back(next.at(variable));
  const VarSet carried = reachedFrom(roots, next);

  Recurrences result;
  std::vector<Expr> outsideFolds = observed;
  for (Var variable : live)
    if (next.contains(variable) && !carried.contains(variable))
      outsideFolds.push_back(result.lastValues[variable] = next.at(variable));
  VarSet readOutsideFolds;
  for (Expr value : outsideFolds)
    readOutsideFolds.insert(variablesOf(value).begin(), variablesOf(value).end());

  for (const auto& component : componentsOf(carried, next)) {
    const VarSet members(component.begin(), component.end());
    const bool everyStep =
        std::ranges::any_of(component, [&](Var variable) { return readOutsideFolds.contains(variable); }) ||
        std::ranges::any_of(carried,
                            [&](Var v) { return !members.contains(v) && mentionsAny(next.at(v), members); });
    Fold& fold = result.folds.emplace_back(classify(component, next, everyStep));
    if (fold.kind == Kind::Sum && fold.rounds() && everyStep && measuresRounding(fold, next, observed)) {
      fold.kind = Kind::Serial;
      fold.whySerial = "the loop measures its rounding error";
    }
  }
  for (Fold& fold : result.folds)
    if (!fold.state.empty() && fold.isExtremum() && fold.everyStep)
      attachPayloads(fold, result.folds, next, readOutsideFolds);
  std::erase_if(result.folds, [](const Fold& fold) { return fold.state.empty(); });
  return result;
}

} // namespace narabi::analysis
