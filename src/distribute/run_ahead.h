// When a rank may go on with a partial result, so that a convergence test does not drain a pipeline.
//
// A maximum only rises as more ranks add to it. So once it fails `if (largest < tolerance) exit`, the whole
// maximum fails too. If the program makes no other use of it, the rank need not wait for the others.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

/// A statement of a block. `owner` holds the block, and is null for a procedure's body or for a rewrite.
struct Place {
  const ir::Block* block;
  std::size_t index;
  ir::Stmt owner;
};
/// From a procedure's body inwards.
using Path = std::vector<Place>;

/// A condition, to test just after the nest at `path`, under which the program does with the partial values
/// of its scalars all that it would with the whole ones. Null if that is never known. `temporaries` are those
/// that exist there.
ir::Expr whenPartialSuffices(const Nest& nest, const Partition& partition, const Path& path,
                             const ir::VarSet& temporaries, const ir::VarSet& everywhereLive);

} // namespace narabi::distribute
