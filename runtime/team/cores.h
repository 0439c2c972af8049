// How many cores are this process's own.
#pragma once

namespace narabi {

struct Cores {
  int allowed; ///< By this process's affinity.
  int node;    ///< Open to all the ranks on this node together.
  int quota;   ///< By the control group, or 0 for no limit.
  int ranks;   ///< MPI ranks on this node.

  /// A rank that is bound to its share keeps all of it.
  int share() const;
};

Cores surveyCores();

/// The tightest CPU quota, in whole cores, of the groups that the file `membership` lists and their
/// ancestors under `mount`. 0 if there is none.
int cgroupQuota(const char* membership, const char* mount);

} // namespace narabi
