// The latest nest that did not run everywhere.
#pragma once

#include "plan.h"

namespace narabi::cluster {

const Plan& latestPlan();
/// Passes on what the last strip wrote, unless that has been done.
void finishStrips();

} // namespace narabi::cluster
