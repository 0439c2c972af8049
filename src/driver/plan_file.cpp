#include "driver/plan_file.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

namespace narabi::driver {
namespace {

// A file is the magic, then the version, the body's length and its checksum as little-endian words, then the
// body.
constexpr llvm::StringRef magic = "narabi plan\n";
constexpr uint64_t formatVersion = 1;
constexpr size_t wordBytes = sizeof(uint64_t);

std::string digestOf(const Record& unit) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(unit.text, '\n'))
    if (!line.starts_with("#"))
      text.append(line).push_back('\n');
  return digest(text);
}

Failure refusal(const std::string& path, const std::string& cause) {
  return Failure("cannot use the plan '" + path + "': " + cause);
}

} // namespace

std::vector<std::string> identityOf(const std::vector<Record>& units) {
  std::vector<std::string> digests;
  llvm::transform(units, std::back_inserter(digests), digestOf);
  llvm::sort(digests);
  return digests;
}

void writePlan(const std::string& path, const Plan& plan) {
  const std::string body = flatten(plan);
  // The file is replaced only once it is whole.
  if (llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
        file << magic << flatten(formatVersion, body.size(), llvm::xxh3_64bits(body)) << body;
        return llvm::Error::success();
      }))
    throw Failure("cannot write the plan: " + llvm::toString(std::move(error)));
}

Plan readPlan(const std::string& path) {
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    throw refusal(path, "it is not a regular file");
  // It is mapped, so no more of a foreign file is read than its start.
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    throw refusal(path, file.getError().message());
  const llvm::StringRef bytes = (*file)->getBuffer();
  if (bytes.empty())
    throw refusal(path, "it is empty");
  if (!magic.starts_with(bytes.take_front(magic.size())))
    throw refusal(path, "it is not a plan; 'narabi inspect' writes one");

  Unpacker unpacker(bytes.substr(magic.size()));
  uint64_t version = 0, length = 0, checksum = 0;
  if (unpacker.get(version) && version != formatVersion)
    throw refusal(path, "it has format version " + std::to_string(version) +
                            ", and this narabi reads version " + std::to_string(formatVersion));
  if (!unpacker.get(length) || !unpacker.get(checksum) || unpacker.rest.size() < length)
    throw refusal(path, "it is truncated");
  Plan plan;
  if (unpacker.rest.size() != length || llvm::xxh3_64bits(unpacker.rest) != checksum || !unpacker.get(plan) ||
      plan.ranks.empty() ||
      llvm::any_of(plan.ranks, [](const std::string& words) { return words.size() % wordBytes != 0; }))
    throw refusal(path, "it is damaged");
  return plan;
}

void requirePlanOf(const std::vector<Record>& units, const Plan& plan, const std::string& path) {
  if (identityOf(units) == plan.program)
    return;
  const auto stranger = llvm::find_if(
      units, [&](const Record& unit) { return !llvm::is_contained(plan.program, digestOf(unit)); });
  throw refusal(path,
                "it is for another program, " +
                    (stranger == units.end() ? "made of other files"
                                             : "without '" + stranger->sourceName + "' as that is now") +
                    "; run 'narabi inspect' again");
}

std::string assemblePlan(const Plan& plan, const std::string& gfortran, const std::string& scratchFolder) {
  std::string assembly = R"(.section .note.GNU-stack,"",%progbits
.section .rodata
.balign 8
.globl narabi_stored_plan
.type narabi_stored_plan, %object
narabi_stored_plan:
)";
  assembly += ".quad " + std::to_string(plan.ranks.size()) + ", 0\n";
  std::string words;
  for (const std::string& ofRank : plan.ranks) {
    words += ofRank;
    assembly += ".quad " + std::to_string(words.size() / wordBytes) + "\n";
  }
  assembly += words.empty() ? "" : ".incbin \"words\"\n";
  assembly += ".size narabi_stored_plan, . - narabi_stored_plan\n";

  const std::string folder = makeFolder(joinPath(scratchFolder, "plan"));
  writeFile(joinPath(folder, "words"), words);
  writeFile(joinPath(folder, "plan.s"), assembly);
  const Ending ending = runCaptured({.words = {gfortran, "-c", "plan.s"}, .folder = folder});
  if (!ending.succeeded())
    throw Failure("cannot assemble the plan: " + llvm::StringRef(ending.errors).rtrim().str());
  return joinPath(folder, "plan.o");
}

} // namespace narabi::driver
