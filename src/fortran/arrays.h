// Array expressions as scalar expressions of a position, and the loops that evaluate them.
#pragma once

#include "ir/stmt.h"

namespace narabi::fortran {

/// A scalar or an array.
struct Value {
  ir::Expr element = nullptr; ///< In terms of position(0), position(1), ...
  std::vector<ir::Expr> extents;
  ir::Block setup; ///< Runs before `element` is evaluated, for each position.

  int rank() const { return static_cast<int>(extents.size()); }
  ir::Type type() const { return element->type; }
};

/// What lowering the expressions of one statement adds to that statement.
struct Surroundings {
  ir::Location location;
  ir::Block prelude; ///< Computes the scalar results of reductions.
  std::vector<ir::Expr> preconditions;
  std::vector<std::string> assumptions;
  std::string subject; ///< The first reduction's name.
  bool reordersFloats = false;
};

/// Stands for the offset along a dimension, counted from 0.
ir::Var position(int dimension);

/// `element`, made from the elements of `operands`, with their shape.
Value elemental(ir::Expr element, const std::vector<Value>& operands);

/// `value` with position(d) replaced by `positions[d]`. The extents are the caller's to set.
Value reposition(const Value& value, const std::vector<ir::Expr>& positions);

Value transpose(const Value& matrix);
Value spread(const Value& source, int dimension, ir::Expr copies);
/// `array` moved down `dimension` by `shift`. It wraps around if `boundary` is null.
Value shifted(const Value& array, int dimension, ir::Expr shift, ir::Expr boundary,
              Surroundings& surroundings);

/// Loops, first dimension innermost, that run `body` for each position in `extents`.
ir::Stmt forEachPosition(const std::vector<ir::Expr>& extents, const ir::Block& body,
                         const ir::Location& location, ir::Loop::Requirement requirement);

/// The statements for `target = value`.
ir::Block arrayAssignment(const Value& target, Value value, const ir::Location& location);

} // namespace narabi::fortran
