#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace narabi::cluster {

/// Tells any thread, without a lock, that an address is surely not in a set. It needs no construction, so it
/// works before and after main.
class AddressFilter {
public:
  void add(int64_t address) { ++counts[slotOf(address)]; }
  void remove(int64_t address) { --counts[slotOf(address)]; }
  bool mayHold(int64_t address) const { return counts[slotOf(address)].load(std::memory_order_relaxed) != 0; }

private:
  static constexpr int Bits = 11;
  static size_t slotOf(int64_t address) {
    return static_cast<uint64_t>(address) * 0x9e3779b97f4a7c15 >> (64 - Bits);
  }

  std::array<std::atomic<uint32_t>, 1 << Bits> counts{};
};

} // namespace narabi::cluster
