// Decides, from the outermost loops inwards, which statements the ranks share, and what the others must
// fetch.
#pragma once

#include "ir/cluster.h"
#include "optimize/settings.h"

namespace narabi::distribute {

struct Plan {
  std::vector<ir::Preamble> preambles;
  std::vector<ir::Decision> decisions;
};

Plan plan(const ir::Program& program, const ir::ClusterView& view, const optimize::Settings& settings);

} // namespace narabi::distribute
