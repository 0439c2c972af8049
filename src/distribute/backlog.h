// Puts off the merges of nests until their scalars are needed, so that one collective serves them all.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

class Backlog {
public:
  /// Whether `statement` means the same before the backlog as after it. `folds` are its own, if it is a nest.
  bool letsPass(const ir::Stmt& statement, const std::vector<analysis::Fold>& folds = {}) const;

  void addMerge(const ir::Block& merge, const Partition& partition);
  /// `code` stands for `statement`, and makes no offer.
  void addStatement(const ir::Stmt& statement, const ir::Block& code);

  bool isEmpty() const { return code.empty(); }
  /// Leaves it empty.
  ir::Block take();

private:
  ir::Block code;
  ir::VarSet named, written;
  ir::VarMap<analysis::Fold::Kind> folded; ///< Scalars that it only folds more shares into.
};

} // namespace narabi::distribute
