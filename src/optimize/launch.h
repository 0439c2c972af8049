// One loop as a kernel that runs a range of its iterations, and the code that shares the ranges among
// threads.
#pragma once

#include "ir/kernel.h"
#include "optimize/context.h"

namespace narabi::optimize {

struct Launch {
  ir::Block code; ///< For the entry, in the loop's place. It returns if the kernel cannot be used.
  ir::Routine kernel;
  bool isThreaded = false;
  bool isVectorisable = false; ///< By the back end, at least in part.
  bool isConditional = false;  ///< It rests on a test of subscripts that may well fail.
};

/// `mayGiveUp` says that nothing has been stored so far, nor is by this loop.
Launch launch(const ir::Stmt& loop, const ir::VarSet& liveAfter, const std::string& name, bool mayGiveUp,
              Context& context);

} // namespace narabi::optimize
