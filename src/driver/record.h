// What an object carries so that the link step can compile its source again, anywhere.
#pragma once

#include "driver/arguments.h"
#include "driver/packing.h"

namespace narabi::driver {

/// Changing the fields changes the format: see `formatMark` in packing.cpp.
struct Record {
  std::string sourceName; ///< As the user gave it.
  std::string text;       ///< As PipelineInput wants it.
  Arguments flags;        ///< From replayableFlags, with the source form always stated.
  std::vector<fortran::ModuleFile> modules;
  std::string workingFolder; ///< For debug information; empty without -g.
  std::string backEndRelease;
  optimize::FloatingPoint floatingPoint = optimize::FloatingPoint::Reorder;
  bool force = false;
  bool mpi = false;
  /// NUMBER_OF_PROCESSORS() stands where Fortran needs a constant, so it is 1 in the whole program.
  bool fixesProcessorCount = false;
  std::string warnings; ///< About its HPF, rendered, for `explain`.
  /// If not empty, a sentence on why compiling the text again would not give the same program.
  std::string irreproducibleBecause;

  /// Whether the serial object was compiled without fused multiply-adds and the vector math library.
  bool isStrict() const { return floatingPoint != optimize::FloatingPoint::Reorder; }
};

inline auto fieldsOf(Record& value) {
  auto& [source, text, flags, modules, folder, release, floatingPoint, force, mpi, fixesCount, warnings,
         irreproducible] = value;
  return std::tie(source, text, flags, modules, folder, release, floatingPoint, force, mpi, fixesCount,
                  warnings, irreproducible);
}

/// It has the flag SHF_EXCLUDE, so linkers leave it out of programs.
inline constexpr llvm::StringRef recordSection = ".narabi";

} // namespace narabi::driver
