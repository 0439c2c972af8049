// Serial programs, too, time themselves with omp_get_wtime.
#include "results.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names.
extern "C" {

int omp_get_level();
double __real_omp_get_wtime_();

double __wrap_omp_get_wtime_() {
  using namespace narabi::outside;
  double seconds = __real_omp_get_wtime_();
  // Threads cannot communicate.
  if (!isAlone() && omp_get_level() == 0)
    share({&seconds});
  return seconds;
}
}
// NOLINTEND(bugprone-reserved-identifier)
