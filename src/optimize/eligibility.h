// Whether a statement is understood well enough to be replaced.
#pragma once

#include "ir/stmt.h"
#include "optimize/settings.h"

namespace narabi::optimize {

/// The reason is a whole sentence.
std::optional<ir::Obstacle> obstacleTo(const ir::Stmt& site, const Settings& settings);

/// What must hold, before an eligible statement starts, for its loops to mean what its array statements do.
std::vector<ir::Expr> preconditionsOf(const ir::Stmt& site);

} // namespace narabi::optimize
