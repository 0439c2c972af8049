#include "driver/program.h"

#include "driver/emit.h"
#include "driver/failure.h"
#include "driver/options.h"
#include "fortran/hpf/call_graph.h"
#include "fortran/hpf/facts.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

class ProgramRebuilder {
public:
  ProgramRebuilder(const Program& program, const Rebuilder& rebuilder, Purpose purpose)
      : program(program), rebuilder(rebuilder), purpose(purpose), diagnostics(program.units.size()) {}

  std::vector<Rebuilt> rebuild() {
    std::optional<std::vector<Rebuilt>> rebuilt = program.wantsMpi() ? distribute() : std::nullopt;
    if (!rebuilt)
      rebuilt = runStage(Stage::Threads);
    printDiagnostics();
    return std::move(*rebuilt);
  }

private:
  std::vector<Rebuilt> runStage(Stage stage, const std::vector<std::string>& facts = {}) {
    std::vector<Rebuilt> rebuilt = rebuilder.rebuild(program.units, purpose, stage, facts);
    if (!PipelineInput::summarises(stage))
      emitSources(currentOptions().emitFolder, program.units, rebuilt);
    reportFaults(program.units, rebuilt);

    // A later stage may repeat what an earlier one said.
    for (auto [said, result] : llvm::zip_equal(diagnostics, rebuilt)) {
      const std::string& now = result.output.diagnostics;
      if (llvm::StringRef(now).contains(said))
        said = now;
      else if (!llvm::StringRef(said).contains(now))
        said += now;
    }
    for (const auto& [unit, result] : llvm::zip_equal(program.units, rebuilt))
      if (result.output.hasErrors) {
        printDiagnostics();
        throw Failure("the HPF directives in '" + unit.sourceName + "' have errors");
      }
    return rebuilt;
  }

  void printDiagnostics() const {
    for (const std::string& said : diagnostics)
      std::fputs(said.c_str(), stderr);
  }

  /// Nothing if the program has no mappings, or cannot be distributed.
  std::optional<std::vector<Rebuilt>> distribute() {
    const std::vector<Rebuilt> summaries = runStage(Stage::Summary);
    std::vector<std::string> facts;
    std::string mappedFile;
    for (const auto& [unit, summary] : llvm::zip_equal(program.units, summaries)) {
      llvm::append_range(facts, summary.output.facts);
      if (mappedFile.empty() && fortran::hpf::mapsArrays(summary.output.facts))
        mappedFile = unit.sourceName;
    }
    if (!allowDistribution(summaries) || mappedFile.empty() || !linkAllowsDistribution(mappedFile))
      return std::nullopt;
    const std::vector<Rebuilt> effects = runStage(Stage::Effects);
    if (!allowDistribution(effects))
      return std::nullopt;
    for (const Rebuilt& summary : effects)
      llvm::append_range(facts, summary.output.facts);
    std::vector<Rebuilt> rebuilt = runStage(Stage::Cluster, fortran::hpf::joinFacts(facts));
    return allowDistribution(rebuilt) ? std::optional(std::move(rebuilt)) : std::nullopt;
  }

  bool linkAllowsDistribution(const std::string& mappedFile) const {
    if (program.isSharedLibrary)
      return refuse(mappedFile, "it is linked into a shared library");
    if (program.startsMpi)
      return refuse(mappedFile, "it has mappings, but the program calls MPI itself");
    return program.unreadable.empty() || refuse(program.unreadable.front(), whyUnreadable);
  }

  bool allowDistribution(const std::vector<Rebuilt>& rebuilt) const {
    for (const auto& [unit, serial, result] :
         llvm::zip_equal(program.units, program.serialObjects, rebuilt)) {
      for (const std::string& cause : {result.failedBecause, result.output.whyNotDistributable})
        if (!cause.empty())
          return refuse(unit.sourceName, cause);
      if (!result.object.empty() && !canReplace(serial, result.object))
        return refuse(unit.sourceName, whyIrreplaceable);
    }
    return true;
  }

  static bool refuse(const std::string& file, const std::string& cause) {
    std::fprintf(stderr,
                 "narabi: warning: no array is distributed, so every rank computes everything, because of "
                 "'%s': %s\n",
                 file.c_str(), cause.c_str());
    return false;
  }

  const Program& program;
  const Rebuilder& rebuilder;
  const Purpose purpose;
  std::vector<std::string> diagnostics; ///< For each unit.
};

} // namespace

bool Program::add(const Object& object) {
  startsMpi = startsMpi || object.startsMpi();
  std::optional<Record> record = unpack<Record>(object.packedRecord);
  if (record) {
    units.push_back(std::move(*record));
    serialObjects.push_back(object.bytes);
  } else if (!object.packedRecord.empty()) {
    unreadable.push_back(object.name);
  }
  return record.has_value();
}

bool Program::wantsMpi() const {
  return currentOptions().mpi || llvm::any_of(units, std::mem_fn(&Record::mpi));
}

bool Program::showsHpf() const {
  return wantsMpi() || llvm::any_of(units, hasDirectives);
}

std::vector<Rebuilt> rebuildProgram(const Program& program, const Rebuilder& rebuilder, Purpose purpose) {
  return ProgramRebuilder(program, rebuilder, purpose).rebuild();
}

} // namespace narabi::driver
