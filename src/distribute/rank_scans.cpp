#include "distribute/rank_scans.h"

#include "analysis/dataflow.h"
#include "distribute/request.h"
#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/evaluate.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;
using optimize::always;

namespace {

std::vector<Expr> inputsOf(const Fold& fold) {
  return fold.isMonoid() ? std::vector{fold.term} : std::vector{fold.coefficients[0], fold.constants[0]};
}

bool hasSummary(const Fold& fold) {
  if (fold.kind == Fold::Kind::Affine)
    return fold.state.size() == 1 && fold.type().isReal();
  return fold.commutes() && fold.onNaN != Fold::OnNaN::Takes &&
         !(fold.kind == Fold::Kind::Product && fold.rounds());
}

/// What a rank's iterations do to one state: `state -> factor * state + total`, or `combine(state, total)`.
class Summary {
public:
  explicit Summary(const Fold& fold) : fold(fold), total(scalar("_total")), running(scalar("_running")) {
    if (fold.kind == Fold::Kind::Affine) {
      factor = scalar("_factor");
      largest = scalar("_largest");
    }
    if (fold.rounds())
      size = read(temporary(fold.state[0]->name + "_size", fold.type().realPart()));
  }

  void addScalars(VarSet& scalars) const {
    for (Expr part : {total, factor, largest, size})
      if (part)
        scalars.insert(part->variable);
  }

  Block start() const {
    Block code = {assign(total, factor ? constant(0) : fold.identity())};
    if (factor)
      append(code, {assign(factor, constant(1)), assign(largest, constant(0))});
    if (size)
      code.push_back(assign(size, constant(0)));
    return code;
  }

  void addStep(std::vector<analysis::Store>& stores) const {
    Expr term = inputsOf(fold).back();
    if (size)
      stores.push_back(always(size, maximum(size, absolute(term))));
    if (!factor) {
      stores.push_back(always(total, fold.combine(total, term)));
      return;
    }
    Expr a = fold.coefficients[0];
    stores.insert(stores.end(), {always(total, add(multiply(a, total), term)),
                                 always(factor, add(multiply(a, factor), floor())),
                                 always(largest, maximum(largest, absolute(a)))});
  }

  /// Moves the running state past one rank, and clears `trusted` if that may be less accurate than the loop.
  Block link(Expr trusted) const {
    Expr next = factor ? add(multiply(factor, running), total) : fold.combine(running, total);
    std::vector stores = {always(running, next)};
    if (fold.rounds()) {
      // No state on the way may have overflowed, half the digits must survive cancellation, and what `floor`
      // has added must not show.
      Expr half = root(limit("epsilon"));
      Expr weight = factor ? add(multiply(half, absolute(factor)), root(floor())) : half;
      Expr noise = add(multiply(weight, absolute(running)), multiply(half, size));
      Expr holds =
          both(less(absolute(next), root(limit("huge"))), binary(Op::LessEqual, noise, absolute(next)));
      stores.push_back(always(
          trusted, both(trusted, factor ? both(holds, binary(Op::LessEqual, largest, constant(1))) : holds)));
    }
    return optimize::evaluate(stores);
  }

  Stmt load() const { return assign(running, read(fold.state[0])); }
  Stmt keep() const { return assign(predicted, running); }
  Stmt use() const { return assign(fold.state[0], predicted); }

private:
  Expr scalar(const char* suffix) const { return read(temporary(fold.state[0]->name + suffix, fold.type())); }
  Expr constant(int value) const { return number(value, fold.type().realPart()); }
  Expr limit(const char* name) const { return intrinsic(name, fold.type().realPart(), {constant(0)}); }
  static Expr root(Expr value) { return intrinsic("sqrt", value->type, {value}); }
  /// Keeps a product of coefficients from sinking into the slow denormal numbers.
  Expr floor() const { return parentheses(divide(limit("tiny"), limit("epsilon"))); }

