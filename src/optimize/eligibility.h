// Whether a statement is understood well enough to be replaced.
#pragma once

#include "ir/stmt.h"
#include "optimize/settings.h"

namespace narabi::optimize {

/// The reason is a whole sentence.
std::optional<ir::Obstacle> obstacleTo(const ir::Stmt& site, const Settings& settings);
/// The same, but for array statements that need a temporary copy.
std::optional<ir::Obstacle> obstacleToAnalysis(const ir::Stmt& site, const Settings& settings);
/// Whether it holds an array statement that its loops may not do justice to.
bool needsTemporary(const ir::Stmt& site);

/// The scalars that it writes and that may be read later, given those live after it and all through its
/// procedure.
ir::VarSet liveScalarsOf(const ir::Stmt& site, const ir::VarSet& locallyLive,
                         const ir::VarSet& everywhereLive);
std::vector<std::string> assumptionsOf(const ir::Stmt& site);
/// Selectors are older than what they select, so they come first.
ir::VarSet variablesAndSelectorsOf(const ir::Stmt& site);

/// Those of the preconditions that the front end has found.
std::vector<ir::Expr> shapeConditionsOf(const ir::Stmt& site);
/// What must hold, before an eligible statement starts, for its loops to mean what its array statements do.
std::vector<ir::Expr> preconditionsOf(const ir::Stmt& site);

} // namespace narabi::optimize
