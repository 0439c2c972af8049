// The compiler proper: one source file in, Fortran for the back end out.
#pragma once

#include "fortran/dialect.h"
#include "fortran/module_stubs.h"
#include "ir/decision.h"
#include "optimize/settings.h"

#include <string>
#include <vector>

namespace narabi::driver {

struct PipelineInput {
  /// Preprocessed, with INCLUDE lines expanded, and starting with a line marker that names the user's file.
  std::string text;
  fortran::Dialect dialect;
  std::vector<fortran::ModuleFile> modules; ///< The module files that gfortran read.
  optimize::Settings settings;
  std::string tag;           ///< Lower-case letters and digits, unique in a program; part of symbol names.
  std::string scratchFolder; ///< Empty, private, and removed by the caller.
  std::string intrinsicModuleDir; ///< Flang's own module files.

  enum class Stage {
    Threads, ///< For a program that is one process.
    Summary, ///< Gives only `facts` and `diagnostics`.
    Effects, ///< The same, for a file with no directives.
    Cluster, ///< For a program whose mapped arrays are spread over ranks.
  };
  static bool summarises(Stage stage) { return stage == Stage::Summary || stage == Stage::Effects; }
  Stage stage = Stage::Threads;
  std::vector<std::string> programFacts; ///< For Cluster: the `facts` of all the program's files, joined.
};

/// Free-form Fortran that needs no module file. The role decides the back end's flags.
struct GeneratedFile {
  enum class Role {
    Entries,       ///< Guards and plans, for the user's CPU flags.
    Kernels,       ///< For the user's CPU flags.
    KernelsAvx2,   ///< For x86-64-v3.
    KernelsAvx512, ///< For x86-64-v4.
  };
  Role role;
  std::string text;
};

struct PipelineOutput {
  /// The user's text with calls to kernels spliced in, in the same source form. Empty if nothing changed.
  std::string splicedText;
  std::vector<GeneratedFile> files;
  std::vector<ir::Decision> decisions;
  /// What other files must know about this one's mappings. Opaque to the driver.
  std::vector<std::string> facts;
  std::string diagnostics; ///< Rendered, for the standard error stream.
  bool hasErrors = false;
  std::string whyNotDistributable; ///< If not empty, no file of the program is distributed.
};

/// Flang may abort, so the driver calls this in a child process.
PipelineOutput runPipeline(const PipelineInput& input);

} // namespace narabi::driver
