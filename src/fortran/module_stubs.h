// Makes gfortran's module files readable to Flang.
#pragma once

#include <string>
#include <vector>

namespace narabi::fortran {

struct ModuleFile {
  std::string name;  ///< File name without a folder: "grid.mod", "grid@solver.smod".
  std::string bytes; ///< As on disk.
};

/// Translates all the gfortran module files that one source file reads into files for Flang's module search
/// path. A module that cannot be read yields no file, so that Flang finds its USE unresolved.
std::vector<ModuleFile> makeModuleStubs(const std::vector<ModuleFile>& gfortranModules);

} // namespace narabi::fortran
