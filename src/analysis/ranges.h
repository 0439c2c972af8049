// Bounds on an integer expression over all iterations of the loops around it.
#pragma once

#include "analysis/iteration.h"

#include <optional>

namespace narabi::analysis {

struct Range {
  ir::Expr least;
  ir::Expr greatest;

  bool operator==(const Range&) const = default;
};

/// Invariant bounds, which may be wider than the values taken. `loops` are outermost first.
std::optional<Range> rangeOf(ir::Expr value, const std::vector<Counter>& loops, const Iteration& iteration);

/// The loop itself, then the inner loops around `access`.
std::vector<Counter> loopsAround(const Access& access, const Iteration& iteration);

/// The smallest range that holds both.
Range hull(const Range& a, const Range& b);

} // namespace narabi::analysis
