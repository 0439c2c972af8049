// The scalars that come out of a loop whose chunks run apart: each chunk's share, and how shares are merged.
#pragma once

#include "analysis/folds.h"
#include "ir/stmt.h"

namespace narabi::optimize {

class Partials {
public:
  /// `doubt` is as in Context, and may be null.
  Partials(const analysis::Recurrences& recurrences, ir::Var doubt, std::int64_t chunks);

  /// False if an assignment that would count as a chunk's say may only put the old value back.
  static bool canWitness(const analysis::Recurrences& recurrences, const ir::Block& body);

  /// `body`, also noting whether it assigns the scalars for which a merge needs to know.
  ir::Block noteAssignments(const ir::Block& body) const;

  /// What a kernel takes in and gives back.
  const ir::VarSet& results() const { return scalars; }
  /// Where chunk number `chunk` keeps `result`.
  ir::Expr share(ir::Var result, ir::Expr chunk) const;

  /// Before any kernel runs.
  ir::Block clearFlags() const;
  ir::Block start(ir::Expr chunk) const;
  /// Folds one chunk's shares into the scalars. Chunks are merged in order.
  ir::Block merge(ir::Expr chunk) const;

private:
  analysis::Recurrences recurrences;
  ir::Var doubt;
  ir::VarSet scalars;
  ir::VarMap<ir::Var> shares;
  ir::VarMap<ir::Var> flags;
};

} // namespace narabi::optimize
