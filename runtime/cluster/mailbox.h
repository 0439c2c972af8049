// A queue of pieces from one rank to another on the same node, in the receiver's shared window.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace narabi::cluster {

/// One end of the queue.
class Mailbox {
public:
  /// Small enough that one piece is unpacked while the next is packed.
  static constexpr int64_t PieceBytes = 8192;
  /// Two cache lines, which processors fetch together.
  static constexpr size_t Alignment = 128;

  static constexpr size_t bytesFor(unsigned slots) { return sizeof(Receipts) + slots * sizeof(Slot); }

  Mailbox() = default;
  /// `slotCount` is a power of two.
  Mailbox(char* memory, unsigned slotCount)
      : receipts(reinterpret_cast<Receipts*>(memory)), slots(reinterpret_cast<Slot*>(receipts + 1)),
        slotCount(slotCount) {}

  explicit operator bool() const { return slots != nullptr; }

  /// Called by the receiver, before either end is used.
  void initialize() {
    new (receipts) Receipts;
    for (unsigned slot = 0; slot < slotCount; ++slot)
      new (slots + slot) Slot;
  }

  /// Where to pack the next piece, or null if the queue is full.
  char* vacancy() {
    // The receiver's count is read only when it matters, since that moves a cache line.
    if (passed - knownTaken == slotCount)
      knownTaken = receipts->taken.load(std::memory_order_acquire);
    return passed - knownTaken == slotCount ? nullptr : next().piece;
  }
  void post() {
    Slot& slot = next();
    slot.number.store(++passed, std::memory_order_release);
  }

  /// The next piece, or null if it has not come.
  const char* arrival() {
    return next().number.load(std::memory_order_acquire) > passed ? next().piece : nullptr;
  }
  void take() { receipts->taken.store(++passed, std::memory_order_release); }

  /// The next piece's length, for ends that do not both know it.
  int64_t& statedBytes() { return next().bytes; }

private:
  struct alignas(Alignment) Receipts {
    std::atomic<uint64_t> taken = 0;
  };
  /// A short piece arrives in the same cache line as its number.
  struct alignas(Alignment) Slot {
    std::atomic<uint64_t> number = 0;
    int64_t bytes = 0;
    alignas(16) char piece[PieceBytes];
  };

  Slot& next() { return slots[passed & (slotCount - 1)]; }

  Receipts* receipts = nullptr;
  Slot* slots = nullptr;
  unsigned slotCount = 0;
  uint64_t passed = 0; ///< Pieces that this end has posted, or taken.
  uint64_t knownTaken = 0;
};

} // namespace narabi::cluster
