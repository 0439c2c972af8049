#include "analysis/dataflow.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>
#include <utility>

namespace narabi::analysis {

using namespace ir;

namespace {

/// Beyond this distance, the back end vectorises the loop as it stands.
constexpr std::int64_t maxDistance = 8;

class Builder {
public:
  Builder(const Stmt& loop, const VarSet& live) : iteration(iterationOf(loop)), live(live) {
    const Dependences& dependences = dependencesOf(loop);
    pending = dependences.carried;
    flow = {.iteration = &iteration, .stores = iteration.stores, .next = iteration.next};
    flow.conditions = dependences.conditions;
  }

  std::optional<Dataflow> run() {
    if (!iteration.isExact)
      return std::nullopt;
    for (const Store& store : iteration.stores)
      forward(store);
    for (Store& store : flow.stores)
      store = {rebuildPlace(store.element), substitute(store.guard, lagged), substitute(store.value, lagged)};
    for (auto& [variable, value] : flow.next)
      value = substitute(value, lagged);
    findFolds();
    findCompactions();
    if (std::ranges::any_of(pending, &Dependence::isFlow))
      return std::nullopt;
    flow.ordering = pending;
    return std::move(flow);
  }

private:
  Expr rebuildPlace(Expr place) const {
    std::vector<Expr> subscripts = place->operands;
    for (Expr& subscript : subscripts)
      subscript = substitute(subscript, lagged);
    return element(place->variable, subscripts);
  }

  Expr placeAt(Expr place, Expr counter) const {
    std::vector<Expr> subscripts = place->operands;
    for (Expr& subscript : subscripts)
      subscript = normalized(substitute(subscript, iteration.counter.variable, counter));
    return element(place->variable, subscripts);
  }

  bool dependsOnlyOnCounter(Expr place) const {
    return std::ranges::all_of(place->operands, [&](Expr subscript) {
      return iteration.isInvariant(substitute(subscript, iteration.counter.variable, integer(0)));
    });
  }

  /// Whether `before` exists, given that `place` does in the first iteration. Null if that cannot be known.
  Expr isInBounds(Expr place, Expr before) const {
    Expr inside = logical(true);
    for (int d = 0; d < place->variable->rank(); ++d) {
      const Dimension& bounds = place->variable->dimensions[d];
      const auto slope = Polynomial((*place)[d]).constantSlope(iteration.counter.variable);
      if (anyNode((*place)[d], [](Expr node) { return node->op == Op::Element; }))
        return nullptr;
      if (slope.value_or(1) > 0)
        inside = both(inside, binary(Op::GreaterEqual, (*before)[d], bounds.lower));
      if (slope.value_or(-1) < 0 && !place->variable->hasTrueUpperBound(d))
        return nullptr;
      if (slope.value_or(-1) < 0)
        inside = both(inside, binary(Op::LessEqual, (*before)[d], bounds.upper));
    }
    return inside;
  }

  /// Turns the loads of what `store` wrote in recent iterations into scalars.
  void forward(const Store& store) {
    Expr counter = read(iteration.counter.variable);
    const bool alwaysTouched = isLogical(store.guard, true) || iteration.safeLoads.contains(store.element);
    if (!alwaysTouched || !dependsOnlyOnCounter(store.element))
      return;
    std::map<std::int64_t, const Access*> loads;
    std::int64_t safeDistance = 0;
    for (const Dependence& dependence : pending) {
      if (dependence.earlier->array() != store.element->variable || dependence.isAnti())
        continue;
      // With another store to the same elements, a load might see either.
      if (!dependence.isFlow())
        return;
      const std::int64_t distance = dependence.distance.value_or(0);
      if (dependence.earlier->element != store.element)
        continue;
      if (distance < 1 || distance > maxDistance ||
          placeAt(store.element, add(counter, -distance)) != dependence.later->element)
        return;
      loads[distance] = dependence.later;
      if (iteration.safeLoads.contains(dependence.later->element))
        safeDistance = std::max(safeDistance, distance);
    }
    if (loads.empty() || (safeDistance < loads.rbegin()->first && !isInBounds(store.element, store.element)))
      return;

    Expr newer = select(store.guard, store.value, store.element);
    for (std::int64_t distance = 1; distance <= loads.rbegin()->first; ++distance) {
      Var behind = temporary(store.element->variable->name + "_back" + std::to_string(distance), newer->type);
      flow.next[behind] = std::exchange(newer, read(behind));
      flow.elementsBehind[behind] = loads.contains(distance) ? loads[distance]->asWritten : nullptr;
      lagged[placeAt(store.element, add(counter, -distance))] = read(behind);
      Expr before = placeAt(store.element, integer(-distance));
      if (distance <= safeDistance) {
        flow.initial.push_back(assign(behind, before));
      } else {
        flow.initial.push_back(assign(behind, nought(behind->type)));
        flow.initial.push_back(ifThen(isInBounds(store.element, before), {assign(behind, before)}));
      }
    }
    std::erase_if(pending,
                  [&](const Dependence& d) { return d.isFlow() && d.earlier->element == store.element; });
  }

