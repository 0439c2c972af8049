// Runs a rank's interior while its shadow is on the way.
#pragma once

#include "plan.h"

namespace narabi::cluster {

/// If that is allowed and pays, cuts the plan's one strip into the interior and the slabs around it.
void planOverlap(const Nest& nest, Plan& plan);

} // namespace narabi::cluster
