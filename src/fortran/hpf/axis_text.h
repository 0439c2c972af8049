// The integer expressions in an axis, which are text. An empty one is unusable, as is all made from it.
#pragma once

#include "ir/placement.h"

#include <functional>

namespace narabi::fortran::hpf {

using Axes = std::vector<ir::Placement::Axis>;

/// `text` with each name replaced by what `change` makes of it; empty if that is empty for any.
std::string withNames(const std::string& text,
                      const std::function<std::string(const std::string& name, bool isCall)>& change);

std::string times(const std::string& a, const std::string& b);
std::string plus(const std::string& a, const std::string& b);
std::string minus(const std::string& a, const std::string& b);

/// Keeps only the expressions for which `usable` holds. Mappings are advice, so an axis that lacks any is cut
/// by the array's own bounds.
Axes restricted(Axes axes, const std::function<bool(const std::string&)>& usable);

/// With no expression that names anything, but for tables.
Axes withoutNames(Axes axes);

bool spreads(const Axes& axes);

/// Cuts each dimension into blocks.
Axes blocksOfEach(int rank);

/// A sentence.
std::string describe(const Axes& axes);

} // namespace narabi::fortran::hpf
