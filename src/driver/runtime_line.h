// What narabi adds to the linker's command line, besides the rebuilt objects.
#pragma once

#include "driver/arguments.h"

namespace narabi::driver {

inline constexpr const char* kernelLibrary = "libnarabi_kernels.a";

/// What the program does when a launcher starts several copies of it.
enum class Launch {
  Unchecked, ///< Nothing of narabi's: it is a library, starts MPI itself, or is as gfortran makes it.
  Refused,   ///< It says that it was built without --mpi, and stops.
  OwnMpi,    ///< It starts MPI itself, and --mpi supplies the libraries.
  Cluster,   ///< The copies act as one program.
};

struct RuntimeNeeds {
  Launch launch = Launch::Unchecked;
  bool countsRanks = false; ///< NUMBER_OF_PROCESSORS() is to give the number of ranks.
};

struct RuntimeWords {
  Arguments early; ///< Ahead of libgfortran.
  Arguments
      late; ///< After the user's libraries, so that an OpenMP runtime of their choice serves kernels too.
  bool makesSharedObject = false; ///< The MPI library wants `asSharedObject` applied to the line.
};

/// Throws Failure if MPI is needed and missing.
RuntimeWords runtimeWords(const RuntimeNeeds& needs, const Arguments& line, const std::string& scratchFolder);

Arguments wholeArchive(const std::string& archive);

/// Turns the line for a program into that for a shared object with the same `main`.
Arguments asSharedObject(const Arguments& line);

} // namespace narabi::driver
