// Which vector instructions this process may use.
#pragma once

#include <atomic>

namespace narabi {

/// 0 until the first call of vectorLevel.
[[gnu::visibility("hidden")]] extern std::atomic<int> knownVectorLevel;

/// Asks the CPU and NARABI_VECTOR_LEVEL, and remembers the answer.
[[gnu::cold]] int detectVectorLevel();

/// 1: the CPU family's baseline. 2: x86-64-v3. 3: x86-64-v4.
[[gnu::always_inline]] inline int vectorLevel() {
  const int level = knownVectorLevel.load(std::memory_order_relaxed);
  return level != 0 ? level : detectVectorLevel();
}

} // namespace narabi
