// Which vector instructions this process may use.
#pragma once

#include "narabi.h"

#include <atomic>

namespace narabi {

/// Asks the CPU and NARABI_VECTOR_LEVEL, and remembers the answer.
[[gnu::cold]] int detectVectorLevel();

/// 1: the CPU family's baseline. 2: x86-64-v3. 3: x86-64-v4.
[[gnu::always_inline]] inline int vectorLevel() {
  const int level = std::atomic_ref(narabi_vector_level).load(std::memory_order_relaxed);
  return level != 0 ? level : detectVectorLevel();
}

} // namespace narabi
