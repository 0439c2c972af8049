// Adds and replaces whole statements, with line markers that keep every line's number.
#pragma once

#include "driver/statements.h"

#include <map>

namespace narabi::driver {

/// Each line is a statement of any length, or a directive. Empty ones are left out.
using Lines = std::vector<std::string>;

/// The statements must all be elements of one vector.
class Edits {
public:
  void insertBefore(const Statement& statement, const Lines& lines);
  void insertAfter(const Statement& statement, const Lines& lines);
  void replace(const Statement& statement, Lines lines);

  /// Takes over the other's edits, unless both replace the same statement.
  bool merge(const Edits& other);

  std::string appliedTo(llvm::StringRef text, const fortran::Dialect& dialect) const;

private:
  struct Edit {
    Lines before;
    std::optional<Lines> replacement;
    Lines after;
  };
  std::map<const Statement*, Edit> edits;
};

} // namespace narabi::driver
