// For --fp=reproducible: gives each long sum an order that depends only on its loops' bounds, and in which
// lanes, threads and ranks can all work without reassociating anything.
//
// An innermost loop is cut into blocks, each summed in a few lanes. Each iteration of a loop around that has
// its own total, which starts from zero. The totals of the loops that run in parallel go to an array, and are
// added in order afterwards.
#pragma once

#include "ir/stmt.h"

namespace narabi::distribute {

/// The statements that change become groups that are marked as rewritten.
ir::Block withFixedOrder(const ir::Block& body);
bool holdsRewritten(const ir::Stmt& statement);

/// Writes out the lanes, which until then are left as plain loops for the sake of analysis.
ir::Block withLanes(const ir::Block& code);

} // namespace narabi::distribute
