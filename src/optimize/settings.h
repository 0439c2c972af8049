// What the user's flags allow and what they already achieve.
#pragma once

#include <string>

namespace narabi::optimize {

/// Each promises what those before it do. Reproducible is Strict, once sums have been put in a fixed order.
enum class FloatingPoint { Reorder, Reproducible, Strict };

/// Ways to save communication, which can be turned off to measure them.
enum class Saving { Split, PartialSums, RunAhead, Overlap };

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
  unsigned withoutSavings = 0; ///< A bit for each.

  bool mayReorder() const { return floatingPoint == FloatingPoint::Reorder; }
  bool uses(Saving saving) const { return (withoutSavings >> static_cast<int>(saving) & 1) == 0; }
};

} // namespace narabi::optimize
