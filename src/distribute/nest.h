// A loop nest as the boxes of elements that it touches, in terms of the indices of its outer loops.
#pragma once

#include "analysis/ranges.h"

#include <functional>

namespace narabi::distribute {

/// One of the loops that hold nothing but assignments to scalars and the next such loop, or the last of them.
struct Level {
  ir::Stmt statement;
  std::optional<analysis::Range> indices; ///< Over the whole nest.

  const ir::Loop& loop() const { return *statement->as<ir::Loop>(); }
};

struct Reference {
  ir::Expr asWritten;
  bool isWrite;
  bool isSure; ///< Each iteration of the last level makes it, once.
  std::vector<std::optional<analysis::Range>> subscripts = {}; ///< Within one iteration of the last level.

  ir::Var array() const { return asWritten->variable; }
};

/// `coefficient * index + least` to `coefficient * index + greatest`, for the index of `level`, if that is
/// not -1.
struct Span {
  int level = -1;
  std::int64_t coefficient = 0;
  ir::Expr least = nullptr;
  ir::Expr greatest = nullptr;

  bool operator==(const Span&) const = default;
};

/// Those of its declared mapping, and of any other that it may have.
std::vector<ir::Placement::Axis> possibleAxesOf(ir::Var array);

class Nest {
public:
  /// `loop` is flattened, and holds only Assign, If and Loop statements.
  explicit Nest(const ir::Stmt& loop);

  /// In terms of at most one of the levels `kept`. An unknown subscript spans the whole dimension.
  Span spanOf(const Reference& reference, int dimension, const std::set<int>& kept) const;
  /// Whether a subscript in which the array may be distributed is unknown in those terms.
  bool isIrregular(const Reference& reference, const std::set<int>& kept) const;
  /// Whether the spans hold only elements that the reference surely touches.
  bool fillsSpans(const Reference& reference, const std::set<int>& kept) const;

  /// Whether it can be evaluated before the nest starts, whether or not the nest runs.
  bool isKnownBefore(ir::Expr value) const;
  /// The assignments that stand inside the nest, but before the loop of `level`.
  ir::Block before(int level) const;
  /// Replaces the levels' loops by what `change` makes of them, and the innermost body by `body`.
  ir::Stmt rebuilt(const ir::Block& body, const std::function<ir::Block(int, ir::Loop)>& change) const;

  std::vector<Level> levels;
  std::vector<Reference> references;

private:
  std::optional<Span> knownSpanOf(const Reference& reference, int dimension, const std::set<int>& kept) const;
  ir::Expr withoutIndices(ir::Expr value, bool greatest, int kept) const;

  ir::VarSet written;
};

} // namespace narabi::distribute
