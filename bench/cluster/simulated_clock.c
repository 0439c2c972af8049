// Takes the place of libgfortran's SYSTEM_CLOCK, so that unchanged programs read SimGrid's time and not the
// host's.
#include <mpi.h>
#include <stdint.h>

void _gfortran_system_clock_8(int64_t* count, int64_t* rate, int64_t* most) {
  if (count)
    *count = (int64_t)(MPI_Wtime() * 1e9);
  if (rate)
    *rate = 1000000000;
  if (most)
    *most = INT64_MAX;
}
