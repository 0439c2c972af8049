#include "driver/capture.h"
#include "driver/emit.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/hpf_source.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/rebuild.h"
#include "driver/steps.h"
#include "driver/supervisor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <future>

namespace narabi::driver {
namespace {

/// Whether the user gave gfortran one of the flags, which f951 itself is not told.
bool driverHas(Patterns flags) {
  const std::string quoted = environment("COLLECT_GCC_OPTIONS");
  return llvm::any_of(flags, [&](llvm::StringRef flag) {
    return llvm::StringRef(" " + quoted + " ").contains(" '" + flag.str() + "' ");
  });
}

void appendToAssembly(const std::string& assemblyFile, const Record& record) {
  std::error_code error;
  llvm::raw_fd_ostream assembly(assemblyFile, error, llvm::sys::fs::OF_Append);
  if (!error) {
    assembly << "\t.section " << recordSection << ",\"e\",%progbits\n\t.ascii \"";
    for (unsigned char byte : pack(record))
      assembly << '\\' << char('0' + (byte >> 6)) << char('0' + ((byte >> 3) & 7)) << char('0' + (byte & 7));
    assembly << "\"\n";
    assembly.flush();
    error = assembly.error();
    assembly.clear_error();
  }
  if (error)
    throw Failure("cannot write '" + assemblyFile + "': " + error.message());
}

/// Does the link step's work for this unit beside the serial compile, so that the link finds it in the cache.
void rebuildEarly(const Record& record, const BackEnd& backEnd, const std::string& scratchFolder) {
  const Rebuilder rebuilder(backEnd, scratchFolder);
  const std::string emitFolder = currentOptions().emitFolder;
  const bool linkFollows = !driverHas({"-c", "-r"});
  // Under --mpi the work depends on the other units.
  if (linkFollows ? !rebuilder.hasCache() || record.mpi : emitFolder.empty())
    return;
  const std::vector<Rebuilt> rebuilt = rebuilder.rebuild({record}, Purpose::Linking);
  if (!linkFollows)
    emitSources(emitFolder, {record}, rebuilt);
}

/// Prints what there is to say about the source's HPF, and ends the process if that is an error.
bool needsLowering(Record& record, const Arguments& arguments, const BackEnd& backEnd,
                   const std::string& scratchFolder) {
  const HpfReview review = reviewHpf(record, backEnd, scratchFolder);
  if (anyMatching(arguments, {"-w"}))
    record.warnings.clear();
  std::fputs((record.warnings + review.errors).c_str(), stderr);
  if (!review.errors.empty())
    endLike({.status = 1});
  return review.isLowered;
}

/// `assemblyFile` is empty if no object is made.
int compileAndRecord(const Command& serial, Compilation compilation, const BackEnd& backEnd,
                     const std::string& assemblyFile, const std::string& scratchFolder) {
  Command command = serial;
  if (compilation.arguments.front() == "-") {
    command.input = compilation.input = joinPath(scratchFolder, "input");
    writeFile(command.input, readFile("-").value_or(""));
  }
  std::optional<Capture> capture = captureRecord(compilation, backEnd, scratchFolder);
  if (!capture)
    endLike(run(command));
  Record& record = capture->record;
  const bool isLowered = needsLowering(record, compilation.arguments, backEnd, scratchFolder);

  std::future<void> compiling = std::async(std::launch::async, [&] {
    const Ending ending =
        isLowered ? compileLowered(*capture, compilation.arguments, backEnd, scratchFolder) : run(command);
    if (!ending.succeeded())
      endLike(ending); // The supervisor stops the rest.
  });
  const std::string recordFile = environment(recordFileVariable);
  if (!assemblyFile.empty() && recordFile.empty())
    rebuildEarly(record, backEnd, scratchFolder);
  compiling.get();

  record.irreproducibleBecause = findStaleModule(compilation, record);
  if (!recordFile.empty())
    writeFile(recordFile, pack(record));
  else if (!assemblyFile.empty())
    appendToAssembly(assemblyFile, record);
  return 0;
}

} // namespace

void compileStep(const Arguments& words) {
  const BackEnd backEnd = BackEnd::forCompileStep();
  Arguments serial = words;
  if (currentOptions().floatingPoint != optimize::FloatingPoint::Reorder) {
    std::erase_if(serial, [](const std::string& word) { return word.starts_with("-fpre-include="); });
    serial.insert(serial.end(), strictFlags.begin(), strictFlags.end());
  }
  const Arguments arguments = expandResponseFiles(serial);
  serial.insert(serial.begin(), backEnd.compiler());

  const Arguments outputs = valuesOf(arguments, "-o");
  if (outputs.empty() || driverHas({"-E", "-M", "-MM"}) ||
      anyMatching(arguments, {"--help*", "--version", "--target-help"}))
    replaceProcess(serial);
  // A source that is a pipe can be read only once.
  if (arguments.front() != "-" && !llvm::sys::fs::is_regular_file(arguments.front()))
    replaceProcess(serial);

  const bool makesObject = !driverHas({"-S", "-fsyntax-only"});
  supervise([&](const std::string& scratchFolder) {
    return compileAndRecord({serial}, {arguments}, backEnd, makesObject ? outputs.back() : "", scratchFolder);
  });
}

} // namespace narabi::driver
