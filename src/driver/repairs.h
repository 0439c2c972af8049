// What HPF compilers of the 1990s accepted and gfortran does not, each as an answer to one of its errors.
#pragma once

#include "driver/edits.h"
#include "driver/recompile.h"
#include "driver/scopes.h"

namespace narabi::driver {

struct Repair {
  Edits edits;
  size_t offset = 0; ///< Of the warning.
  std::string warning;
};

/// A source, and one of gfortran's errors in it.
struct Fault {
  llvm::StringRef text;
  const fortran::Dialect& dialect;
  const Scopes& scopes;
  const Complaint& complaint;

  const Statement& statement() const { return scopes.statementAt(complaint.offset); }
  /// What the first group of `pattern` matches in the message. Nothing if the message is another.
  std::optional<std::string> find(llvm::StringRef pattern) const;
};

bool belongsInInterface(const Statement& statement);
/// The procedure's header and declarations, and its end.
Lines interfaceBodyOf(const Scope& procedure, const Scopes& scopes, llvm::StringRef text);

// Each gives nothing if the error is of another kind, or is a mistake under any compiler.

/// A name is given the same type twice.
std::optional<Repair> dropRepeatedType(const Fault& fault);
/// Two identical definitions of a derived type are taken for one.
std::optional<Repair> addSequence(const Fault& fault);
/// A procedure that this file defines is called without the explicit interface that it needs.
std::optional<Repair> supplyInterface(const Fault& fault);
/// A constant or an expression is passed to an INTENT(INOUT) argument.
std::optional<Repair> dropIntent(const Fault& fault);
/// PURE on an EXTRINSIC procedure was a promise that it may be called in parallel, and was not checked.
std::optional<Repair> dropPure(const Fault& fault);

} // namespace narabi::driver
