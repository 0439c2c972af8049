#include "schedule.h"

#include "mailbox.h"
#include "recurring.h"
#include "savings.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sched.h>
#include <string_view>

namespace narabi::cluster {
namespace {

/// Otherwise each of the sender's runs is a message. The receiver's runs may differ, so it is told each
/// length.
bool fuses = true;

/// One direction between this rank and a peer. It carries a message in pieces, through a mailbox or by MPI.
class Channel {
public:
  Mailbox mailbox;
  NarabiLink link{};
  int64_t mpiPieceBytes = 0;

  void open(const Message& next, char* const* addresses) {
    arrays = addresses;
    patch = next.patches.data();
    intoPatch = 0;
    left = next.bytes;
  }

  bool finished() const { return left == 0 && !link.busy; }

  // Each moves one piece if it can do so without waiting, and says whether it did.
  bool send() { return left != 0 && (mailbox ? sendToMailbox() : sendByMpi()); }
  bool receive(Merge merge, bool inTurn) {
    return left != 0 && (mailbox ? inTurn && receiveFromMailbox(merge) : receiveByMpi(merge, inTurn));
  }

private:
  /// Moves on by `bytes`, and calls visit(from, bytes, done) for the part of each patch that they cover.
  template <class Visit> void advance(int64_t bytes, Visit visit) {
    left -= bytes;
    for (int64_t done = 0; done < bytes;) {
      const int64_t part = std::min(bytes - done, patch->bytes - intoPatch);
      visit(intoPatch, part, done);
      done += part;
      intoPatch += part;
      if (intoPatch == patch->bytes) {
        ++patch;
        intoPatch = 0;
      }
    }
  }

  void packPiece(char* piece, int64_t bytes) {
    advance(bytes, [&](int64_t from, int64_t part, int64_t done) {
      pack(*patch, arrays, from, part, piece + done);
    });
  }

  void unpackPiece(const char* piece, int64_t bytes, Merge merge) {
    advance(bytes, [&](int64_t from, int64_t part, int64_t done) {
      unpack(*patch, arrays, from, part, piece + done, merge);
    });
  }

  void skipPiece(int64_t bytes) {
    advance(bytes, [](int64_t, int64_t, int64_t) {});
  }

  int64_t bytesToSend(int64_t most) { return std::min(fuses ? left : leftOfRun(), most); }

  [[gnu::cold]] int64_t leftOfRun() {
    while (patch->bytes == 0)
      ++patch;
    return patch->runBytes - intoPatch % patch->runBytes;
  }

  bool sendToMailbox() {
    char* piece = mailbox.vacancy();
    if (!piece)
      return false;
    const int64_t bytes = bytesToSend(Mailbox::PieceBytes);
    packPiece(piece, bytes);
    if (!fuses)
      mailbox.statedBytes() = bytes;
    mailbox.post();
    return true;
  }

  bool receiveFromMailbox(Merge merge) {
    const char* piece = mailbox.arrival();
    if (!piece)
      return false;
    unpackPiece(piece, fuses ? std::min(left, Mailbox::PieceBytes) : mailbox.statedBytes(), merge);
    mailbox.take();
    return true;
  }

  /// Where MPI is to find or put the next piece: in the array itself, if that is allowed and needs no
  /// packing.
  char* placeForMpi(int64_t bytes, bool mayUseArray) {
    buffered = !mayUseArray || !patch->levels.empty() || patch->bytes - intoPatch < bytes;
    if (!buffered)
      return arrays[patch->array] + patch->offset + intoPatch;
    if (std::ssize(buffer) < bytes) {
      dropTransfersOf(link);
      buffer.resize(std::bit_ceil<size_t>(bytes));
    }
    return buffer.data();
  }

  void startPiece(char* piece, int64_t bytes) {
    link.bytes = static_cast<int>(bytes);
    startTransfer({&link, piece, link.bytes, buffered ? Storage::Buffer : Storage::Array});
  }

  bool sendByMpi() {
    if (link.busy)
      return false;
    const int64_t bytes = bytesToSend(mpiPieceBytes);
    char* piece = placeForMpi(bytes, true);
    buffered ? packPiece(piece, bytes) : skipPiece(bytes);
    startPiece(piece, bytes);
    return true;
  }

  bool receiveByMpi(Merge merge, bool inTurn) {
    if (const int64_t most = std::min(left, mpiPieceBytes); !requested)
      startPiece(placeForMpi(most, merge == Merge::Replace), most);
    else if (link.busy || !inTurn)
      return false;
    else
      buffered ? unpackPiece(buffer.data(), link.bytes, merge) : skipPiece(link.bytes);
    requested = !requested;
    return true;
  }

  char* const* arrays = nullptr;
  const Patch* patch = nullptr;
  int64_t intoPatch = 0, left = 0;

