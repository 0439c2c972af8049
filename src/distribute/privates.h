// Scratch arrays of which each rank may have its own, though no NEW clause says so.
#pragma once

#include "distribute/nest.h"

namespace narabi::distribute {

/// Whether each iteration of the loop at `level` sets what it reads of `array`, and the procedure, whose body
/// is `body`, never reads what the nest leaves there.
bool isScratch(ir::Var array, const Nest& nest, int level, const ir::Block& body);

} // namespace narabi::distribute
