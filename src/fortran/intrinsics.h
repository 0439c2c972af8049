// The meaning of the intrinsic functions that narabi understands.
#pragma once

#include "fortran/arrays.h"

namespace narabi::fortran {

struct Argument {
  std::string keyword; ///< Empty if it is given by position.
  Value value;
};

bool isKnownIntrinsic(const std::string& name);
bool isReductionIntrinsic(const std::string& name);

/// The call of a known intrinsic whose result has type `type`.
Value lowerIntrinsic(const std::string& name, ir::Type type, const std::vector<Argument>& arguments,
                     Surroundings& surroundings);

/// Arguments in the order of `keywords`; null where absent.
std::vector<const Value*> bindArguments(const std::string& name, const std::vector<Argument>& arguments,
                                        const std::vector<std::string>& keywords);

/// A constant DIM= argument, counted from 0.
int dimensionArgument(const Value& dim, int rank);

Value lowerReduction(const std::string& name, ir::Type type, std::vector<Argument> arguments,
                     Surroundings& surroundings);

} // namespace narabi::fortran
