#pragma once

#include "ir/stmt.h"

namespace narabi::fortran {

/// Thrown while lowering a statement that narabi does not understand. It never crosses Flang's own frames.
struct Unsupported {
  ir::Obstacle obstacle;
};

[[noreturn]] inline void unsupported(std::string reason, std::string advice = "") {
  throw Unsupported{{std::move(reason), std::move(advice)}};
}

} // namespace narabi::fortran
