// Stops a program that is not built for MPI when a launcher starts several copies of it. Each would repeat
// the whole of the work and write the same files. The link asks for this object by its one symbol.
#include "environment.h"

#include <cstdio>
#include <unistd.h>

extern "C" {

/// Present if some library, which the link step could not see into, has brought in MPI.
[[gnu::weak, gnu::visibility("default")]] int MPI_Init(int*, char***);

[[gnu::constructor]] void narabi_refuse_copies() {
  using narabi::countInEnvironment;
  if (MPI_Init || countInEnvironment("NARABI_COPIES"))
    return;
  // Open MPI, MPICH and its kin, and srun. The first two may run inside a step of the last.
  constexpr const char* launchers[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                          {"PMI_SIZE", "PMI_RANK"},
                                          {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
  for (const auto& [size, rank] : launchers) {
    const int copies = countInEnvironment(size);
    if (copies == 0)
      continue;
    if (copies == 1)
      return;
    if (countInEnvironment(rank) == 0)
      std::fprintf(stderr,
                   "narabi: this program was built without --mpi, but was started on %d ranks; link it with "
                   "--mpi, or set NARABI_COPIES=1 to run separate copies\n",
                   copies);
    else
      sleep(2); // A failure here would make the launcher end the first rank before it has spoken.
    _exit(1);
  }
}
}
