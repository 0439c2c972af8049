// The user's text, with a call site before each outlined statement. The statement itself stays as it is.
#pragma once

#include "ir/kernel.h"

namespace narabi::emit {

std::string splice(const ir::Program& program, const std::vector<ir::Outline>& outlines, bool fixedForm);

} // namespace narabi::emit
