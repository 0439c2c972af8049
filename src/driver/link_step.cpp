#include "driver/failure.h"
#include "driver/files.h"
#include "driver/hpf_library.h"
#include "driver/installation.h"
#include "driver/large_data.h"
#include "driver/link_line.h"
#include "driver/options.h"
#include "driver/other_files.h"
#include "driver/plan_file.h"
#include "driver/program.h"
#include "driver/runtime_line.h"
#include "driver/steps.h"
#include "driver/supervisor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace narabi::driver {
namespace {

namespace path = llvm::sys::path;

std::string outputOf(const Arguments& line) {
  const auto flag = llvm::find(line, "-o");
  return line.end() - flag > 1 ? flag[1] : "a.out";
}

class Link {
public:
  Link(std::string linker, Arguments line, const std::vector<LinkInput>& inputs, std::string scratchFolder)
      : linker(std::move(linker)), line(std::move(line)), inputs(inputs),
        scratchFolder(std::move(scratchFolder)) {}

  /// False if the ordinary link is called for: nothing changed, or the user is about to get its errors.
  bool linkRebuilt() {
    if (!gatherUnits())
      return false;
    const BackEnd backEnd = BackEnd::forLinkStep();
    servePlan(backEnd);
    supplyInterfacesFromOtherFiles(program, backEnd, scratchFolder);
    const LargeData largeData(program);
    rebuilt = rebuildProgram(program, Rebuilder(backEnd, scratchFolder), Purpose::Linking);
    compileAmended(backEnd);
    chooseReplacements();
    const Launch launch = chooseLaunch();
    if (replacements.empty() && launch == Launch::Unchecked && !largeData)
      return false;

    const Ending ending = runCaptured(command(rewrittenLine(launch, largeData)));
    // The ordinary link is no substitute for one with MPI.
    if (!ending.succeeded() && launch != Launch::Cluster && launch != Launch::OwnMpi) {
      faultLog = ending.errors;
      return false;
    }
    std::fputs(inUsersTerms(ending.output).c_str(), stdout);
    std::fputs(inUsersTerms(ending.errors).c_str(), stderr);
    if (!ending.succeeded())
      endLike(ending);
    largeData.unloadSegment(outputOf(line));
    return true;
  }

  int linkAsGiven() const {
    if (const Ending ending = run(command(line)); !ending.succeeded())
      endLike(ending);
    if (currentOptions().debug && !faultLog.empty()) {
      std::fputs(faultLog.c_str(), stderr);
      throw Failure("could not link the rebuilt objects, and NARABI_DEBUG is set");
    }
    return 0;
  }

private:
  Command command(const Arguments& words) const {
    const std::string responseFile = joinPath(scratchFolder, "link-line");
    writeFile(responseFile, responseFileText(words));
    return {{linker, "@" + responseFile}};
  }

  /// Only the linker knows which members of an archive it takes, so it is asked in a trial. That is also the
  /// link that writes a dependency file, which must not name our temporary objects.
  std::optional<std::string> traceOfTrial() {
    const bool listsDependencies = anyMatching(line, {"--dependency-file=*"});
    if (!listsDependencies && llvm::none_of(inputs, [](const LinkInput& input) {
          return input.file.isArchive() && !input.wholeArchive;
        }))
      return "";
    Arguments trial = line;
    // MPI comes later, and so does the code model for large arrays.
    llvm::append_range(trial, Arguments{"-t", "-t", "--unresolved-symbols=ignore-all", "--noinhibit-exec"});
    if (!listsDependencies)
      llvm::append_range(trial, Arguments{"-o", joinPath(scratchFolder, "trial")});
    const Ending ending = runCaptured(command(trial));
    return ending.succeeded() ? std::optional(ending.output) : std::nullopt;
  }

