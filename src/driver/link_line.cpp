#include "driver/link_line.h"

#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace narabi::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The options that apply to the inputs after them.
struct LinkState {
  bool onlyStatic = false;
  bool wholeArchive = false;
};

void updateState(llvm::StringRef word, std::vector<LinkState>& states) {
  if (word.starts_with("--"))
    word = word.drop_front(); // Linkers take one dash or two.
  if (matches(word, {"-Bstatic", "-static", "-dn", "-non_shared"}))
    states.back().onlyStatic = true;
  else if (matches(word, {"-Bdynamic", "-dy", "-call_shared"}))
    states.back().onlyStatic = false;
  else if (matches(word, {"-whole-archive", "-no-whole-archive"}))
    states.back().wholeArchive = word == "-whole-archive";
  else if (word == "-push-state")
    states.push_back(states.back());
  else if (word == "-pop-state" && states.size() > 1)
    states.pop_back();
}

std::string findLibrary(llvm::StringRef name, const Arguments& folders, bool onlyStatic) {
  Arguments fileNames = {"lib" + name.str() + ".so", "lib" + name.str() + ".a"};
  if (name.consume_front(":"))
    fileNames = {name.str()};
  else if (onlyStatic)
    fileNames.erase(fileNames.begin());
  for (const std::string& folder : folders)
    for (const std::string& fileName : fileNames)
      if (std::string file = joinPath(folder, fileName); fs::exists(file))
        return file;
  return "";
}

/// The member that a line of a trace names, if it is one of this archive's. GNU ld prints "(archive)member",
/// gold and lld print "archive(member)".
std::optional<llvm::StringRef> tracedMember(llvm::StringRef line, const std::string& archive) {
  const bool archiveInBrackets = line.starts_with("(") && !line.ends_with(")");
  const std::string separator = path::filename(archive).str() + (archiveInBrackets ? ")" : "(");
  const size_t found = line.find(separator);
  if (found == llvm::StringRef::npos)
    return std::nullopt;
  const size_t memberStart = found + separator.size();
  if (!fs::equivalent(line.slice(archiveInBrackets ? 1 : 0, memberStart - 1), archive))
    return std::nullopt;
  return line.slice(memberStart, line.size() - (archiveInBrackets ? 0 : 1));
}

} // namespace

Arguments normaliseLinkLine(const Arguments& words) {
  Arguments line;
  for (size_t index = 0; index < words.size(); ++index) {
    if (auto folder = takeValue(words, index, words[index] == "-L" ? "-L" : "--library-path"))
      line.push_back("-L" + *folder);
    else if (auto library = takeValue(words, index, words[index] == "-l" ? "-l" : "--library"))
      line.push_back("-l" + *library);
    else
      line.push_back(words[index]);
  }
  return line;
}

std::vector<LinkInput> findInputsOfInterest(const Arguments& linkLine) {
  Arguments folders = valuesOf(linkLine, "-L");
  folders.emplace_back("/usr/local/lib"); // The one folder that GNU ld searches and GCC does not pass.
  std::vector<LinkState> states(1);
  std::vector<LinkInput> inputs;
  std::set<fs::UniqueID> seen;
  for (size_t position = 0; position < linkLine.size(); ++position) {
    llvm::StringRef word = linkLine[position];
    std::string file = word.str();
    if (word.consume_front("-l")) {
      file = findLibrary(word, folders, states.back().onlyStatic);
    } else if (word.starts_with("-")) {
      updateState(word, states);
      position += matches(word, {"-o", "-R", "--just-symbols", "-soname", "-Map"}) ? 1 : 0;
      continue;
    }
    if (fs::UniqueID identity; fs::getUniqueID(file, identity) || !seen.insert(identity).second)
      continue;
    inputs.push_back({file, position, states.back().wholeArchive, ObjectFile(file)});
  }
  if (llvm::none_of(inputs, [](const LinkInput& input) { return input.file.hasRecords(); }))
    return {};
  std::erase_if(inputs, [](const LinkInput& input) {
    return !input.file.hasRecords() && !input.file.isLibraryThatStartsMpi() &&
           llvm::none_of(input.file.objects, std::mem_fn(&Object::startsMpi));
  });
  return inputs;
}

std::vector<bool> loadedObjects(const LinkInput& input, llvm::StringRef trace) {
  const std::vector<Object>& objects = input.file.objects;
  std::vector<bool> loaded(objects.size(), true);
  if (!input.file.isArchive() || input.wholeArchive)
    return loaded;

  // A member of a thin archive is a file, which GNU ld names without its archive.
  auto identify = [&](const std::string& member) {
    llvm::SmallString<256> file;
    return input.file.isThin() && !fs::real_path(member, file) ? file.str().str() : member;
  };
  auto identifyMember = [&](llvm::StringRef name) {
    return identify(input.file.isThin() ? joinPath(path::parent_path(input.path), name) : name.str());
  };
  llvm::StringMap<int> unloaded;
  for (const Object& object : objects)
    ++unloaded[identifyMember(object.name)];
  for (llvm::StringRef line : llvm::split(trace, '\n')) {
    if (const std::optional<llvm::StringRef> member = tracedMember(line, input.path))
      --unloaded[unloaded.lookup(identifyMember(*member)) > 0 ? identifyMember(*member)
                                                              : identify(member->str())];
    else if (input.file.isThin())
      --unloaded[identify(line.str())];
  }
  for (size_t index = 0; index < objects.size(); ++index)
    loaded[index] = unloaded[identifyMember(objects[index].name)] == 0;
  return loaded;
}

} // namespace narabi::driver
