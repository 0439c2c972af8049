// The user's MPI library, as its compiler wrapper describes it.
#pragma once

#include "driver/process.h"

namespace narabi::driver {

class MpiLibrary {
public:
  /// That of NARABI_MPICC, or else of mpicc. Throws Failure if there is none.
  MpiLibrary();

  /// For the linker.
  Arguments libraries() const;
  /// With the Fortran bindings, if a wrapper for Fortran stands beside the one for C.
  Arguments librariesForFortran() const;
  /// A simulator such as SimGrid loads the program as a shared object.
  bool loadsPrograms() const { return anyMatching(command, {"-shared"}); }

  /// The path of an object for the only part of the runtime that depends on the library's headers.
  std::string compileTransport(const std::string& scratchFolder) const;

  /// The launcher's part of a command that runs a program on this machine, however few its cores. Throws
  /// Failure if there is no launcher.
  Command localLaunch(int ranks) const;

private:
  /// The path beside the wrapper with `tool` for "mpicc" in its name.
  std::string sibling(llvm::StringRef tool) const;

  std::string wrapper;
  Arguments command; ///< What the wrapper runs.
};

} // namespace narabi::driver
