// Which scalars may be read before they are next written.
#pragma once

#include "ir/stmt.h"

namespace narabi::analysis {

/// The variables that `block` may read before it writes them. Arrays are never fully written.
ir::VarSet exposedIn(const ir::Block& block);

/// What is live inside the children of `statement`, at their ends, given what is live after it.
ir::VarSet liveAtEndOfChildren(const ir::Stmt& statement, const ir::VarSet& liveAfter);

/// What is live after each statement of `block` that has children.
std::vector<ir::VarSet> liveAfterEach(const ir::Block& block, const ir::VarSet& liveAfter);

/// What must be taken as live everywhere in a procedure: whatever is live where a jump or a later call can
/// arrive. Jumps then need no other treatment.
ir::VarSet alwaysLive(const ir::Block& body);

} // namespace narabi::analysis
