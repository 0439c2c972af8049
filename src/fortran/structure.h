// GOTO and CYCLE as IF constructs.
#pragma once

#include "ir/stmt.h"

namespace narabi::fortran {

/// The body of a loop with its jumps replaced by flags, provided that all of them go forwards to a label in
/// the body, and that no other jump enters it. `references` counts the procedure's jumps to each label.
/// Otherwise, the body as it is.
ir::Block structureJumps(const ir::Block& body, const std::map<std::int64_t, int>& references);

} // namespace narabi::fortran
