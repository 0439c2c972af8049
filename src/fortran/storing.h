// An assignment whose right side is one call, and which its loops carry out by storing into the left side.
#pragma once

#include "fortran/intrinsics.h"

#include <functional>

namespace narabi::fortran {

/// The left side, given what is assigned to it.
using TargetFor = std::function<Value(const Value& assigned)>;

struct Storing {
  std::string name;
  ir::Type type;
  std::vector<Argument> arguments;
  TargetFor targetFor;
  Surroundings& surroundings;

  /// The left side, on the precondition that it has these extents.
  Value target(const std::vector<ir::Expr>& extents) const;
  /// Throws if storing into `target` may change an operand. One of `inPlace` may read the element that is
  /// about to be stored.
  void requireApart(const Value& target, const std::vector<const Value*>& inPlace = {}) const;
  /// Throws unless `target` or an argument may be spread over ranks. `explain` shows the reason of a
  /// pass that sees no mappings, so this test comes last.
  void requireMapped(const Value& target) const;
  /// Throws unless the target can hold partial results.
  void requireSameType(const Value& target) const;

  ir::Stmt set(ir::Expr place, ir::Expr value) const;
  ir::Stmt loops(const std::vector<ir::Expr>& extents, const ir::Block& body) const;
  /// `target = source`, or nothing if they are the same.
  ir::Block copy(const Value& target, const Value& source) const;
};

/// Throws, for a call that names no mapped array.
[[noreturn]] void leaveToLibrary(const std::string& name);

bool namesMappedArray(const Value& value);

/// Makes it a precondition that `value` is a scalar or has these extents. The plain call reports one that has
/// not.
void requireExtents(const Value& value, const std::vector<ir::Expr>& extents, Surroundings& surroundings);

/// position(0), position(1), ...
std::vector<ir::Expr> positionsOf(int rank);

} // namespace narabi::fortran
