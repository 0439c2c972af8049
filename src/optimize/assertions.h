// What INDEPENDENT directives give to threads, and which of them are false.
#pragma once

#include "ir/cluster.h"

namespace narabi::optimize {

/// The arrays that NEW gives to each iteration of `loop`, and that can be copied.
ir::VarSet privateArraysOf(const ir::Stmt& loop);

/// `body`, on copies of `arrays`. The statements that make those are added to `setup`.
ir::Block withPrivateCopies(const ir::Block& body, const ir::VarSet& arrays, ir::Block& setup);

/// One for each INDEPENDENT loop in which an iteration surely reads what another has written.
std::vector<ir::Warning> falseAssertions(const ir::Program& program);

} // namespace narabi::optimize
