#include "distribute/backlog.h"

#include "distribute/shared_nest.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/storage.h"

#include <algorithm>
#include <utility>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

bool mayMeet(const VarSet& writes, const VarSet& others) {
  return std::ranges::any_of(writes, [&](Var a) {
    return std::ranges::any_of(others, [&](Var b) { return a == b || optimize::mayOverlap(a, b); });
  });
}

} // namespace

bool Backlog::letsPass(const Stmt& statement, const std::vector<Fold>& folds) const {
  VarSet names = optimize::variablesAndSelectorsOf(statement);
  VarSet writes = writtenBy({statement});
  for (const Fold& fold : folds)
    if (const auto earlier = folded.find(fold.state[0]);
        earlier != folded.end() && earlier->second == fold.kind && fold.commutes()) {
      names.erase(fold.state[0]);
      writes.erase(fold.state[0]);
    }
  return !mayMeet(writes, named) && !mayMeet(written, names);
}

void Backlog::addMerge(const Block& merge, const Partition& partition) {
  for (const Fold& fold : partition.scalars.folds)
    if (fold.commutes() && !named.contains(fold.state[0]))
      folded[fold.state[0]] = fold.kind;
  for (Var result : resultsOf(partition)) {
    written.insert(result);
    named.insert(result);
    named.insert(result->selectors.begin(), result->selectors.end());
  }
  append(code, merge);
}

void Backlog::addStatement(const Stmt& statement, const Block& itsCode) {
  for (Var variable : optimize::variablesAndSelectorsOf(statement)) {
    folded.erase(variable);
    named.insert(variable);
  }
  written.merge(writtenBy({statement}));
  append(code, itsCode);
}

Block Backlog::take() {
  return std::exchange(*this, {}).code;
}

} // namespace narabi::distribute
