// The calling thread's floating-point modes and exception flags.
#pragma once

#include <cstdint>

#ifndef __x86_64__
#include <cfenv>
#endif

// Everything here is inlined, so that a copy compiled for a wider CPU is never linked in its place.
#define NARABI_INLINE [[gnu::always_inline]] inline

namespace narabi {

struct VectorStatus {
  uint32_t flags; ///< Those that vector instructions can raise, and lowerFlags can lower.
  bool traps;
};

#ifdef __x86_64__
// <cfenv> is several times slower, and knows neither flush-to-zero nor the denormal flag.

struct FloatModes {
  uint32_t sse;
  uint16_t x87;
};

constexpr uint32_t AllFlags = 0x3f;
constexpr uint32_t OverflowOrInvalid = 0x09;

NARABI_INLINE uint32_t readMxcsr() {
  uint32_t value;
  asm volatile("stmxcsr %0" : "=m"(value) : : "memory");
  return value;
}

NARABI_INLINE void writeMxcsr(uint32_t value) {
  asm volatile("ldmxcsr %0" : : "m"(value) : "memory");
}

NARABI_INLINE VectorStatus vectorStatus() {
  constexpr uint32_t allMasked = 0x1f80;
  const uint32_t status = readMxcsr();
  return {status & AllFlags, (status & allMasked) != allMasked};
}

NARABI_INLINE FloatModes floatModes() {
  FloatModes modes{readMxcsr() & ~AllFlags, 0};
  asm volatile("fnstcw %0" : "=m"(modes.x87));
  return modes;
}

/// Also lowers every flag.
NARABI_INLINE void resetFloatStatus(FloatModes modes) {
  writeMxcsr(modes.sse);
  asm volatile("fnclex; fldcw %0" : : "m"(modes.x87) : "memory");
}

NARABI_INLINE uint32_t raisedFlags() {
  uint16_t x87;
  asm volatile("fnstsw %0" : "=a"(x87) : : "memory");
  return vectorStatus().flags | (x87 & AllFlags);
}

NARABI_INLINE void raiseFlags(uint32_t flags) {
  writeMxcsr(readMxcsr() | flags);
}

NARABI_INLINE void lowerFlags(uint32_t flags) {
  if (const uint32_t status = readMxcsr(); status & flags)
    writeMxcsr(status & ~flags);
}

#else

struct FloatModes {
  int rounding;
};

constexpr uint32_t OverflowOrInvalid = FE_OVERFLOW | FE_INVALID;

NARABI_INLINE FloatModes floatModes() {
  return {fegetround()};
}

NARABI_INLINE void resetFloatStatus(FloatModes modes) {
  fesetround(modes.rounding);
  feclearexcept(FE_ALL_EXCEPT);
}

NARABI_INLINE uint32_t raisedFlags() {
  return fetestexcept(FE_ALL_EXCEPT);
}

NARABI_INLINE VectorStatus vectorStatus() {
  return {raisedFlags(), fegetexcept() > 0};
}

NARABI_INLINE void raiseFlags(uint32_t flags) {
  feraiseexcept(static_cast<int>(flags));
}

NARABI_INLINE void lowerFlags(uint32_t flags) {
  feclearexcept(static_cast<int>(flags));
}

#endif

} // namespace narabi
