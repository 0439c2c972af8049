#include "driver/emit.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/link_line.h"
#include "driver/options.h"
#include "driver/rebuild.h"
#include "driver/steps.h"
#include "driver/supervisor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace narabi::driver {
namespace {

namespace path = llvm::sys::path;

constexpr const char* runtimeLibrary = "libnarabi_rt.a";
constexpr const char* kernelLibrary = "libnarabi_kernels.a";

/// libgfortran refers weakly to these, and calls all of them once libgomp has brought in some. A static link
/// would leave the others null.
constexpr llvm::StringRef threadFunctions[] = {
    "pthread_cond_broadcast", "pthread_cond_destroy",  "pthread_cond_init",      "pthread_cond_wait",
    "pthread_create",         "pthread_getspecific",   "pthread_join",           "pthread_key_create",
    "pthread_key_delete",     "pthread_mutex_destroy", "pthread_mutex_init",     "pthread_mutex_lock",
    "pthread_mutex_trylock",  "pthread_mutex_unlock",  "pthread_once",           "pthread_self",
    "pthread_setspecific",    "pthread_rwlock_init",   "pthread_rwlock_destroy", "pthread_rwlock_rdlock",
    "pthread_rwlock_wrlock",  "pthread_rwlock_unlock"};

Arguments wholeArchive(const std::string& archive) {
  return {"--push-state", "--whole-archive", archive, "--pop-state"};
}

/// Goes after the user's libraries, so that an OpenMP runtime of their choice serves kernels too.
Arguments runtimeWords(bool isStatic) {
  // Kept out of the dynamic symbol table, so that each shared object uses its own kernels and runtime.
  Arguments words = {std::string("--exclude-libs=") + runtimeLibrary,
                     std::string("--exclude-libs=") + kernelLibrary,
                     "--push-state",
                     "--no-whole-archive",
                     "--as-needed",
                     isStatic ? "-Bstatic" : "-Bdynamic",
                     "--start-group",
                     supportFile(runtimeLibrary),
                     "-lgomp",
                     "-lm",
                     "-lgcc",
                     "-lc",
                     "--end-group",
                     "--pop-state"};
  if (isStatic)
    for (llvm::StringRef function : threadFunctions)
      words.push_back("--undefined=" + function.str());
  return words;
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
    rebuilt = Rebuilder(BackEnd::forLinkStep(), scratchFolder).rebuild(units, Purpose::Linking);
    emitSources(currentOptions().emitFolder, units, rebuilt);
    reportFaults(units, rebuilt);
    chooseReplacements();
    if (replacements.empty())
      return false;

    const Ending ending = runCaptured(command(rewrittenLine()));
    if (!ending.succeeded()) {
      faultLog = ending.errors;
      return false;
    }
    std::fputs(inUsersTerms(ending.output).c_str(), stdout);
    std::fputs(inUsersTerms(ending.errors).c_str(), stderr);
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
    llvm::append_range(trial, Arguments{"-t", "-t"});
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
        if (std::optional<Record> record =
                loaded[index] ? unpack<Record>(object.packedRecord) : std::nullopt) {
          units.push_back(std::move(*record));
          origins.push_back(&object);
        }
      }
    }
    return !units.empty();
  }

  void chooseReplacements() {
    for (const auto& [unit, origin, result] : llvm::zip_equal(units, origins, rebuilt)) {
      if (!result.object.empty() && canReplace(origin->bytes, result.object)) {
        replacements[origin] = result.object;
        for (const std::string& object : result.kernelObjects)
          kernels.push_back({std::to_string(kernels.size()) + ".o", object});
      } else if (currentOptions().strict && !unit.strict) {
        std::fprintf(stderr,
                     "narabi: warning: cannot rebuild '%s' for --fp=strict; compile it with that option\n",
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

  Arguments rewrittenLine() const {
    std::vector<Arguments> pieces;
    for (const std::string& word : line)
      pieces.push_back(word.starts_with("--dependency-file=") ? Arguments{} : Arguments{word});
    for (const LinkInput& input : inputs)
      pieces[input.position] = wordsFor(input);

    if (!kernels.empty()) {
      const std::string archive = joinPath(scratchFolder, kernelLibrary);
      writeArchive(archive, kernels);
      // Ahead of libgfortran, which kernels may need, but after the user's first file so that it leads.
      llvm::append_range(pieces[inputs.front().position], wholeArchive(archive));
      // crtend.o ends the unwinding tables, so all code comes before it.
      const auto end = llvm::find_if(
          line, [](const std::string& word) { return path::filename(word).starts_with("crtend"); });
      pieces.insert(pieces.begin() + (end - line.begin()), runtimeWords(anyMatching(line, {"-static"})));
    }
    Arguments words;
    for (const Arguments& piece : pieces)
      llvm::append_range(words, piece);
    return words;
  }

  const std::string linker;
  const Arguments line;
  const std::vector<LinkInput>& inputs;
  const std::string scratchFolder;

  std::vector<Record> units;
  std::vector<const Object*> origins; ///< One for each unit.
  std::vector<Rebuilt> rebuilt;       ///< One for each unit.
  std::map<const Object*, llvm::StringRef> replacements;
  std::vector<Object> kernels;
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

  const auto outputFlag = llvm::find(line, "-o");
  supervise(
      [&](const std::string& scratchFolder) {
        // A partial link keeps the record for the final one.
        if (anyMatching(line, {"-r", "-i", "--relocatable", "-Ur"}))
          replaceProcess(asGiven);
        const std::vector<LinkInput> inputs = findInputsWithRecords(line);
        if (inputs.empty())
          replaceProcess(asGiven);
        Link link(linker, line, inputs, scratchFolder);
        return link.linkRebuilt() ? 0 : link.linkAsGiven();
      },
      line.end() - outputFlag > 1 ? outputFlag[1] : "a.out");
}

} // namespace narabi::driver
