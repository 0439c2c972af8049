// How the runtime's scans are called.
#pragma once

#include "optimize/strip.h"

namespace narabi::optimize {

/// Whether the runtime has a scan for `fold`, once a complex state is split into its parts.
bool hasLibraryScan(const analysis::Fold& fold);

/// The fewest iterations for which that scan beats the serial loop.
std::int64_t scanBreakEven(const analysis::Fold& fold);

/// The part of a call that says what is scanned.
struct ScanCall {
  std::string name;
  std::int64_t flags = 0;
  std::vector<ir::Expr> operands; ///< The arguments after `out`.
};

/// Asks `strip` for the streams that the scan reads.
ScanCall planScan(const analysis::Fold& fold, const analysis::Iteration& iteration, Strip& strip);

/// `flow` with each complex state that the runtime can scan replaced by a pair of reals. `before` and `after`
/// receive the statements that split and join the variables.
analysis::Dataflow splitComplexScans(analysis::Dataflow flow, ir::Block& before, ir::Block& after);

} // namespace narabi::optimize
