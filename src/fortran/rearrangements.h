// MATMUL, RESHAPE, PACK and UNPACK as loops that ranks can share. libgfortran is faster on one rank, so they
// are lowered only for mapped arrays.
#pragma once

#include "fortran/storing.h"

namespace narabi::fortran {

bool isRearrangement(const std::string& name);

/// A call that is the whole right side of an assignment.
ir::Block lowerRearrangement(const Storing& call);

/// A call anywhere else.
Value lowerRearrangement(const std::string& name, ir::Type type, const std::vector<Argument>& arguments,
                         Surroundings& surroundings);

/// The vector that holds these integers.
Value listOf(const std::vector<ir::Expr>& elements);

} // namespace narabi::fortran
