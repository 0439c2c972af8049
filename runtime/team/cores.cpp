#include "team/cores.h"

#include "environment.h"
#include "team/openmp.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <sched.h>
#include <unistd.h>

namespace narabi {
namespace {

int tighter(int quota, int other) {
  return quota == 0 || other == 0 ? quota + other : std::min(quota, other);
}

/// Reads up to two numbers, and leaves alone those that the file lacks.
void readNumbers(const char* folder, const char* name, long& first, long& second) {
  char path[PATH_MAX + NAME_MAX];
  std::snprintf(path, sizeof path, "%s/%s", folder, name);
  if (std::FILE* file = std::fopen(path, "re")) {
    [[maybe_unused]] const int found = std::fscanf(file, "%ld %ld", &first, &second);
    std::fclose(file);
  }
}

int quotaOfGroup(const char* folder) {
  long quota = 0, period = 0;
  readNumbers(folder, "cpu.max", quota, period);
  readNumbers(folder, "cpu.cfs_quota_us", quota, quota);
  readNumbers(folder, "cpu.cfs_period_us", period, period);
  return quota > 0 && period > 0 ? static_cast<int>(std::clamp<long>(quota / period, 1, INT_MAX)) : 0;
}

/// A container may see only the end of the path, so folders that are missing are passed over.
int quotaAlongPath(const char* mount, const char* controllers, const char* group) {
  char folder[PATH_MAX];
  std::snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
  int quota = 0;
  for (char* end = folder + std::strlen(folder); end && end >= folder + std::strlen(mount);
       end = std::strrchr(folder, '/')) {
    *end = '\0';
    quota = tighter(quota, quotaOfGroup(folder));
  }
  return quota;
}

int ranksOnNode() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"})
    if (const int ranks = countInEnvironment(name))
      return ranks;
  return 1;
}

/// The launcher is the parent, unless a script stands between; then only its word shows that ranks are bound.
int coresOfLauncher() {
  if (countInEnvironment("OMPI_MCA_orte_bound_at_launch") || std::getenv("SLURM_CPU_BIND_LIST"))
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  cpu_set_t cores;
  return sched_getaffinity(getppid(), sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

} // namespace

int cgroupQuota(const char* membership, const char* mount) {
  std::FILE* file = std::fopen(membership, "re");
  if (!file)
    return 0;
  int quota = 0;
  char line[PATH_MAX];
  while (std::fgets(line, sizeof line, file)) {
    // A line is "number:controllers:path", with no controllers in version 2.
    char* rest = line;
    strsep(&rest, ":");
    const char* controllers = strsep(&rest, ":");
    const char* group = strsep(&rest, "\n");
    if (group && (*controllers == '\0' || std::strstr(controllers, "cpu")))
      quota = tighter(quota, quotaAlongPath(mount, controllers, group));
  }
  std::fclose(file);
  return quota;
}

int Cores::share() const {
  return std::clamp(tighter(node, quota) / ranks, 1, allowed);
}

Cores surveyCores() {
  const int programsError = errno;
  const int allowed = std::max(1, omp_get_num_procs());
  const Cores cores{allowed, std::max(allowed, coresOfLauncher()),
                    cgroupQuota("/proc/self/cgroup", "/sys/fs/cgroup"), ranksOnNode()};
  errno = programsError;
  return cores;
}

} // namespace narabi
