// Patterns that one run finds for later ones: `narabi inspect` and `--plan`.
#pragma once

#include "pattern.h"

namespace narabi::cluster {

/// Whether this run is only to find patterns.
bool onlyInspects();

/// In such a run, these make this rank's file, and add a pattern to it.
void beginPlanFile();
void storePattern(int64_t site, const Pattern& pattern);

/// Those that the program was built with, if they are for this number of ranks.
std::vector<Pattern> storedPatterns(int64_t site);

/// Says once, for the job, that the run does not go as the plan did.
void reportMisfit();

} // namespace narabi::cluster
