// One iteration of a loop, executed symbolically.
#pragma once

#include "ir/stmt.h"

namespace narabi::analysis {

/// A loop as a counter that runs from 0 to `trips` - 1.
struct Counter {
  ir::Var variable;
  ir::Expr trips;
};

struct Access {
  ir::Expr element;   ///< With symbolic subscripts, in normal form.
  ir::Expr asWritten; ///< For messages.
  ir::Location location;
  bool isWrite = false;
  bool isConditional = false;
  std::vector<Counter> loops; ///< The inner loops around it, outermost first.

  ir::Var array() const { return element->variable; }
};

struct InnerLoop {
  const ir::Loop* loop;
  std::vector<Counter> nest; ///< The inner loops around it, outermost first, and then itself.
};

/// If `guard` holds, the iteration leaves `value` in `element`.
struct Store {
  ir::Expr element;
  ir::Expr guard;
  ir::Expr value;
};

/// In all its expressions, a scalar stands for its value when the iteration starts, an induction variable for
/// its value when the loop starts, and an array element for its value when the iteration starts.
struct Iteration {
  Counter counter;
  ir::VarMap<ir::Expr> inductions; ///< What each iteration adds. The loop's index is not among them.
  ir::VarMap<ir::Expr> next;       ///< The other scalars that it assigns, and their values at its end.
  ir::VarSet varying;              ///< The counters, the keys of `next`, and the arrays that it writes.
  std::vector<Access> accesses;
  std::vector<ir::Expr> observed; ///< Everything that it computes for any purpose other than `next`.
  std::vector<InnerLoop> innerLoops;

  /// Whether `next` and `stores` are its whole effect. Never so if it holds a loop.
  bool isExact = true;
  std::vector<Store> stores;
  ir::ExprSet safeLoads; ///< The elements that it touches whatever the data.

  bool isInvariant(ir::Expr value) const;
  /// Whether it can be evaluated before the loop, whatever conditions guard it there.
  bool isSafeEarly(ir::Expr value) const;
};

/// The loop's bounds must not read what it writes, and its body holds only Assign, If and Loop statements.
const Iteration& iterationOf(const ir::Stmt& loop);

} // namespace narabi::analysis
