// Fortran text to IR, by way of Flang.
#pragma once

#include "fortran/dialect.h"
#include "fortran/module_stubs.h"
#include "ir/cluster.h"

namespace narabi::fortran {

struct Source {
  std::string text;
  Dialect dialect;
  std::vector<ModuleFile> modules;
  std::string scratchFolder;      ///< Private.
  std::string intrinsicModuleDir; ///< Holds Flang's own module files.
};

ir::Program readFortran(const Source& source);

/// The same for a cluster program, of whose files `facts` are known. Fills in `view`.
ir::Program readForCluster(const Source& source, const std::vector<std::string>& facts,
                           ir::ClusterView& view);

} // namespace narabi::fortran
