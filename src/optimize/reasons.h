// The sentences that say what a loop carries, and why that keeps it serial.
#pragma once

#include "analysis/dataflow.h"
#include "optimize/context.h"

namespace narabi::optimize {

/// "The sum in `s`", "The first-order recurrence in `x(i-1)`".
std::string describe(const analysis::Fold& fold, const analysis::Dataflow& flow = {});

/// "`a(i-1)` on line 12 reads what line 14 wrote one iteration earlier".
std::string describe(const analysis::Dependence& dependence);

/// Notes why `fold` is not regrouped, and what would help.
void explainSerial(const ir::Stmt& loop, const analysis::Fold& fold, const analysis::Dataflow& flow,
                   Context& context);

/// Notes what ties the iterations of `loop` together, and what would help.
void explainCarried(const ir::Stmt& loop, const ir::VarSet& liveAfter, Context& context);

} // namespace narabi::optimize
