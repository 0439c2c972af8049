#include "driver/commands.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/installation.h"
#include "driver/module_scan.h"
#include "driver/object_file.h"
#include "driver/options.h"
#include "driver/other_files.h"
#include "driver/program.h"
#include "driver/source_text.h"
#include "driver/steps.h"
#include "driver/supervisor.h"
#include "report/report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace narabi::driver {
namespace {

struct Request {
  Arguments flags;
  Arguments sources;
  Arguments binaries;
  bool json = false;
};

/// Sources are read from a private folder, where their module files go and outrank any older ones of the
/// user's. A link there leads back to the user's folder, so that relative paths keep working.
constexpr llvm::StringRef userFolderLink = "narabi-user-folder";

std::string throughLink(llvm::StringRef path) {
  return joinPath(userFolderLink, path);
}

void dropLink(std::string& text) {
  respell(text, userFolderLink.str() + "/", "");
}

bool isFortran(llvm::StringRef file) {
  return matches(llvm::sys::path::extension(file).lower(),
                 {".f", ".for", ".ftn", ".fpp", ".f90", ".f95", ".f03", ".f08"});
}

Request parseRequest(const Arguments& words) {
  Request request{.flags = {"-O2", "-I" + throughLink("")}};
  bool languageIsStated = false;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool hasValue = index + 1 < words.size();
    if (word == "--json") {
      request.json = true;
    } else if (auto folder = takeValue(words, index, word.starts_with("-J") ? "-J" : "-I")) {
      request.flags.push_back("-I" + throughLink(*folder));
    } else if (hasValue && matches(word, {"-include", "-isystem", "-iquote", "-fintrinsic-modules-path"})) {
      llvm::append_range(request.flags, Arguments{word, throughLink(words[++index])});
    } else if (hasValue && matches(word, {"-x", "-D", "-U", "--param"})) {
      llvm::append_range(request.flags, Arguments{word, words[++index]});
    } else if (hasValue && matches(word, {"-o", "-MF", "-MT", "-MQ", "-L", "-l", "-Xlinker"})) {
      ++index;
    } else if (word.starts_with("-")) {
      if (!matches(word, {"-c", "-S", "-E", "-M*", "-o*", "-l*", "-L*", "-Wl,*"}))
        request.flags.push_back(word);
    } else if (!llvm::sys::fs::is_regular_file(word)) {
      throw Failure("cannot read '" + word + "'");
    } else {
      (isFortran(word) || languageIsStated ? request.sources : request.binaries).push_back(word);
    }
    languageIsStated |= word.starts_with("-x");
  }
  if (request.sources.empty() && request.binaries.empty())
    throw Failure("'narabi explain' needs Fortran sources, or objects or archives built by narabi");
  return request;
}

/// Indices of the sources, each after those whose modules it uses.
std::vector<size_t> compilationOrder(const Request& request) {
  std::vector<ModuleUse> uses;
  for (const std::string& source : request.sources) {
    Arguments flags = request.flags;
    flags.push_back(sourceFormFlag(flags, source));
    const fortran::Dialect dialect = dialectOf(flags);
    uses.push_back(scanModules(expandSource(readFile(source).value_or(""), source,
                                            {dialect, {llvm::sys::path::parent_path(source).str()}}),
                               dialect));
  }
  std::vector<size_t> order;
  std::vector<bool> seen(uses.size());
  const std::function<void(size_t)> visit = [&](size_t user) {
    if (seen[user])
      return;
    seen[user] = true;
    for (size_t other = 0; other < uses.size(); ++other)
      if (llvm::any_of(uses[user].read,
                       [&](const std::string& name) { return uses[other].written.contains(name); }))
        visit(other);
    order.push_back(user);
  };
  for (size_t index = 0; index < uses.size(); ++index)
    visit(index);
  return order;
}

std::vector<Record> recordsOfSources(const Request& request, const std::string& gfortran,
                                     const std::string& scratchFolder) {
  const std::string folder = makeFolder(joinPath(scratchFolder, "modules"));
  if (std::error_code error = llvm::sys::fs::create_link(currentFolder(), joinPath(folder, userFolderLink)))
    throw Failure("cannot make a link in '" + folder + "': " + error.message());
  const std::string recordFile = joinPath(scratchFolder, "record");
  setenv(recordFileVariable, recordFile.c_str(), /*overwrite=*/1);
  interceptSteps();

  std::vector<Record> records(request.sources.size());
  for (size_t index : compilationOrder(request)) {
    Arguments words = {gfortran, "-fsyntax-only"};
    llvm::append_range(words, request.flags);
    words.push_back(throughLink(request.sources[index]));
    writeFile(recordFile, "");
    Ending ending = runCaptured({.words = words, .folder = folder});
    if (!ending.succeeded()) {
      dropLink(ending.errors);
      std::fputs(ending.errors.c_str(), stderr);
      endLike(ending);
    }
    std::optional<Record> record = unpack<Record>(readFile(recordFile).value_or(""));
    if (!record)
      throw Failure("gfortran did not read '" + request.sources[index] + "' as Fortran");
    dropLink(record->sourceName);
    dropLink(record->text);
    dropLink(record->warnings);
    record->workingFolder = record->workingFolder.empty() ? "" : currentFolder();
    records[index] = std::move(*record);
  }
  stopInterceptingSteps();
  return records;
}

int explain(const Request& request, const std::string& scratchFolder) {
  const std::string gfortran = findGfortran();
  Program program{.units = recordsOfSources(request, gfortran, scratchFolder)};
  program.serialObjects.resize(program.units.size());
  std::vector<ObjectFile> files;
  for (const std::string& path : request.binaries) {
    const ObjectFile& file = files.emplace_back(path);
    if (!file.hasRecords())
      throw Failure("'" + path + "' is not a Fortran source, or an object or archive built by narabi");
    for (const Object& object : file.objects)
      program.add(object);
  }
  for (const Record& unit : program.units)
    std::fputs(unit.warnings.c_str(), stderr);
  const BackEnd backEnd(gfortran);
  supplyInterfacesFromOtherFiles(program, backEnd, scratchFolder);
  std::vector<ir::Decision> decisions;
  decisions.reserve(program.unreadable.size());
  for (const std::string& name : program.unreadable)
    decisions.push_back(fileStaysSerial(name, whyUnreadable));

  std::vector<Rebuilt> rebuilt =
      rebuildProgram(program, Rebuilder(backEnd, scratchFolder), Purpose::Explaining);
  for (auto [unit, serialObject, result] : llvm::zip_equal(program.units, program.serialObjects, rebuilt)) {
    if (!result.object.empty() && !canReplace(serialObject, result.object))
      withdrawTransformations(result.output.decisions, unit, whyIrreplaceable);
    llvm::append_range(decisions, result.output.decisions);
  }
  const std::string report = request.json ? report::asJson(decisions) : report::asText(decisions);
  if (std::fputs(report.c_str(), stdout) == EOF || std::fflush(stdout) == EOF)
    throw Failure("cannot write the explanation");
  return 0;
}

} // namespace

void explainCommand(const Arguments& words) {
  const Request request = parseRequest(takeOptions(expandResponseFiles(words)));
  supervise([&](const std::string& scratchFolder) { return explain(request, scratchFolder); });
}

} // namespace narabi::driver
