// Guarded memory, and parallel regions as generated code makes them.
#pragma once

#include "team/chunks.h"
#include "team/openmp.h"

#include <cstddef>
#include <functional>
#include <sys/mman.h>
#include <unistd.h>

extern "C" void omp_set_num_threads(int threads);

/// An array that touches a forbidden page at one end.
template <class T> class Guarded {
public:
  Guarded(size_t count, bool guardEnd)
      : usable((count * sizeof(T) / page + 1) * page),
        base(static_cast<char*>(
            mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        data(reinterpret_cast<T*>(base + page + (guardEnd ? usable - count * sizeof(T) : 0))) {
    mprotect(base + page, usable, PROT_READ | PROT_WRITE);
  }
  Guarded(const Guarded&) = delete;
  ~Guarded() { munmap(base, usable + 2 * page); }

private:
  size_t page = sysconf(_SC_PAGESIZE);
  size_t usable;
  char* base;

public:
  T* const data;
};

inline void parallel(int64_t threads, std::function<void()> body) {
  GOMP_parallel([](void* data) { (*static_cast<std::function<void()>*>(data))(); }, &body,
                static_cast<unsigned>(threads), 0);
}

struct PlannedTeam : NarabiTeam {
  int64_t rest[NarabiTeamWords - sizeof(NarabiTeam) / sizeof(int64_t)];

  PlannedTeam(int64_t trips, double work, int64_t schedule, int64_t granule = 1) {
    narabi_plan(this, &trips, &work, &granule, &schedule);
  }

  /// `granted` threads may be fewer than planned, as OpenMP's may.
  void run(const std::function<void(int64_t)>& kernel, int64_t granted = 0) {
    const auto loop = [&] {
      for (int64_t chunk = -1; (chunk = narabi::nextChunk(*this, chunk)) >= 0;)
        kernel(chunk);
    };
    if (threads == 1)
      return loop();
    parallel(granted > 0 ? granted : threads, loop);
    narabi::finishRegion(*this);
  }
};
