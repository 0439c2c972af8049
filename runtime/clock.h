#pragma once

#include <cstdint>
#include <ctime>

namespace narabi {

inline int64_t nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

} // namespace narabi