  bool gatherUnits() {
    const std::optional<std::string> trace = traceOfTrial();
    if (!trace)
      return false;
    for (const LinkInput& input : inputs) {
      const std::vector<bool> loaded = loadedObjects(input, *trace);
      for (const auto& [index, object] : llvm::enumerate(input.file.objects)) {
        if (loaded[index] && program.add(object))
          origins.push_back(&object);
      }
      program.startsMpi |= input.file.isLibraryThatStartsMpi();
    }
    program.isSharedLibrary = anyMatching(line, {"-shared", "--shared", "-Bshareable"});
    return !program.units.empty();
  }

  /// Tells `narabi inspect` which program this is, or checks and assembles the plan that it made.
  void servePlan(const BackEnd& backEnd) {
    if (const std::string file = environment(identityFileVariable); !file.empty())
      writeFile(file, pack(identityOf(program.units)));
    const std::string path = currentOptions().planFile;
    if (path.empty() || program.isSharedLibrary)
      return;
    const Plan plan = readPlan(path);
    requirePlanOf(program.units, plan, path);
    planObject = assemblePlan(plan, backEnd.driver(), scratchFolder);
  }

  Launch chooseLaunch() const {
    if (program.isSharedLibrary)
      return Launch::Unchecked;
    if (program.wantsMpi())
      return program.startsMpi ? Launch::OwnMpi : Launch::Cluster;
    const bool isTransformed = llvm::any_of(llvm::zip_equal(origins, rebuilt), [&](const auto& unit) {
      return replacements.contains(std::get<0>(unit)) && !std::get<1>(unit).output.splicedText.empty();
    });
    const bool refuses = !program.startsMpi && (isTransformed || llvm::any_of(program.units, hasDirectives));
    return refuses ? Launch::Refused : Launch::Unchecked;
  }

  /// An amended unit needs a new object even if no loop in it has changed.
  void compileAmended(const BackEnd& backEnd) {
    for (const size_t index : program.amended) {
      const Record& unit = program.units[index];
      const bool isStrict =
          unit.isStrict() || currentOptions().floatingPoint != optimize::FloatingPoint::Reorder;
      const std::string folder = joinPath(scratchFolder, "amended-" + std::to_string(index));
      if (rebuilt[index].object.empty())
        rebuilt[index].object = Recompiler(backEnd, unit, isStrict, folder).compileUnchanged().object;
    }
  }

  void chooseReplacements() {
    for (const auto& [unit, origin, result] : llvm::zip_equal(program.units, origins, rebuilt)) {
      if (!result.object.empty() && canReplace(origin->bytes, result.object)) {
        replacements[origin] = result.object;
        for (const std::string& object : result.kernelObjects)
          kernels.push_back({std::to_string(kernels.size()) + ".o", object});
      } else if (currentOptions().floatingPoint != optimize::FloatingPoint::Reorder && !unit.isStrict()) {
        std::fprintf(stderr, "narabi: warning: cannot rebuild '%s' for --fp; compile it with that option\n",
                     unit.sourceName.c_str());
      }
    }
  }

  /// It keeps the file's name, which linker scripts and --exclude-libs use.
  std::string standInFor(const LinkInput& input) const {
    return joinPath(joinPath(scratchFolder, std::to_string(input.position)), path::filename(input.path));
  }

  std::string inUsersTerms(std::string messages) const {
    for (const LinkInput& input : inputs)
      respell(messages, standInFor(input), input.path);
    // A static libgomp draws a warning for its offloading, which kernels do not use.
    return llvm::Regex("^.*libgomp\\.a\\(target\\.o\\).*\n.*Using 'dlopen'.*\n", llvm::Regex::Newline)
        .sub("", messages);
  }

  Arguments wordsFor(const LinkInput& input) const {
    const std::string& word = line[input.position];
    if (llvm::none_of(input.file.objects,
                      [&](const Object& object) { return replacements.contains(&object); }))
      return {word};
    std::vector<Object> members;
    for (const Object& object : input.file.objects) {
      if (const auto replacement = replacements.find(&object); replacement != replacements.end())
        members.push_back({object.name, replacement->second});
      else if (input.wholeArchive)
        members.push_back(object);
    }
    const std::string file = standInFor(input);
    makeFolder(path::parent_path(file).str());
    if (!input.file.isArchive()) {
      writeFile(file, members.front().bytes);
      return {file};
    }
    // Once the rebuilt members are loaded, the linker has no reason to take the serial ones.
    writeArchive(file, members);
    Arguments words = wholeArchive(file);
    if (!input.wholeArchive)
      words.push_back(word);
    return words;
  }

