#include "cpu.h"

#include "environment.h"

#include <algorithm>

#ifdef __x86_64__
#include <cpuid.h>
#endif

alignas(64) int32_t narabi_vector_level = 0;

namespace narabi {
namespace {

#ifdef __x86_64__
struct CpuidLeaf {
  unsigned a = 0, b = 0, c = 0, d = 0;
  explicit CpuidLeaf(unsigned leaf) { __get_cpuid_count(leaf, 0, &a, &b, &c, &d); }
};

bool hasAll(unsigned bits, unsigned wanted) {
  return (bits & wanted) == wanted;
}

int hardwareLevel() {
  constexpr unsigned basicV3 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B |
                               bit_FMA | bit_MOVBE | bit_OSXSAVE | bit_AVX | bit_F16C;
  constexpr unsigned extendedV3 = bit_BMI | bit_AVX2 | bit_BMI2;
  constexpr unsigned extendedV4 = bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL;
  constexpr unsigned ymmRegisters = 0x06;
  constexpr unsigned zmmRegisters = 0xe6;

  const unsigned extended = CpuidLeaf(7).b;
  if (!hasAll(CpuidLeaf(1).c, basicV3) || !hasAll(extended, extendedV3) ||
      !hasAll(CpuidLeaf(0x80000001).c, bit_LZCNT))
    return 1;

  unsigned savedBySystem = 0;
  asm volatile("xgetbv" : "=a"(savedBySystem) : "c"(0) : "edx");
  if (!hasAll(savedBySystem, ymmRegisters))
    return 1;
  return hasAll(extended, extendedV4) && hasAll(savedBySystem, zmmRegisters) ? 3 : 2;
}
#else
int hardwareLevel() {
  return 1;
}
#endif

} // namespace

int detectVectorLevel() {
  const int limit = countInEnvironment("NARABI_VECTOR_LEVEL");
  const int level = limit > 0 ? std::min(limit, hardwareLevel()) : hardwareLevel();
  std::atomic_ref(narabi_vector_level).store(level, std::memory_order_relaxed);
  return level;
}

} // namespace narabi
