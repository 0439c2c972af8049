// What the runtime must be told before, and after, the statements that the ranks do not share.
#pragma once

#include "ir/cluster.h"

namespace narabi::distribute {

/// Goes before the statement at `extent`, or after it if the need says so.
ir::Preamble preambleFor(const ir::Need& need, ir::Extent extent, const ir::Location& location);

ir::Preamble preambleFor(const ir::Boundary& boundary);

} // namespace narabi::distribute
