// The dependences that a loop carries through arrays. Distinct variables are taken not to overlap.
#pragma once

#include "analysis/iteration.h"

#include <optional>

namespace narabi::analysis {

/// `later` may touch what `earlier` touched in an earlier iteration, and one of them writes.
struct Dependence {
  const Access* earlier;
  const Access* later;
  std::optional<std::int64_t> distance; ///< Set if it can only be this many iterations earlier.

  bool isFlow() const { return earlier->isWrite && !later->isWrite; }
  bool isAnti() const { return !earlier->isWrite; }
};

struct Dependences {
  std::vector<Dependence> carried;
  std::vector<ir::Expr> conditions; ///< `carried` is complete only if these hold when the loop starts.
};

const Dependences& dependencesOf(const ir::Stmt& loop);

} // namespace narabi::analysis
