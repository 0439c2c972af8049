// Starts MPI messages, and keeps persistent requests for those that recur.
//
// A persistent request matches a plain one, so each rank decides alone.
#pragma once

#include "transport.h"

namespace narabi::cluster {

/// A piece lies in its link's buffer, or else in an array.
enum class Storage { Buffer, Array };

struct Transfer {
  NarabiLink* link;
  char* place;
  int bytes;
  Storage storage;

  bool operator==(const Transfer&) const = default;
};

void startLongTransfer(const Transfer& transfer);

inline void startTransfer(const Transfer& transfer) {
  // Open MPI sends this much with no request at all, which is faster than starting a persistent one.
  constexpr int MostInlineBytes = 256;
  if (transfer.bytes <= MostInlineBytes)
    narabi_mpi_transfer(transfer.link, transfer.place, transfer.bytes);
  else
    startLongTransfer(transfer);
}

/// Must be called before a link's buffer is freed.
void dropTransfersOf(const NarabiLink& link);

/// How many persistent requests this rank holds.
int keptTransfers();

} // namespace narabi::cluster
