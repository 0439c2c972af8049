// What a cluster program needs to know of a symbol.
#pragma once

#include "fortran/flang/lowering.h"

#include "flang/Semantics/scope.h"

namespace narabi::fortran {

/// The ultimate symbol, or null.
const Symbol* find(const semantics::Scope& scope, const std::string& name);
/// Without what a module stub may put before it.
std::string trueName(const Symbol& symbol);
/// Among the dummies of its procedure, counted from 0; or -1.
int positionOf(const Symbol& dummy);
/// Null unless the procedure's interface is known.
const Symbol* dummyAt(const Symbol* procedure, int position);
ir::Placement::Lifetime lifetimeOf(const Symbol& array);
/// "/name/ offset size", or empty.
std::string placeInCommon(const Symbol& symbol);

/// The same in every file that can see the variable. Empty if it may stand for other variables' storage.
std::string programNameOf(const Symbol& symbol);
/// Whether only statements that name it can change it, and it can be described to the runtime.
bool isGuardable(const Symbol& array);

/// The procedure that a call surely calls, or null.
const Symbol* procedureCalled(const parser::Call& call);

struct Actual {
  int position; ///< Of its dummy, or -1.
  std::string keyword;
  const parser::Expr* expr;             ///< Null for a label, %VAL or %REF.
  const parser::Designator* designator; ///< Null unless it is a variable.
};
std::vector<Actual> actualsIn(const parser::Call& call);

/// The ultimate symbol of its first name, or null.
const Symbol* baseOf(const parser::Designator& designator);
bool isBareName(const parser::Designator& designator);

} // namespace narabi::fortran
