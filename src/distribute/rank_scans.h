// Scans across ranks, in two passes. Each rank works out what its iterations do to the state; one collective
// shares that; and each rank then runs its iterations from the state that it has predicted.
#pragma once

#include "distribute/own_part.h"

namespace narabi::distribute {

/// The folds of `loop` that are no reductions, if all of them can run in this way.
std::vector<analysis::Fold> scansAcrossRanks(const ir::Stmt& loop, const ir::VarSet& liveAfter,
                                             const optimize::Settings& settings);

/// Runs `work`, which does what `ownLoop` does, and ends the nest. Where a prediction cannot be trusted, or
/// would not pay, the ranks take turns.
ir::Block scanAcrossRanks(const OwnPart& own, const ir::Stmt& ownLoop, const ir::Block& work,
                          const std::vector<analysis::Fold>& scans);

} // namespace narabi::distribute
