// cluster_runtime FIRST_SEED PROGRAMS, under mpirun.

#include "model.h"
#include "savings.h"
#include "world.h"

#include <cstdlib>

int main(int count, char** arguments) {
  CHECK(count == 3);
  testTransport();
  // The cases' counts assume that every rank has a part, and that messages are fused.
  if (narabi::cluster::size() <= 7 && uses(narabi::cluster::Saving::Fusion))
    testCases();
  const uint64_t first = std::strtoull(arguments[1], nullptr, 10);
  for (uint64_t seed = first; seed < first + std::strtoull(arguments[2], nullptr, 10); ++seed)
    testAtRandom(seed);
}
