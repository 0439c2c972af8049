// How an entry receives the user's variables, and the guards on their strides and overlaps.
#pragma once

#include "analysis/iteration.h"
#include "ir/kernel.h"

namespace narabi::optimize {

/// Whether two different variables may share storage.
bool mayOverlap(ir::Var a, ir::Var b);

class Storage {
public:
  /// `whole` is the replaced statement, analysed as the only iteration of a loop.
  explicit Storage(const analysis::Iteration& whole, const ir::Block& site);

  /// Statements that return from the entry unless strides and overlaps are as the analyses took them to be.
  const ir::Block& guards() const { return checks; }
  /// Sentences that say what they test.
  const std::vector<std::string>& guardDescriptions() const { return descriptions; }

  /// Gives the entry its arguments, and rewrites it and its kernels to address arrays as they arrive.
  /// `liveAfter` says which scalars go back to the user's scope.
  void close(ir::Outline& outline, const ir::VarSet& liveAfter) const;

private:
  /// An array whose strides are only known at run time is addressed as one long vector.
  struct Flattened {
    ir::Var vector;
    std::vector<ir::Var> neighbours; ///< The elements one step along each dimension from the first.
    std::vector<ir::Expr> strides;   ///< In elements.
  };

  /// The addresses of the first byte that is touched, and of the byte after the last.
  struct Span {
    ir::Var variable;
    ir::Expr begin;
    ir::Expr end;
  };

  Span spanOf(const analysis::Iteration& whole, ir::Var variable);
  static ir::Block compareInline(const std::vector<Span>& spans, std::int64_t writtenCount);
  static ir::Block compareInRuntime(const std::vector<Span>& spans, std::int64_t writtenCount);
  void flatten(ir::Var array);
  void guardOverlaps(const analysis::Iteration& whole, const ir::VarSet& variables,
                     const ir::VarSet& written);
  ir::Expr addressed(ir::Expr value) const;
  ir::Block addressed(const ir::Block& block) const;
  void closeKernel(ir::Routine& kernel, ir::Block& entry) const;

  ir::VarSet written;
  ir::VarMap<Flattened> flattened;
  ir::VarMap<ir::Var> places; ///< For scalars that something else may reach.
  ir::Block checks;
  std::vector<std::string> descriptions;
};

} // namespace narabi::optimize
