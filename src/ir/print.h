// Expressions as Fortran text.
#pragma once

#include "ir/expr.h"

#include <functional>

namespace narabi::ir {

struct Notation {
  /// Spells a variable, given the text of its subscripts, if any.
  std::function<std::string(Var, const std::vector<std::string>&)> variable;
  /// Spells the name of an intrinsic function. A product of complex numbers asks for "times4", "times8" and
  /// so on; an empty answer keeps the operator.
  std::function<std::string(const std::string&)> function;
  /// Kinds and conversions are written out, so that the text compiles to exactly this expression.
  bool exact = true;
};

std::string print(Expr value, const Notation& notation);

/// A reference as the user's scope spells it.
std::string userSpelling(Var variable, const std::vector<std::string>& subscripts);

/// Whether `variable` is one of the user's, and `list` names it.
bool isListed(const std::vector<std::string>& list, Var variable);

/// For messages: in backquotes, in the user's names, without kinds.
std::string quote(Expr value);
std::string quote(Var variable);

std::string typeName(Type type);
/// Appends `item`, unless it is empty or already there.
void addOnce(std::vector<std::string>& list, const std::string& item);
std::string join(const std::vector<std::string>& items, const std::string& separator = ", ");

} // namespace narabi::ir
