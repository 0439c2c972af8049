// Runs a nest whose dependences cross ranks as a wavefront.
#pragma once

#include "plan.h"

namespace narabi::cluster {

/// Fills in the plan's strips and handovers, on a rank that has iterations.
void planStrips(const Nest& nest, Plan& plan);
/// Finds this rank's neighbours in the order in which a wavefront reaches the ranks.
void planWavefront(const Nest& nest, Plan& plan);

} // namespace narabi::cluster
