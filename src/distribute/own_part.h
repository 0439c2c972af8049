// The loops of a nest, cut down to one rank's iterations.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

class OwnPart {
public:
  OwnPart(const Nest& nest, const Partition& partition);

  /// Whether the nest has iterations on any rank. The rest may run only if so.
  ir::Expr runs() const;
  /// Runs `work` if this rank has iterations.
  ir::Stmt ifActive(const ir::Block& work) const;
  /// Finds the next strip's bounds.
  ir::Block nextStrip() const;
  /// One strip's iterations.
  ir::Block strip() const;
  /// Runs `work` for each strip, and ends the nest.
  ir::Block eachStrip(const ir::Block& work) const;
  /// The values that the serial loops leave in their indices, from `level` inwards.
  ir::Block finalIndices(const ir::VarSet& liveAfter, std::size_t level = 0) const;

  /// The loops for one strip, as the source has them.
  ir::Stmt loops() const { return loops(nest.levels.back().loop().body); }
  /// `work`, with what any calls in it need around them.
  static ir::Block locally(const ir::Block& work);

  const ir::Var strips = ir::temporary("strips", ir::indexType);

private:
  ir::Block cut(int level, ir::Loop loop) const;
  ir::Stmt loops(const ir::Block& body) const;
  /// Computes into scratch arrays, and then stores.
  ir::Block readsFirst() const;

  const Nest& nest;
  const Partition& partition;
  std::map<int, analysis::Range> own; ///< This rank's indices, by level.
  std::map<int, ir::Expr> steps;      ///< Between those, where there may be gaps.
};

} // namespace narabi::distribute
