// narabi's own options. They live in the environment, which carries them through gfortran to the steps.
#pragma once

#include "driver/arguments.h"
#include "optimize/settings.h"

#include <string>

namespace narabi::driver {

struct Options {
  optimize::FloatingPoint floatingPoint = optimize::FloatingPoint::Reorder;
  bool force = false;
  bool mpi = false;
  bool trace = false;
  bool debug = false; ///< A fault of ours is an error, not a reason to stay serial.
  std::string emitFolder;
  std::string planFile;          ///< If there is one, `mpi` is set.
  unsigned analysisSeconds = 60; ///< Of processor time, for one source file.
  unsigned analysisMegabytes = 4096;
  unsigned withoutSavings = 0; ///< As in Settings.
};

/// Throws Failure if a variable has a bad value.
Options currentOptions();

/// Moves narabi's options to the environment and returns gfortran's. Throws Failure for a mistyped one.
Arguments takeOptions(const Arguments& words);

/// Whether `word` looks like a slip for `intended`.
bool isNearMiss(llvm::StringRef word, llvm::StringRef intended);

} // namespace narabi::driver
