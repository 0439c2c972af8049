// Rewrites after which each rank reads only operands that it owns. The first two are Suganuma and Komatsu's.
#pragma once

#include "ir/stmt.h"
#include "optimize/settings.h"

namespace narabi::distribute {

/// A nest that only folds operands of several mappings, as one nest for each mapping. Empty if it is not one.
ir::Block splitByMapping(const ir::Stmt& loop);

/// A loop around a sum that runs along a distributed dimension, as a nest that adds up all iterations' sums
/// in a vector, and the loop, which takes them from there. Empty if it is not one.
ir::Block hoistInnerSum(const ir::Stmt& loop, const ir::VarSet& liveAfter, bool mayReorder);

/// A loop whose recurrences go through arrays, with them in scalars. Empty unless they can then be scanned
/// across ranks.
ir::Block asScanAcrossRanks(const ir::Stmt& loop, const ir::VarSet& liveAfter,
                            const optimize::Settings& settings);

} // namespace narabi::distribute
