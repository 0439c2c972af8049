#include "recurring.h"

#include "registry.h"
#include "savings.h"

#include <algorithm>
#include <array>
#include <bit>

namespace narabi::cluster {
namespace {

/// A transfer is set up when it has recurred this often.
constexpr int CreditToKeep = 2;
/// It loses its slot when others have wanted that this often, so that rivals do not set up in turn.
constexpr int MostCredit = 4;

/// A request is bound to its memory, so it may be fired only while that is known to be the same allocation: a
/// buffer until it is dropped, and a spread array until the registry changes.
constexpr int64_t UntilDropped = -1;

struct Slot {
  enum State { Watched, Kept, Unfit };

  Transfer transfer{};
  int64_t version = 0;
  int credit = 0;
  State state = Watched;

  bool mayBeUnderWay() const { return state == Kept && transfer.link->busy; }
};

constinit std::array<Slot, NarabiKeptTransfers> slots{};
int keptCount = 0;
/// The registry's version when a request on an array was last set up, if any may be left.
int64_t arraysVersion = UntilDropped;

int slotFor(const Transfer& transfer) {
  constexpr uint64_t Golden = 0x9e3779b97f4a7c15;
  constexpr int Bits = std::countr_zero<unsigned>(NarabiKeptTransfers);
  const uint64_t linkAndLength = (reinterpret_cast<uint64_t>(transfer.link) << 20) + transfer.bytes;
  const uint64_t mixed = reinterpret_cast<uint64_t>(transfer.place) * Golden ^ linkAndLength;
  return static_cast<int>(mixed * Golden >> (64 - Bits));
}

void drop(int index) {
  if (slots[index].state == Slot::Kept) {
    narabi_mpi_drop(index);
    --keptCount;
  }
  slots[index] = {};
}

template <class Test> void dropIf(Test test) {
  for (int index = 0; index < NarabiKeptTransfers; ++index)
    if (test(slots[index]) && !slots[index].mayBeUnderWay())
      drop(index);
}

/// Lets the library release what it holds of arrays that may have been freed.
void dropOutdated() {
  const int64_t version = currentRegistryVersion();
  if (arraysVersion == UntilDropped || arraysVersion == version)
    return;
  dropIf([&](const Slot& slot) { return slot.version != UntilDropped && slot.version != version; });
  arraysVersion = UntilDropped;
}

void keep(int index) {
  Slot& slot = slots[index];
  const auto& [link, place, bytes, storage] = slot.transfer;
  if (storage == Storage::Array) {
    if (!findSpread(reinterpret_cast<int64_t>(place))) {
      slot.state = Slot::Unfit;
      return;
    }
    arraysVersion = slot.version;
  }
  narabi_mpi_keep(index, link, place, bytes);
  slot.state = Slot::Kept;
  ++keptCount;
}

/// Notes one use, and says whether the slot has a request for it.
bool recurs(int index, const Transfer& transfer) {
  Slot& slot = slots[index];
  const int64_t version = transfer.storage == Storage::Array ? currentRegistryVersion() : UntilDropped;
  if (slot.transfer == transfer && slot.version == version) {
    slot.credit = std::min(slot.credit + 1, MostCredit);
    if (slot.state == Slot::Watched && slot.credit >= CreditToKeep)
      keep(index);
    return slot.state == Slot::Kept;
  }
  if (slot.credit > 0) {
    --slot.credit;
  } else if (!slot.mayBeUnderWay()) {
    drop(index);
    slot = {transfer, version};
  }
  return false;
}

} // namespace

void startLongTransfer(const Transfer& transfer) {
  // A simulation ends without a chance to free the requests.
  static const bool keeps = uses(Saving::Reuse) && !narabi_mpi_is_simulated();
  if (keeps) {
    dropOutdated();
    if (const int index = slotFor(transfer); recurs(index, transfer))
      return narabi_mpi_fire(index, transfer.link);
  }
  narabi_mpi_transfer(transfer.link, transfer.place, transfer.bytes);
}

void dropTransfersOf(const NarabiLink& link) {
  dropIf([&](const Slot& slot) { return slot.transfer.link == &link; });
}

int keptTransfers() {
  return keptCount;
}

} // namespace narabi::cluster
