// The part of a loop that works out some of its subscripts.
#pragma once

#include "ir/stmt.h"

#include <functional>

namespace narabi::distribute {

/// An element as the loop spells it, and whether it is written there.
using Mention = std::pair<ir::Expr, bool>;

/// A mention that the slice has come to.
struct Sighting {
  Mention mention;
  ir::Expr element; ///< With subscripts that the slice can evaluate.
  bool isSure;      ///< The loop touches it. If not, its subscripts may have any value.
  ir::Location location;
};

class Slice {
public:
  /// It keeps what gives `scalars` their values, and what leads to `targets`. Of the latter, those that are
  /// not `exact` may be sighted more often than they are touched, to leave out conditions on floating-point
  /// data. `own` are arrays that each iteration sets for itself.
  Slice(ir::Stmt loop, std::set<Mention> targets, std::set<Mention> exact, ir::VarSet scalars,
        ir::VarSet own);

  /// The elements that it loads.
  const ir::ExprSet& loads() const { return loaded; }
  /// The variables whose values come from outside an iteration.
  ir::VarSet inputs() const;

  bool reads(ir::Var scalar) const;
  /// False if it would change an array of the program's, or depend on what a call does or sees.
  bool canRun() const;

  /// A copy of the loop with its own scalars, other than those given. `sight` gives the statements for each
  /// target, and `check` those to go before each sure load. Copies of the keys of `starts` start from those.
  ir::Block code(const std::function<ir::Block(const Sighting&)>& sight,
                 const std::function<ir::Block(const Sighting&)>& check,
                 const ir::VarMap<ir::Var>& starts = {}) const;

private:
  using Visit = std::function<ir::Block(const Sighting&)>;

  void findUnsteady();
  bool assignsNeeded(const ir::Block& block) const;
  bool isReadAfterwards(const ir::Stmt& inner) const;
  bool mayDropCondition(const ir::If& branch) const;
  ir::Block cut(const ir::Block& block, bool isSure, const Visit& sight, const Visit& check) const;
  ir::Block cut(const ir::Stmt& statement, bool isSure, const Visit& sight, const Visit& check) const;

  ir::Stmt loop;
  std::set<Mention> targets, exact;
  ir::VarSet kept, own;
  ir::VarSet needed, outliving;
  ir::VarSet unsteady; ///< What is floating, or changes in the loop, or is made from such.
  ir::ExprSet loaded;
  ir::Block plain; ///< With a statement that reads the subscripts for each target.
};

} // namespace narabi::distribute
