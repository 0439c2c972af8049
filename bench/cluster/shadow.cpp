// Times the exchange of a strided face between two ranks, against packing it for MPI_Isend, and what a nest
// costs when it has nothing to send.

#include "narabi_cluster.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <mpi.h>
#include <vector>

namespace {

/// Each rank owns half of the rows, so a face is one row.
constexpr int64_t Rows = 8;

template <class Step> double nanosecondsFor(int64_t repeats, Step step) {
  MPI_Barrier(MPI_COMM_WORLD);
  const auto start = std::chrono::steady_clock::now();
  for (int64_t repeat = 0; repeat < repeats; ++repeat)
    step();
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return time.count() / static_cast<double>(repeats);
}

/// A loop over the rows that writes the array, and reads the rows within `reach`.
std::vector<int64_t> requestFor(const std::vector<double>& array, int64_t reach) {
  const int64_t columns = std::ssize(array) / Rows;
  const auto address = reinterpret_cast<int64_t>(array.data());
  // clang-format off
  return {reach, 1, 1, 2, 0, -1,
          1, Rows, 1, 0,
          address, sizeof(double), NarabiLasting, 2, 1, 0,   1, Rows, 0, 1, columns, 0,   0, 1, 0, 1, Rows, 0, 0, 0,
          0, NarabiWrite, 0, 0, 0,   0, 1, 0, 0,            -1, 0, 1, columns,
          0, NarabiRead,  0, 0, 0,   0, 1, -reach, reach,   -1, 0, 1, columns};
  // clang-format on
}

void runNest(const std::vector<int64_t>& request) {
  int64_t strips = 0, range[3];
  narabi_begin_nest(request.data(), &strips);
  narabi_next_strip(range);
  narabi_end_nest();
}

void compare(int columns, int rank) {
  std::vector<double> array(Rows * columns, 1), outgoing(columns), incoming(columns);
  const auto byHand = [&] {
    MPI_Request requests[2];
    MPI_Irecv(incoming.data(), columns, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    for (int column = 0; column < columns; ++column)
      outgoing[column] = array[column * Rows + Rows / 2 - 1 + rank];
    MPI_Isend(outgoing.data(), columns, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int column = 0; column < columns; ++column)
      array[column * Rows + Rows / 2 - rank] = incoming[column];
  };
  const std::vector<int64_t> stencil = requestFor(array, 1), local = requestFor(array, 0);

  // Many short trials, so that some are undisturbed on a busy machine.
  const int64_t repeats = std::max(100'000 / (columns + 100), 2);
  double hand = 1e30, runtime = 1e30, idle = 1e30;
  for (int trial = 0; trial < 40; ++trial) {
    hand = std::min(hand, nanosecondsFor(repeats, byHand));
    runtime = std::min(runtime, nanosecondsFor(repeats, [&] { runNest(stencil); }));
    idle = std::min(idle, nanosecondsFor(200, [&] { runNest(local); }));
  }
  if (rank == 0)
    std::printf("%8d %12.0f %12.0f %8.2f %16.0f\n", columns, hand, runtime, hand / runtime, idle);

  const auto address = reinterpret_cast<int64_t>(array.data());
  narabi_make_whole(&address);
}

} // namespace

int main() {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::printf("%8s %12s %12s %8s %16s\n", "values", "Isend, ns", "narabi, ns", "ratio", "no message, ns");
  for (const int columns : {1, 16, 256, 1024, 4096, 65536})
    compare(columns, rank);
  MPI_Finalize();
}
