// cluster_runtime FIRST_SEED PROGRAMS, under mpirun.

#include "model.h"
#include "world.h"

#include <cstdlib>

int main(int count, char** arguments) {
  CHECK(count == 3);
  // The cases' counts assume that every rank has a part.
  if (narabi::cluster::size() <= 7)
    testCases();
  const uint64_t first = std::strtoull(arguments[1], nullptr, 10);
  for (uint64_t seed = first; seed < first + std::strtoull(arguments[2], nullptr, 10); ++seed)
    testAtRandom(seed);
}
