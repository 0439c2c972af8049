// Programs are linked with --wrap for these functions, so that their own calls come here.

#include "address_filter.h"
#include "registry.h"

#include <cstdlib>
#include <malloc.h>
#include <mutex>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names.
extern "C" {
void* __real_malloc(size_t bytes);
void* __real_realloc(void* block, size_t bytes);
void __real_free(void* block);
}

namespace narabi::cluster {
namespace {

/// A block that the system refuses to promise, being larger than the node's memory. A rank touches only its
/// part.
struct GiantBlock {
  void* address;
  size_t bytes;
};

constinit AddressFilter giantStarts;
constinit std::mutex giantLock;
constinit std::array<GiantBlock, 1024> giantBlocks{};

GiantBlock* findGiant(const void* address) {
  const auto block = std::ranges::find(giantBlocks, address, &GiantBlock::address);
  return block == giantBlocks.end() ? nullptr : &*block;
}

void* allocateGiant(size_t bytes) {
  const std::scoped_lock guard(giantLock);
  GiantBlock* unused = findGiant(nullptr);
  if (!unused)
    return nullptr;
  void* address =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == MAP_FAILED)
    return nullptr;
  *unused = {address, bytes};
  giantStarts.add(reinterpret_cast<int64_t>(address));
  return address;
}

/// The size of a giant block, or 0 for any other.
size_t giantBytes(const void* address) {
  if (!address || !giantStarts.mayHold(reinterpret_cast<int64_t>(address)))
    return 0;
  const std::scoped_lock guard(giantLock);
  const GiantBlock* block = findGiant(address);
  return block ? block->bytes : 0;
}

/// Moving pages, unlike copying them, does not touch those of other ranks. A size of 0 frees the block.
void* resizeGiant(void* address, size_t bytes) {
  const std::scoped_lock guard(giantLock);
  GiantBlock& block = *findGiant(address);
  void* moved = nullptr;
  if (bytes == 0)
    munmap(address, block.bytes);
  else if (moved = mremap(address, block.bytes, bytes, MREMAP_MAYMOVE); moved == MAP_FAILED)
    return nullptr;
  giantStarts.remove(reinterpret_cast<int64_t>(address));
  if (moved)
    giantStarts.add(reinterpret_cast<int64_t>(moved));
  block = {moved, bytes};
  return moved;
}

/// malloc maps larger blocks afresh. Smaller ones reuse the heap, which aligned blocks would fragment.
constinit std::atomic<size_t> largestOnHeap = 128 << 10;

void noteFreed(void* block) {
  constexpr size_t MostOnHeap = 32 << 20;
  if (const size_t bytes = malloc_usable_size(block); bytes > largestOnHeap && bytes <= MostOnHeap)
    largestOnHeap = bytes;
}

/// malloc starts all large blocks at one place in a page, so that arrays of one shape compete for the same
/// sets of the cache. Different alignments move them apart, and leave them fit for any `free`.
void* allocateStaggered(size_t bytes) {
  static constinit std::atomic<unsigned> turn = 0;
  constexpr unsigned Alignments = 7;
  return memalign(size_t{64} << turn.fetch_add(1, std::memory_order_relaxed) % Alignments, bytes);
}

} // namespace
} // namespace narabi::cluster

using namespace narabi::cluster;

extern "C" void* __wrap_malloc(size_t bytes) {
  constexpr size_t LeastGiantBytes = size_t{1} << 28;
  void* block = bytes <= largestOnHeap ? __real_malloc(bytes) : allocateStaggered(bytes);
  return block || bytes < LeastGiantBytes ? block : allocateGiant(bytes);
}

extern "C" void __wrap_free(void* block) {
  forgetFreed(block);
  if (giantBytes(block) != 0) {
    resizeGiant(block, 0);
  } else {
    noteFreed(block);
    __real_free(block);
  }
}

extern "C" void* __wrap_realloc(void* block, size_t bytes) {
  if (!block)
    return __wrap_malloc(bytes);
  // Only an assignment to all of a spread array reallocates it, so its contents need not be kept.
  if (forgetFreed(block)) {
    __wrap_free(block);
    return __wrap_malloc(bytes);
  }
  return giantBytes(block) != 0 ? resizeGiant(block, bytes) : __real_realloc(block, bytes);
}
// NOLINTEND(bugprone-reserved-identifier)
