// The parts of a type declaration, or of an EXTERNAL or INTENT statement.
#pragma once

#include "driver/statements.h"

namespace narabi::driver {

/// Its pieces of text are slices of the statement's letters.
struct Declaration {
  const Statement* statement = nullptr;
  llvm::StringRef type; ///< Empty if the statement gives only an attribute.
  std::vector<llvm::StringRef> attributes;
  std::vector<llvm::StringRef> entities; ///< Each with its bounds, length and initial value.

  /// Empty if the name is not declared here.
  llvm::StringRef entityNamed(llvm::StringRef name) const;
  void remove(llvm::StringRef name);
  /// As one statement. Empty if nothing is left to declare.
  std::string spelling(llvm::StringRef text) const;
};

std::optional<Declaration> readDeclaration(const Statement& statement);

/// The same for `real*8`, `real(kind=8)` and `double precision`, and so on.
std::string canonicalType(llvm::StringRef type, const fortran::Dialect& dialect);

} // namespace narabi::driver