  void findFolds() {
    std::vector<Expr> observed;
    for (const Store& store : flow.stores)
      observed.insert(observed.end(), {store.element, store.guard, store.value});
    flow.recurrences = findRecurrences(flow.next, observed, live);
  }

  bool isCompaction(const Store& store, const Fold& fold) const {
    Var counter = fold.state[0];
    Var array = store.element->variable;
    Expr one = number(1, counter->type);
    Expr start = substitute(store.element, counter, integer(0));
    const int bytes = array->type.bytes();
    return fold.term == select(store.guard, one, number(0, counter->type)) && (bytes == 4 || bytes == 8) &&
           array->layout != Variable::Layout::Interleaved && !mentions(store.value, counter) &&
           Polynomial((*store.element)[0]).constantSlope(counter) == 1 &&
           std::ranges::all_of(start->operands,
                               [&](Expr subscript) { return iteration.isInvariant(subscript); }) &&
           std::none_of(store.element->operands.begin() + 1, store.element->operands.end(),
                        [&](Expr subscript) { return mentions(subscript, counter); });
  }

  /// The condition under which a compaction within one array stays behind the loads. Null if there is none.
  Expr staysBehind(const Store& store, const Access& load) const {
    Var counter = iteration.counter.variable;
    const bool sameColumn = std::equal(store.element->operands.begin() + 1, store.element->operands.end(),
                                       load.element->operands.begin() + 1);
    if (!sameColumn || Polynomial((*load.element)[0]).constantSlope(counter) != 1 ||
        !dependsOnlyOnCounter(load.element))
      return nullptr;
    return binary(Op::LessEqual, (*store.element)[0], (*placeAt(load.element, integer(0)))[0]);
  }

  /// Takes the stores that a counter places, if nothing else needs that counter's every value.
  void findCompactions() {
    for (const Fold& fold : flow.recurrences.folds) {
      if (fold.kind != Fold::Kind::Sum || !fold.type().isInteger() || !fold.everyStep)
        continue;
      Var counter = fold.state[0];
      std::vector<Store> placed;
      std::vector<Store> others;
      std::vector<Expr> observed;
      for (const Store& store : flow.stores) {
        const bool compacts = mentions(store.element, counter) && isCompaction(store, fold);
        (compacts ? placed : others).push_back(store);
        if (!compacts)
          observed.push_back(store.element);
        observed.insert(observed.end(), {store.guard, store.value});
      }
      if (!placed.empty() && isOnlyReader(counter, observed) && takeDependences(placed)) {
        flow.stores = others;
        for (const Store& store : placed)
          flow.compactions.push_back({store, counter});
      }
    }
  }

  bool isOnlyReader(Var counter, const std::vector<Expr>& observed) const {
    auto reads = [&](Expr value) { return mentions(value, counter); };
    return std::ranges::none_of(observed, reads) &&
           std::ranges::none_of(flow.recurrences.lastValues,
                                [&](const auto& entry) { return reads(entry.second); }) &&
           std::ranges::none_of(flow.recurrences.folds, [&](const Fold& fold) {
             return fold.state[0] != counter &&
                    (std::ranges::any_of(fold.state,
                                         [&](Var variable) { return reads(flow.next.at(variable)); }) ||
                     std::ranges::any_of(fold.payloads,
                                         [&](const auto& entry) { return reads(entry.second); }));
           });
  }

  bool takeDependences(const std::vector<Store>& placed) {
    std::vector<Dependence> rest;
    std::vector<Expr> conditions;
    for (const Dependence& dependence : pending) {
      const auto store = std::ranges::find_if(
          placed, [&](const Store& one) { return one.element->variable == dependence.earlier->array(); });
      if (store == placed.end() || (dependence.isAnti() && dependence.later->element == store->element)) {
        rest.push_back(dependence);
      } else if (dependence.earlier->element != store->element ||
                 (!dependence.isFlow() && dependence.later->element != store->element)) {
        return false;
      } else if (dependence.isFlow()) {
        conditions.push_back(staysBehind(*store, *dependence.later));
      }
    }
    if (std::ranges::find(conditions, nullptr) != conditions.end())
      return false;
    pending = rest;
    flow.conditions.insert(flow.conditions.end(), conditions.begin(), conditions.end());
    return true;
  }

  const Iteration& iteration;
  const VarSet& live;
  std::vector<Dependence> pending;
  Substitution lagged;
  Dataflow flow;
};

} // namespace

std::optional<Dataflow> dataflowOf(const Stmt& loop, const VarSet& liveAfter) {
  return Builder(loop, liveAfter).run();
}

} // namespace narabi::analysis
