// Temporary arrays whose size is known only at run time.
#pragma once

#include "ir/build.h"
#include "ir/stmt.h"

namespace narabi::ir {

/// An array that `allocation` makes, and that lasts until the generated block or routine ends.
inline Var scratchArray(const std::string& name, Type type, std::vector<Dimension> dimensions,
                        Block& allocation) {
  Var array =
      makeVariable({.name = name, .type = type, .dimensions = std::move(dimensions), .isScratch = true});
  allocation.push_back(call("allocate", {read(array)}));
  return array;
}

} // namespace narabi::ir
