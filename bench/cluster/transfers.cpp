// Times an exchange of packed bytes between two ranks, in each way that MPI offers to repeat one.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <mpi.h>
#include <vector>

namespace {

constexpr int MostBytes = 512 << 10;
int rank, peer;

/// Each way packs its own values, and unpacks and checks those of the peer.
class Exchange {
public:
  Exchange() {
    MPI_Group all;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, 1, &peer, &other);
    MPI_Group_free(&all);
    MPI_Win_allocate(MostBytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &epochMemory, &epochWindow);
    MPI_Win_allocate(2 * SlotBytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flagMemory, &flagWindow);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, flagWindow);
    std::memset(flagMemory, 0, 2 * SlotBytes);
    MPI_Win_sync(flagWindow);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  Exchange(const Exchange&) = delete;
  ~Exchange() {
    freeRequests();
    MPI_Win_unlock_all(flagWindow);
    MPI_Win_free(&flagWindow);
    MPI_Win_free(&epochWindow);
    MPI_Group_free(&other);
  }

  void resize(int newBytes) {
    freeRequests();
    bytes = newBytes;
    MPI_Recv_init(incoming.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &kept[0]);
    MPI_Send_init(outgoing.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &kept[1]);
  }

  /// In the executor's order: the send, and then the receive.
  template <bool KeepsSend, bool KeepsReceive> void byMessages() {
    std::array requests = kept;
    pack();
    KeepsSend ? MPI_Start(&requests[1])
              : MPI_Isend(outgoing.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[1]);
    KeepsReceive ? MPI_Start(&requests[0])
                 : MPI_Irecv(incoming.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    kept = {KeepsReceive ? requests[0] : kept[0], KeepsSend ? requests[1] : kept[1]};
    unpack(incoming.data());
  }

  void byPutInEpoch() {
    MPI_Win_post(other, 0, epochWindow);
    pack();
    MPI_Win_start(other, 0, epochWindow);
    MPI_Put(outgoing.data(), bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE, epochWindow);
    MPI_Win_complete(epochWindow);
    MPI_Win_wait(epochWindow);
    unpack(epochMemory);
  }

  /// The best case for puts: with two slots, the peer's own flag shows that the other slot is free. MPI does
  /// not order puts, so the data must be flushed before the flag goes.
  void byPutAndFlag() {
    const MPI_Aint slot = ++flag % 2 * SlotBytes;
    pack();
    MPI_Put(outgoing.data(), bytes, MPI_BYTE, peer, slot + FlagBytes, bytes, MPI_BYTE, flagWindow);
    MPI_Win_flush(peer, flagWindow);
    MPI_Put(&flag, 1, MPI_CHAR, peer, slot, 1, MPI_CHAR, flagWindow);
    MPI_Win_flush_local(peer, flagWindow);
    for (int found = 0; *static_cast<volatile unsigned char*>(flagMemory + slot) != flag;) {
      // Without hardware for it, a put arrives only while its target is in the library.
      MPI_Iprobe(peer, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
      MPI_Win_sync(flagWindow);
    }
    MPI_Win_sync(flagWindow);
    unpack(flagMemory + slot + FlagBytes);
  }

private:
  static constexpr MPI_Aint FlagBytes = 16, SlotBytes = 128 + MostBytes;

  void pack() {
    own.front() = own[bytes - 1] = ++turn;
    std::memcpy(outgoing.data(), own.data(), bytes);
  }

  void unpack(const unsigned char* arrived) {
    std::memcpy(theirs.data(), arrived, bytes);
    if (theirs.front() == turn && theirs[bytes - 1] == turn)
      return;
    std::fprintf(stderr, "transfers: %d bytes did not arrive\n", bytes);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  void freeRequests() {
    for (MPI_Request& request : kept)
      if (request != MPI_REQUEST_NULL)
        MPI_Request_free(&request);
  }

  using Bytes = std::vector<unsigned char>;
  Bytes own = Bytes(MostBytes), theirs = own, outgoing = own, incoming = own;
  int bytes = 0;
  unsigned char turn = 0, flag = 0;
  std::array<MPI_Request, 2> kept{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Group other{};
  MPI_Win epochWindow{}, flagWindow{};
  unsigned char *epochMemory = nullptr, *flagMemory = nullptr;
};

struct Way {
  const char* name;
  void (Exchange::*run)();
};
constexpr std::array Ways{
    Way{"plain", &Exchange::byMessages<false, false>}, Way{"persistent", &Exchange::byMessages<true, true>},
    Way{"receive only", &Exchange::byMessages<false, true>}, Way{"put, epoch", &Exchange::byPutInEpoch},
    Way{"put, flag", &Exchange::byPutAndFlag}};

double nanosecondsFor(Exchange& exchange, const Way& way, int repeats) {
  MPI_Barrier(MPI_COMM_WORLD);
  (exchange.*way.run)();
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat)
    (exchange.*way.run)();
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return time.count() / repeats;
}

/// Many short trials, so that some are undisturbed on a busy machine.
void compare(Exchange& exchange, int bytes) {
  constexpr double TrialNanoseconds = 200'000;
  exchange.resize(bytes);
  std::array<double, Ways.size()> best{};
  best.fill(TrialNanoseconds);
  for (int trial = 0; trial < 30; ++trial) {
    for (size_t way = 0; way < Ways.size(); ++way) {
      int repeats = std::max(4, static_cast<int>(TrialNanoseconds / best[way]));
      MPI_Bcast(&repeats, 1, MPI_INT, 0, MPI_COMM_WORLD);
      const double time = nanosecondsFor(exchange, Ways[way], repeats);
      best[way] = trial == 0 ? time : std::min(best[way], time);
    }
  }
  if (rank != 0)
    return;
  std::printf("%8d", bytes);
  for (const double time : best)
    std::printf(" %13.0f", time);
  std::printf("\n");
}

} // namespace

int main() {
  int ranks = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) {
    std::fprintf(stderr, "transfers: needs two ranks\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  peer = 1 - rank;
  if (rank == 0) {
    std::printf("%8s", "bytes");
    for (const Way& way : Ways)
      std::printf(" %13s", way.name);
    std::printf("\n");
  }
  {
    Exchange exchange;
    for (const int bytes : {8, 128, 512, 2048, 8192, 32768, 131072, MostBytes})
      compare(exchange, bytes);
  }
  MPI_Finalize();
}
