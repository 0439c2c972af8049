// The user's text with generated code in it. The user's own statements stay as they are.
#pragma once

#include "ir/cluster.h"
#include "ir/kernel.h"

namespace narabi::emit {

/// With a call site before each outlined statement.
std::string splice(const ir::Program& program, const std::vector<ir::Outline>& outlines, bool fixedForm);

/// With the calls of the cluster runtime, and each rank's own loops.
std::string splice(const ir::Program& program, const std::vector<ir::Preamble>& preambles, bool fixedForm);

std::string unfold(const ir::Program& program, const std::vector<ir::Unfolding>& unfoldings, bool fixedForm);

} // namespace narabi::emit
