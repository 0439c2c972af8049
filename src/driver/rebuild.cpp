#include "driver/rebuild.h"

#include "driver/analysis.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/installation.h"
#include "driver/options.h"
#include "fortran/hpf/directives.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/ThreadPool.h>

#include <future>
#include <map>

namespace narabi::driver {

struct Rebuilder::Job {
  const Record& record;
  optimize::Settings settings;
  std::string tag;
  Stage stage;
  const std::vector<std::string>& programFacts;
  /// If not empty, a sentence on why the unit cannot take part in a distributed program.
  std::string undistributableBecause;
  /// The link asks for strict arithmetic, and the serial object was compiled without it.
  bool mustBecomeStrict = false;

  bool isStrict() const { return !settings.mayReorder(); }
};

namespace {

std::string flangModuleFolder() {
  // Without these files Flang still reads simple programs, so their absence would go unnoticed.
  supportFile("flang/__fortran_builtins.mod");
  return supportFile("flang");
}

/// Fills in all of the objects, or none of them and the log.
void compileOutput(const Recompiler& recompiler, Stage stage, Rebuilt& result) {
  // The user's text goes first, as it usually takes longest.
  std::future<Compiled> splicing = std::async(
      std::launch::async, [&] { return recompiler.compileSpliced(result.output.splicedText, stage); });
  std::vector<std::future<Compiled>> kernels;
  kernels.reserve(result.output.files.size());
  for (const GeneratedFile& file : result.output.files)
    kernels.push_back(std::async(std::launch::async, [&, job = std::to_string(kernels.size())] {
      return recompiler.compileGenerated(file, job);
    }));
  Compiled spliced = splicing.get();
  result.object = std::move(spliced.object);
  result.faultLog = spliced.faultLog;
  for (std::future<Compiled>& kernel : kernels) {
    Compiled compiled = kernel.get();
    result.kernelObjects.push_back(std::move(compiled.object));
    result.faultLog += compiled.faultLog;
  }
  if (!result.faultLog.empty()) {
    result.object.clear();
    result.kernelObjects.clear();
  }
}

} // namespace

bool hasDirectives(const Record& record) {
  return fortran::hpf::hasDirectives(record.text, dialectOf(record.flags));
}

ir::Decision fileStaysSerial(const std::string& file, const std::string& reason) {
  return {.location = {file, 1}, .subject = "file", .obstacles = {reason}};
}

void withdrawTransformations(std::vector<ir::Decision>& decisions, const Record& record,
                             const std::string& reason) {
  for (ir::Decision& decision : decisions) {
    if (!decision.techniques.empty())
      decision = {.location = decision.location,
                  .procedure = decision.procedure,
                  .subject = decision.subject,
                  .depth = decision.depth,
                  .obstacles = {reason}};
  }
  decisions.insert(decisions.begin(), fileStaysSerial(record.sourceName, reason));
}

Rebuilder::Rebuilder(BackEnd backEnd, const std::string& scratchFolder)
    : backEnd(std::move(backEnd)), scratchFolder(joinPath(scratchFolder, "units")) {}

Rebuilt Rebuilder::rebuildAfresh(const Job& job, bool& repeatable) const {
  const Record& record = job.record;
  const std::string folder = makeFolder(joinPath(scratchFolder, job.tag));
  const Recompiler recompiler(backEnd, record, job.isStrict(), folder);
  PipelineInput input{.text = record.text,
                      .dialect = dialectOf(record.flags),
                      .modules = record.modules,
                      .settings = job.settings,
                      .tag = job.tag,
                      .scratchFolder = makeFolder(joinPath(folder, "analysis")),
                      .intrinsicModuleDir = flangModuleFolder(),
                      .stage = job.stage,
                      .programFacts = job.programFacts};
  if ((job.stage == Stage::Cluster ||
       (job.stage == Stage::Threads && input.settings.disabledBecause.empty())) &&
      recompiler.hasNameOfLaterIntrinsic()) {
    input.settings.disabledBecause = "under `" + lastMatching(record.flags, {"-std=*"}) +
                                     "` a name in this file is not the intrinsic that it is otherwise; "
                                     "`-Wintrinsics-std` shows which";
    if (job.stage == Stage::Cluster)
      return {.failedBecause = input.settings.disabledBecause};
  }

  Analysis analysis = analyse(input, folder);
  repeatable = analysis.repeatable;
  Rebuilt result{.output = std::move(analysis.output),
                 .faultLog = analysis.faultLog,
                 .failedBecause = analysis.stoppedBecause};
  if (!analysis.stoppedBecause.empty())
    result.output.decisions = {fileStaysSerial(record.sourceName, analysis.stoppedBecause)};

  if (!PipelineInput::summarises(job.stage) && !result.output.splicedText.empty()) {
    const bool fixesOrder = job.settings.floatingPoint == optimize::FloatingPoint::Reproducible;
    compileOutput(recompiler, fixesOrder ? Stage::Cluster : job.stage, result);
    if (result.object.empty()) {
      repeatable = false; // The cause may be a full disk.
      result.failedBecause = "gfortran failed on the generated code; NARABI_DEBUG=1 shows its messages";
      withdrawTransformations(result.output.decisions, record, result.failedBecause);
    }
  }
  if (result.object.empty() && job.mustBecomeStrict) {
    Compiled unchanged = recompiler.compileUnchanged();
    result.object = std::move(unchanged.object);
    result.faultLog += unchanged.faultLog;
    repeatable = repeatable && unchanged.faultLog.empty();
  }
  std::ignore = llvm::sys::fs::remove_directories(folder);
  return result;
}

Rebuilt Rebuilder::rebuildThroughCache(const Job& job, Purpose purpose) const {
  if (job.stage == Stage::Threads && purpose == Purpose::Linking && !job.settings.disabledBecause.empty() &&
      !job.mustBecomeStrict)
    return {};
  if (PipelineInput::summarises(job.stage) && hasDirectives(job.record) != (job.stage == Stage::Summary))
    return {};
  if (job.stage == Stage::Cluster && !job.undistributableBecause.empty())
    return {.failedBecause = job.undistributableBecause};
  const Options options = currentOptions();
  const std::string key = digest(flatten(
      buildIdentity(), backEnd.compiler(), fileStamp(backEnd.compiler()), job.record, job.settings, job.tag,
      job.mustBecomeStrict, job.stage, job.programFacts, options.analysisSeconds, options.analysisMegabytes));
  if (std::optional<Rebuilt> cached = unpack<Rebuilt>(cache.load(key).value_or("")))
    return std::move(*cached);
  bool repeatable = true;
  Rebuilt result = rebuildAfresh(job, repeatable);
  if (repeatable)
    cache.store(key, pack(result));
  return result;
}

std::vector<Rebuilt> Rebuilder::rebuild(const std::vector<Record>& units, Purpose purpose, Stage stage,
                                        const std::vector<std::string>& programFacts) const {
  std::string programObstacle;
  for (const Record& unit : units)
    if (programObstacle.empty())
      programObstacle = whyProgramStaysSerial(unit);

  const Options options = currentOptions();
  std::vector<std::packaged_task<Rebuilt()>> tasks;
  std::map<std::string, int> copies;
  for (const Record& unit : units) {
    constexpr size_t hashDigits = 10;
    const std::string hash = digest(flatten(unit.text)).substr(0, hashDigits);
    const int copy = copies[hash]++;
    Job job{unit, settingsOf(unit), copy == 0 ? hash : hash + "x" + std::to_string(copy), stage,
            programFacts};
    std::string irreproducible = whyIrreproducible(unit);
    if (unit.backEndRelease != backEnd.release())
      irreproducible = "it was compiled by gfortran " + unit.backEndRelease + ", and the back end is " +
                       backEnd.release() + "; NARABI_FC names another";
    for (const std::string& obstacle : {irreproducible, programObstacle})
      if (job.settings.disabledBecause.empty())
        job.settings.disabledBecause = obstacle;
    if (stage == Stage::Cluster)
      job.undistributableBecause = irreproducible.empty() ? whyFlagsForbidDistribution(unit) : irreproducible;
    job.settings.ignoreCost |= options.force;
    job.settings.floatingPoint = std::max(job.settings.floatingPoint, options.floatingPoint);
    job.settings.withoutSavings = options.withoutSavings;
    job.mustBecomeStrict =
        job.isStrict() && !unit.isStrict() && irreproducible.empty() && !PipelineInput::summarises(stage);
    tasks.emplace_back([this, job, purpose] { return rebuildThroughCache(job, purpose); });
  }

  // The largest first, so that no core is left working alone on one at the end.
  auto order = llvm::to_vector(llvm::seq(units.size()));
  llvm::sort(order, [&](size_t a, size_t b) { return units[a].text.size() > units[b].text.size(); });
  llvm::DefaultThreadPool pool;
  for (size_t index : order)
    pool.async([&task = tasks[index]] { task(); });
  pool.wait();
  cache.prune();

  std::vector<Rebuilt> results;
  results.reserve(tasks.size());
  for (auto& task : tasks)
    results.push_back(task.get_future().get());
  return results;
}

void reportFaults(const std::vector<Record>& units, const std::vector<Rebuilt>& rebuilt) {
  for (const auto& [unit, result] : llvm::zip_equal(units, rebuilt)) {
    if (currentOptions().debug && !result.faultLog.empty()) {
      std::fputs(result.faultLog.c_str(), stderr);
      throw Failure("could not rebuild '" + unit.sourceName + "', and NARABI_DEBUG is set");
    }
  }
}

} // namespace narabi::driver
