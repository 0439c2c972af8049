// Lets the test programs look at the ranks. Inputs/probe.f90 declares these, and serial_probe.c stands in for
// them.
#include "narabi_cluster.h"
#include "world.h"

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace cluster = narabi::cluster;

namespace {

void require(bool holds, const char* complaint, int detail) {
  if (holds)
    return;
  std::fprintf(stderr, "rank %d: %s %d\n", cluster::rank(), complaint, detail);
  cluster::abortJob(99);
}

} // namespace

extern "C" {

int probe_rank() {
  return cluster::rank();
}

int probe_is_last_rank() {
  return cluster::rank() == cluster::size() - 1;
}

void probe_agree(const char* data, size_t bytes) {
  static int calls = 0;
  const size_t own = std::hash<std::string_view>()({data, bytes});
  std::vector<size_t> all(cluster::size(), own);
  cluster::gatherOnAll(reinterpret_cast<char*>(all.data()), sizeof own);
  require(std::ranges::count(all, own) == cluster::size(), "the ranks disagree in check", ++calls);
}

/// Spreads a matrix by blocks of one dimension, counted from 1.
void probe_spread(const void* matrix, int elementBytes, int rows, int columns, int dimension) {
  const struct {
    NarabiArray array;
    NarabiDimension dimensions[2];
    NarabiAxis axis;
  } request{{reinterpret_cast<int64_t>(matrix), elementBytes, NarabiLasting, 2, 1},
            {{1, rows}, {1, columns}},
            {dimension - 1, 1, 0, 1, dimension == 1 ? rows : columns, 0, 0}};
  narabi_spread(&request.array.address);
}

/// Requires that the rank has touched little more than its share of the pages.
void probe_is_sparse(char* data, size_t bytes) {
  const auto pageBytes = static_cast<size_t>(getpagesize());
  std::vector<unsigned char> resident(bytes / pageBytes - 1);
  mincore(data + -reinterpret_cast<uintptr_t>(data) % pageBytes, resident.size() * pageBytes,
          resident.data());
  const auto touched =
      static_cast<size_t>(std::ranges::count_if(resident, [](int page) { return page & 1; }));
  const int percent = static_cast<int>(100 * touched / resident.size());
  require(percent <= 100 / cluster::size() + 30, "percentage of pages touched:", percent);
}
}
