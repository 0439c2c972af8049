#pragma once

#include <algorithm>
#include <cstdlib>

namespace narabi {

/// The positive number with which a variable starts, or 0.
inline int countInEnvironment(const char* name) {
  const char* text = std::getenv(name);
  return text ? static_cast<int>(std::clamp(std::strtol(text, nullptr, 10), 0L, 1L << 20)) : 0;
}

} // namespace narabi