  Arguments rewrittenLine(Launch launch, const LargeData& largeData) const {
    std::vector<Arguments> pieces;
    for (const std::string& word : line)
      pieces.push_back(word.starts_with("--dependency-file=") ? Arguments{} : Arguments{word});
    for (const LinkInput& input : inputs)
      pieces[input.position] = wordsFor(input);

    const bool countsRanks = llvm::none_of(program.units, std::mem_fn(&Record::fixesProcessorCount));
    RuntimeWords runtime;
    if (!kernels.empty() || launch != Launch::Unchecked || largeData)
      runtime = runtimeWords({launch, countsRanks}, line, scratchFolder);
    if (!runtime.makesSharedObject)
      llvm::append_range(runtime.early, largeData.linkerWords(line));
    if (!kernels.empty()) {
      const std::string archive = joinPath(scratchFolder, kernelLibrary);
      writeArchive(archive, kernels);
      llvm::append_range(runtime.early, wholeArchive(archive));
    }
    if (!planObject.empty())
      runtime.early.push_back(planObject);
    // After the user's first file, so that it leads.
    llvm::append_range(pieces[inputs.front().position], runtime.early);
    // crtend.o ends the unwinding tables, so all code comes before it.
    const auto end = llvm::find_if(
        line, [](const std::string& word) { return path::filename(word).starts_with("crtend"); });
    pieces.insert(pieces.begin() + (end - line.begin()), runtime.late);

    Arguments words;
    for (const Arguments& piece : pieces)
      llvm::append_range(words, piece);
    return runtime.makesSharedObject ? asSharedObject(words) : words;
  }

  const std::string linker;
  const Arguments line;
  const std::vector<LinkInput>& inputs;
  const std::string scratchFolder;

  Program program;
  std::vector<const Object*> origins; ///< One for each unit.
  std::vector<Rebuilt> rebuilt;       ///< One for each unit.
  std::map<const Object*, llvm::StringRef> replacements;
  std::vector<Object> kernels;
  std::string planObject;
  std::string faultLog;
};

} // namespace

void linkStep(const std::string& linkerName, const Arguments& words) {
  const std::string linker =
      findOtherProgram(linkerName, environment("COMPILER_PATH") + ":" + environment("PATH"));
  if (linker.empty())
    throw Failure("cannot find the linker '" + linkerName + "'");

  const Arguments line = normaliseLinkLine(expandResponseFiles(words));
  Arguments asGiven = words;
  asGiven.insert(asGiven.begin(), linker);
  if (anyMatching(line, {"--version", "--help"}))
    replaceProcess(asGiven);

  supervise(
      [&](const std::string& scratchFolder) {
        // A partial link keeps the record for the final one.
        if (anyMatching(line, {"-r", "-i", "--relocatable", "-Ur"}))
          replaceProcess(asGiven);
        const std::vector<LinkInput> inputs = findInputsOfInterest(line);
        if (const std::string plan = currentOptions().planFile;
            !plan.empty() &&
            llvm::none_of(inputs, [](const LinkInput& input) { return input.file.hasRecords(); })) {
          readPlan(plan);
          std::fprintf(stderr,
                       "narabi: warning: narabi compiled no part of '%s', so the plan '%s' is not used\n",
                       outputOf(line).c_str(), plan.c_str());
        }
        if (inputs.empty())
          replaceProcess(asGiven);
        Link link(linker, withHpfLibrary(line, inputs), inputs, scratchFolder);
        return link.linkRebuilt() ? 0 : link.linkAsGiven();
      },
      outputOf(line));
}

} // namespace narabi::driver
