// The passes that turn a file with HPF mappings into one that each rank runs, still in Fortran.
#pragma once

#include "driver/pipeline.h"
#include "fortran/front_end.h"

namespace narabi::driver {

PipelineOutput summarise(const fortran::Source& source);

/// The text is empty if the file touches nothing that may be spread.
PipelineOutput spreadOverRanks(fortran::Source source, const PipelineInput& input);
/// For --fp=reproducible in a program that is one process: gives its sums the order that ranks would.
PipelineOutput fixOrder(const fortran::Source& source, const PipelineInput& input);

/// What was decided about the user's statements, given also what became of the loops that each rank runs.
std::vector<ir::Decision> mergeDecisions(std::vector<ir::Decision> ofRanks,
                                         const std::vector<ir::Decision>& ofLoops);

} // namespace narabi::driver
