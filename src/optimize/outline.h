// Turns one understood statement into an entry and its kernels, if that pays.
#pragma once

#include "ir/kernel.h"
#include "optimize/context.h"

#include <optional>

namespace narabi::optimize {

struct Outlined {
  ir::Outline outline;
  bool isConditional = false; ///< As in Launch.
};

/// Fails, leaving only notes on obstacles in `context`, if nothing is to be gained.
std::optional<Outlined> outlineStatement(const ir::Stmt& site, const ir::VarSet& liveAfter,
                                         const std::string& name, Context& context);

} // namespace narabi::optimize
