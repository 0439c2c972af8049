// The statements with which the ranks run a nest, and bring its scalars together.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

struct SharedNest {
  ir::Block run;
  /// Until this has run, the nest's scalars keep their incoming values. It may be put off, but not past
  /// another nest's.
  ir::Block merge;
};

/// If `suffices` is set, results are combined along a wavefront, and a rank goes on with a partial one for
/// which that holds.
SharedNest shareNest(const Nest& nest, const Partition& partition, const ir::VarSet& liveAfter,
                     std::int64_t site, ir::Expr suffices);

/// The scalars to which the nest gives values that matter.
ir::VarSet resultsOf(const Partition& partition);

} // namespace narabi::distribute