  bool requested = false; ///< MPI has been asked for the next piece.
  bool buffered = false;
  std::vector<char> buffer;
};

// By peer. They are never freed, since exit handlers communicate.
Channel* outgoing;
Channel* incoming;

bool windowsAreWanted() {
  const char* setting = std::getenv("NARABI_SHARED_WINDOW");
  return !narabi_mpi_is_simulated() && !(setting && std::string_view(setting) == "off");
}

/// Each rank's window holds a mailbox for each neighbour.
void openMailboxes(int rank, int size) {
  std::vector<int> neighbours(size);
  neighbours.resize(narabi_mpi_find_neighbours(neighbours.data()));
  const size_t count = neighbours.size();
  constexpr size_t SlotsInWindow = 256;
  const unsigned slots = std::bit_floor(std::clamp<size_t>(SlotsInWindow / count, 2, 16));
  std::vector<char*> windows(count);
  if (count == 1 ||
      !narabi_mpi_open_windows(count * Mailbox::bytesFor(slots) + Mailbox::Alignment, windows.data()))
    return;

  const auto mailbox = [&](size_t sender, size_t receiver) {
    char* window = windows[receiver];
    window += -reinterpret_cast<uintptr_t>(window) % Mailbox::Alignment;
    return Mailbox(window + sender * Mailbox::bytesFor(slots), slots);
  };
  const size_t self = std::ranges::find(neighbours, rank) - neighbours.begin();
  for (size_t other = 0; other < count; ++other) {
    if (other == self)
      continue;
    outgoing[neighbours[other]].mailbox = mailbox(self, other);
    incoming[neighbours[other]].mailbox = mailbox(other, self);
    incoming[neighbours[other]].mailbox.initialize();
  }
  narabi_mpi_wait_for_neighbours();
}

/// Spins at first, and then offers the core to other ranks, which may be the ones that are awaited.
void idle(int64_t turns, bool awaitsMpi) {
  const bool spins = turns < (awaitsMpi ? 64 : 512);
  if (awaitsMpi || (!spins && turns % 16 == 0))
    narabi_mpi_poll();
  if (!spins)
    sched_yield();
#ifdef __x86_64__
  else if (!awaitsMpi)
    __builtin_ia32_pause();
#endif
}

void open(const Schedule& schedule, char* const* arrays) {
  for (const Message& message : schedule.sends)
    outgoing[message.peer].open(message, arrays);
  for (const Message& message : schedule.receives)
    incoming[message.peer].open(message, arrays);
}

[[gnu::cold]] int64_t runsIn(const Message& message) {
  int64_t runs = 0;
  for (const Patch& patch : message.patches)
    runs += patch.bytes == 0 ? 0 : patch.bytes / patch.runBytes;
  return runs;
}

struct Progress {
  bool moved = false, finished = true, awaitsMpi = false;

  void note(const Channel& channel) {
    finished &= channel.finished();
    awaitsMpi |= !channel.finished() && !channel.mailbox;
  }
};

/// Tries each channel once. None is waited for while another can move, so full queues cause no deadlock.
Progress moveOn(const Schedule& schedule) {
  Progress progress;
  for (const Message& message : schedule.sends) {
    progress.moved |= outgoing[message.peer].send();
    progress.note(outgoing[message.peer]);
  }
  bool inTurn = true;
  for (const Message& message : schedule.receives) {
    Channel& channel = incoming[message.peer];
    progress.moved |= channel.receive(schedule.merge, inTurn);
    inTurn &= schedule.merge == Merge::Replace || channel.finished();
    progress.note(channel);
  }
  return progress;
}

} // namespace

void Messages::add(int peer, Patch patch) {
  auto message = std::ranges::lower_bound(*this, peer, {}, &Message::peer);
  if (message == end() || message->peer != peer)
    message = insert(message, {peer});
  message->bytes += patch.bytes;
  message->patches.push_back(std::move(patch));
}

void connect(int rank, int size) {
  fuses = uses(Saving::Fusion);
  outgoing = new Channel[size];
  incoming = new Channel[size];
  // A power of two, so that no piece ends inside a number that is to be added.
  constexpr size_t BufferBytes = 8 << 20;
  const auto pieceBytes = std::bit_floor(std::clamp<size_t>(BufferBytes / size, 32 << 10, 512 << 10));
  for (int peer = 0; peer < size; ++peer) {
    outgoing[peer].mpiPieceBytes = incoming[peer].mpiPieceBytes = static_cast<int64_t>(pieceBytes);
    outgoing[peer].link.peer = incoming[peer].link.peer = peer;
    outgoing[peer].link.isSend = true;
    incoming[peer].link.mayBeShort = !fuses;
  }
  if (size > 1 && windowsAreWanted())
    openMailboxes(rank, size);
}

void executeUncounted(const Schedule& schedule, char* const* arrays) {
  open(schedule, arrays);
  complete(schedule);
}

void launch(const Schedule& schedule, char* const* arrays) {
  for (const Message& message : schedule.sends) {
    traffic.messages += fuses ? 1 : runsIn(message);
    traffic.bytes += message.bytes;
  }
  open(schedule, arrays);
  for (Progress progress{.moved = true, .finished = false}; progress.moved && !progress.finished;)
    progress = moveOn(schedule);
}

void complete(const Schedule& schedule) {
  int64_t idleTurns = 0;
  for (Progress progress = moveOn(schedule); !progress.finished; progress = moveOn(schedule)) {
    if (progress.moved)
      idleTurns = 0;
    else
      idle(idleTurns++, progress.awaitsMpi);
  }
}

} // namespace narabi::cluster
