#include "driver/emit.h"

#include "driver/files.h"
#include "driver/flag_policy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>

namespace narabi::driver {
namespace {

/// Generated statements each follow a marker, which serves debuggers and would only distract a reader.
std::string withoutLineMarkers(llvm::StringRef text) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    if (!line.starts_with("# "))
      kept += line.str() + "\n";
  return kept;
}

} // namespace

void emitSources(const std::string& folder, const std::vector<Record>& units,
                 const std::vector<Rebuilt>& rebuilt) {
  if (folder.empty())
    return;
  makeFolder(folder);
  std::map<std::string, int> uses;
  auto write = [&](const std::string& name, llvm::StringRef suffix, const std::string& text) {
    const int use = ++uses[name];
    writeFile(joinPath(folder, name + (use == 1 ? "" : "." + std::to_string(use)) + suffix.str()),
              withoutLineMarkers(text));
  };
  for (const auto& [unit, result] : llvm::zip_equal(units, rebuilt)) {
    const std::string stem = llvm::sys::path::stem(unit.sourceName).str();
    if (!result.output.splicedText.empty())
      write(stem + ".spliced", dialectOf(unit.flags).fixedForm ? ".f" : ".f90", result.output.splicedText);
    for (const GeneratedFile& file : result.output.files)
      write(stem + "." + nameOf(file.role), ".f90", file.text);
  }
}

} // namespace narabi::driver
