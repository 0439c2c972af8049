// The loops of a nest, cut down to one rank's iterations.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

class OwnPart {
public:
  OwnPart(const Nest& nest, const Partition& partition);

  /// Whether the nest has iterations on any rank. The rest may run only if so.
  ir::Expr runs() const;
  ir::Stmt begin(std::int64_t site) const;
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

private:
  ir::Block cut(int level, ir::Loop loop) const;
  ir::Stmt loops(const ir::Block& body) const;
  /// Computes into scratch arrays, and then stores.
  ir::Block readsFirst() const;

  const Nest& nest;
  const Partition& partition;
  std::map<int, analysis::Range> own; ///< This rank's indices, by level.
  ir::Var strips = ir::temporary("strips", ir::indexType);
};

} // namespace narabi::distribute
