// What the user's flags allow and what they already achieve.
#pragma once

#include <string>

namespace narabi::optimize {

enum class FloatingPoint { Reorder, Strict };

struct Settings {
  FloatingPoint floatingPoint = FloatingPoint::Reorder;
  /// Transform every loop that may be transformed, however short. For testing.
  bool ignoreCost = false;
  /// The user's own text is auto-vectorised in full (-O3, -Ofast or -ftree-vectorize).
  bool userVectorises = false;
  /// The user named the CPU, so kernels are compiled once, for it, and not once for each vector width.
  bool userNamedCpu = false;
  /// If not empty, nothing is transformed, and this sentence says why.
  std::string disabledBecause;
};

} // namespace narabi::optimize
