// The nesting of a source's program units and blocks. It needs no parser, so the source may have errors.
#pragma once

#include "driver/statements.h"

#include <deque>

namespace narabi::driver {

/// Its pieces of text are slices of the header's letters.
struct Scope {
  enum class Kind { Procedure, OtherUnit, InterfaceBlock, Type, Block };
  Kind kind = Kind::OtherUnit;
  const Scope* parent = nullptr;
  const Statement* header = nullptr; ///< Null for a main program without a PROGRAM statement.
  const Statement* end = nullptr;
  std::vector<const Statement*> statements; ///< Its own, and the headers of the scopes directly inside it.

  llvm::StringRef name;
  llvm::StringRef pure;                     ///< The keyword, if it is there.
  std::optional<llvm::StringRef> extrinsic; ///< What is in the prefix's parentheses.
  llvm::StringRef resultType;
  llvm::StringRef resultName;
  std::vector<llvm::StringRef> dummies;
  bool isFunction = false;

  bool isInterfaceBody() const { return parent && parent->kind == Kind::InterfaceBlock; }
};

class Scopes {
public:
  Scopes(llvm::StringRef text, const fortran::Dialect& dialect);
  Scopes(const Scopes&) = delete;

  /// The last statement that starts no later than `offset`, or else the first.
  const Statement& statementAt(size_t offset) const;
  /// The innermost scope around a statement. That of a header is the scope that it opens.
  const Scope& scopeOf(const Statement& statement) const { return *owners[&statement - statements.data()]; }

  std::vector<Statement> statements; ///< None is empty.
  std::deque<Scope> all;             ///< In the order of the text.

private:
  std::vector<const Scope*> owners;
};

} // namespace narabi::driver