  const Fold& fold;
  Expr total, running, predicted = scalar("_predicted");
  Expr factor = nullptr, largest = nullptr; ///< Of the coefficients.
  Expr size = nullptr;                      ///< Of the largest term.
};

} // namespace

std::vector<Fold> scansAcrossRanks(const Stmt& loop, const VarSet& liveAfter,
                                   const optimize::Settings& settings) {
  const auto flow = analysis::dataflowOf(loop, liveAfter);
  if (!flow || !flow->initial.empty() || !flow->conditions.empty() || !flow->compactions.empty() ||
      !flow->iteration->inductions.empty())
    return {};
  const auto readsState = [&](Expr input) {
    return std::ranges::any_of(variablesOf(input),
                               [&](Var variable) { return flow->next.contains(variable); });
  };
  std::vector<Fold> scans;
  for (const Fold& fold : flow->recurrences.folds) {
    if (fold.isReduction())
      continue;
    if (!hasSummary(fold) || (fold.rounds() && !settings.mayReorder()) ||
        std::ranges::any_of(inputsOf(fold), readsState))
      return {};
    scans.push_back(fold);
  }
  return scans;
}

Block scanAcrossRanks(const OwnPart& own, const Stmt& ownLoop, const Block& work,
                      const std::vector<Fold>& scans) {
  // The folds are found again, in terms of this rank's iterations.
  VarSet states;
  for (const Fold& scan : scans)
    states.insert(scan.state[0]);
  const analysis::Iteration& iteration = analysis::iterationOf(ownLoop);
  std::vector<Expr> observed;
  std::ranges::transform(states, std::back_inserter(observed), read);
  const std::vector<Fold> folds = analysis::findRecurrences(iteration.next, observed, {}).folds;

  Expr ranks = read(temporary("ranks", indexType));
  Expr place = read(temporary("place", indexType));
  Expr trusted = read(temporary("trusted", logicalType));
  Var share = temporary("share", indexType);
  VarSet scalars;
  std::vector<analysis::Store> step;
  Block start, load, link, keep, use;
  for (const Fold& fold : folds) {
    const Summary summary(fold);
    summary.addScalars(scalars);
    summary.addStep(step);
    append(start, summary.start());
    load.push_back(summary.load());
    append(link, summary.link(trusted));
    keep.push_back(summary.keep());
    use.push_back(summary.use());
  }
  const Stmt summarise = doLoop(iteration.counter.variable, integer(0), add(iteration.counter.trips, -1),
                                optimize::evaluate(step, iteration.safeLoads));
  const Parcel summaries(scalars);
  const Block predict = joined({start,
                                {own.ifActive({ifThen(less(place, add(ranks, -1)), {summarise})})},
                                summaries.through("narabi_offer_share"),
                                {call("narabi_collect_shares", {ranks})},
                                load,
                                {doLoop(share, integer(0), add(ranks, -2),
                                        joined({summaries.through("narabi_take_share", read(share)),
                                                link,
                                                {ifThen(equal(read(share), add(place, -1)), keep)}})),
                                 ifThen(both(trusted, greater(place, integer(0))), use)}});

  // A summary of `a * x + b` costs more than the loop, which two ranks cannot win back.
  const int fewest = std::ranges::all_of(folds, &Fold::isMonoid) ? 2 : 3;
  const Parcel state(states);
  const auto inTurn = [&](const char* entry) {
    return Block{ifThen(logicalNot(trusted), state.through(entry))};
  };
  return {own.ifActive(own.nextStrip()),
          call("narabi_find_place", {ranks, place}),
          assign(trusted, binary(Op::GreaterEqual, ranks, integer(fewest))),
          ifThen(trusted, predict),
          own.ifActive(joined({inTurn("narabi_receive_scalars"), work, inTurn("narabi_pass_scalars")})),
          call("narabi_end_nest", {})};
}

} // namespace narabi::distribute
