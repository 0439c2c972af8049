// Suganuma and Komatsu's rewrites of reductions, after which each rank reads only operands that it owns.
#pragma once

#include "ir/stmt.h"

namespace narabi::distribute {

/// A nest that only folds operands of several mappings, as one nest for each mapping. Empty if it is not one.
ir::Block splitByMapping(const ir::Stmt& loop);

/// A loop around a sum that runs along a distributed dimension, as a nest that adds up all iterations' sums
/// in a vector, and the loop, which takes them from there. Empty if it is not one.
ir::Block hoistInnerSum(const ir::Stmt& loop, const ir::VarSet& liveAfter);

} // namespace narabi::distribute
