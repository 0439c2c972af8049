#include "optimize/partials.h"

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/lanes.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;

namespace {

/// The variable whose assignment shows that a chunk has had a say, if its value does not show that.
Var witnessOf(const Fold& fold) {
  if (fold.kind == Fold::Kind::Last)
    return fold.state[0];
  if (!fold.isExtremum() || !fold.lastWins || (fold.payloads.empty() && fold.type().isInteger()))
    return nullptr;
  return fold.payloads.empty() ? fold.state[0] : fold.payloads.begin()->first;
}

} // namespace

Partials::Partials(const analysis::Recurrences& recurrences, Var doubt, std::int64_t chunks)
    : recurrences(recurrences), doubt(doubt) {
  for (const Fold& fold : recurrences.folds) {
    scalars.insert(fold.state[0]);
    for (const auto& [variable, value] : fold.payloads)
      scalars.insert(variable);
    if (Var witness = witnessOf(fold))
      scalars.insert(flags[witness] = temporary(witness->name + "_set", logicalType));
  }
  for (const auto& [variable, value] : recurrences.lastValues)
    scalars.insert(variable);
  if (doubt)
    scalars.insert(doubt);
  for (Var scalar : scalars)
    shares[scalar] = temporaryArray(scalar->name + "_shares", scalar->type, 0, chunks - 1);
}

bool Partials::canWitness(const analysis::Recurrences& recurrences, const Block& body) {
  const VarSet exposed = analysis::exposedIn(body);
  VarSet copied;
  forEachStmt(body, [&](const Stmt& statement) {
    if (const auto* assignment = statement->as<Assign>())
      copied.insert(variablesOf(assignment->value).begin(), variablesOf(assignment->value).end());
  });
  return std::ranges::none_of(recurrences.folds, [&](const Fold& fold) {
    return witnessOf(fold) && copied.contains(witnessOf(fold)) && exposed.contains(witnessOf(fold));
  });
}

Block Partials::noteAssignments(const Block& body) const {
  return rewriteStmts(body, [&](const Stmt& statement) -> Block {
    const auto* assignment = statement->as<Assign>();
    const auto* loop = statement->as<Loop>();
    const auto flag =
        assignment || loop ? flags.find(loop ? loop->index : assignment->target->variable) : flags.end();
    if (flag == flags.end())
      return {statement};
    return {assign(flag->second, logical(true)), statement};
  });
}

Expr Partials::share(Var result, Expr chunk) const {
  return element(shares.at(result), {chunk});
}

Block Partials::clearFlags() const {
  Block code;
  for (const auto& [variable, flag] : flags)
    code.push_back(assign(flag, logical(false)));
  if (doubt)
    code.push_back(assign(doubt, logical(false)));
  return code;
}

Block Partials::start(Expr chunk) const {
  // A minimum or maximum starts each chunk from the incoming value, as counting that twice does no harm.
  VarMap<Expr> values;
  for (const Fold& fold : recurrences.folds)
    if (fold.isMonoid() && !fold.isExtremum())
      values[fold.state[0]] = fold.identity();
  Block code;
  for (Var scalar : scalars)
    code.push_back(assign(share(scalar, chunk), values.contains(scalar) ? values[scalar] : read(scalar)));
  return code;
}

Block Partials::merge(Expr chunk) const {
  Block code;
  auto take = [&](Var variable) { return assign(variable, share(variable, chunk)); };
  auto doubtIf = [&](Expr condition) { code.push_back(assign(doubt, either(read(doubt), condition))); };
  for (const Fold& fold : recurrences.folds) {
    Var state = fold.state[0];
    if (fold.isMonoid() && !fold.isExtremum()) {
      code.push_back(assign(state, fold.combine(read(state), share(state, chunk))));
      if (doubt && fold.rounds())
        doubtIf(fold.kind == Fold::Kind::Sum
                    ? notFinite(read(state))
                    : either(isOutOfRange(read(state)), isOutOfRange(share(state, chunk))));
      continue;
    }
    Expr wins = witnessOf(fold) ? share(flags.at(witnessOf(fold)), chunk) : logical(true);
    if (fold.isExtremum())
      wins = both(wins, fold.beats(share(state, chunk), read(state)));
    Block taken = {take(state)};
    for (const auto& [variable, value] : fold.payloads)
      taken.push_back(take(variable));
    code.push_back(ifThen(wins, taken));
    if (doubt && fold.onNaN != Fold::OnNaN::Skips)
      doubtIf(notEqual(share(state, chunk), share(state, chunk)));
  }
  for (const auto& [variable, value] : recurrences.lastValues)
    code.push_back(take(variable));
  if (doubt)
    doubtIf(share(doubt, chunk));
  return code;
}

} // namespace narabi::optimize
