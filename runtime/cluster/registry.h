// The spread arrays, by address. All other storage is whole.
#pragma once

#include "fetch.h"

#include <atomic>

namespace narabi::cluster {

/// The single elements that were fetched last, and how many were.
class FetchedElements {
public:
  int64_t count() const { return fetches; }
  bool holds(int64_t element) const {
    const auto end = latest.begin() + std::min(fetches, Remembered);
    return std::find(latest.begin(), end, element) != end;
  }
  void add(int64_t element) { latest[fetches++ % Remembered] = element; }
  void clear() { fetches = 0; }

private:
  static constexpr int64_t Remembered = 16;
  int64_t fetches = 0;
  std::array<int64_t, Remembered> latest{};
};

struct SpreadArray {
  int64_t address, bytes;
  Spread state;
  FetchedElements elements; ///< Since the last shared write.

  NarabiLifetime lifetime;
  size_t frame;     ///< Counted from 1, or 0 if it outlives all frames.
  int64_t order;    ///< Sorts arrays in the same way on all ranks, as addresses do not.
  int64_t contents; ///< Changes with each shared write.
  Box changed;      ///< Around all that has been written since it was whole. All ranks still hold the rest.

  const Ownership& owners() const { return *state.owners; }

  /// Notes a shared write.
  void changeTo(const Spread& written, const Box& changes) {
    changed.enclose(changes);
    state = written;
    elements.clear();
    contents = newIdentity();
  }
};

/// Rises whenever an entry is added or ended.
inline std::atomic<int64_t> registryChanges = 0;
inline int64_t currentRegistryVersion() {
  return registryChanges.load(std::memory_order_relaxed);
}

/// The first spread array that overlaps the bytes, or null. Local code sees none.
SpreadArray* findSpread(int64_t address, int64_t bytes = 1);
/// The entry of this array, or of one that it is a section of, or null. Any other view of its storage is made
/// whole.
SpreadArray* claim(const ArrayWords& array);
/// Registers an array that is whole.
void addSpread(const ArrayWords& array, const Spread& state, const Box& changes);

/// These end the entry.
void makeWhole(SpreadArray& array);
void forget(SpreadArray& array);
/// Ends the entry that starts at an address, and says whether there was one. Any thread may call this, at any
/// time.
bool forgetFreed(const void* address);

/// The frame with which anything said of the array ends, or 0 for none.
size_t frameFor(const ArrayWords& array);

void enterFrame();
void leaveFrame();

} // namespace narabi::cluster
