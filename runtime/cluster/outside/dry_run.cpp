#include "dry_run.h"

#include "results.h"
#include "world.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <strings.h>
#include <utility>

namespace narabi::outside {

const bool isDryRun = std::getenv("NARABI_INSPECT") != nullptr;

extern "C" void REAL(st_open)(Open*);
extern "C" void REAL(st_close)(Statement*);
extern "C" void REAL(st_endfile)(Statement*);
extern "C" void REAL(st_inquire)(Inquire*);

namespace {

namespace fs = std::filesystem;

std::string trimmed(const char* text, size_t length) {
  const std::string_view padded(text, length);
  return std::string(padded.substr(0, padded.find_last_not_of(' ') + 1));
}

template <class Specifier> bool says(const Open& open, uint32_t flag, Specifier specifier, const char* word) {
  return open.has(flag) && strcasecmp(trimmed(specifier.address, specifier.bytes).c_str(), word) == 0;
}

class StandIns {
public:
  /// Null if the path may be used as it is. A stand-in that is missing stands for a file that was deleted.
  std::string* find(const std::string& path, FileUse use) {
    const std::lock_guard lock(mutex);
    std::error_code error;
    const fs::path original = fs::absolute(path, error);
    // The library will fail on such a path, and should say so in the user's terms.
    if (error || original.parent_path() == folder || !fs::is_directory(original.parent_path(), error))
      return nullptr;
    const fs::path canonical = fs::weakly_canonical(original, error);
    const fs::path key = error ? original : canonical;
    const bool isNew = !standIns.contains(key);
    if (isNew && use == FileUse::Query)
      return nullptr;
    std::string& standIn = standIns[key];
    try {
      if (isNew) {
        fs::create_directories(folder);
        standIn = folder / std::to_string(standIns.size());
        if (fs::exists(fs::symlink_status(original, error)))
          fs::create_symlink(original, standIn);
      }
      if (use >= FileUse::Change && fs::is_symlink(standIn))
        replaceLink(standIn, use);
    } catch (const fs::filesystem_error& failure) {
      std::fprintf(stderr, "narabi: error: cannot make a private copy of '%s': %s\n", path.c_str(),
                   failure.code().message().c_str());
      cluster::abortJob(1);
    }
    if (use != FileUse::Query)
      spellings[standIn] = path;
    return &standIn;
  }

  /// What the program called the file.
  std::string spellingOf(const std::string& path) {
    const std::lock_guard lock(mutex);
    const auto found = spellings.find(path);
    return found == spellings.end() ? path : found->second;
  }

  /// Whether the unit was known to be connected.
  bool setConnected(int32_t unit, bool isConnected) {
    const std::lock_guard lock(mutex);
    return isConnected ? !connected.insert(unit).second : connected.erase(unit) != 0;
  }

private:
  static void replaceLink(const fs::path& link, FileUse use) {
    const fs::path target = fs::read_symlink(link);
    fs::remove(link);
    std::error_code absent;
    if (use == FileUse::Change && fs::is_regular_file(target, absent))
      fs::copy_file(target, link);
    else if (fs::exists(target, absent))
      std::ofstream{link}.close();
  }

  std::mutex mutex;
  const fs::path folder = fs::absolute(std::getenv("NARABI_INSPECT")) / "files";
  std::map<fs::path, std::string> standIns;
  std::map<std::string, std::string> spellings;
  std::set<int32_t> connected;
};

/// Never freed, because exit handlers may still do I/O.
StandIns& standIns() {
  static auto& all = *new StandIns;
  return all;
}

bool isConnected(int32_t unit) {
  int32_t opened = 0;
  Inquire inquire{{.flags = Inquire::HasOpened, .unit = unit}};
  inquire.opened = &opened;
  REAL(st_inquire)(&inquire);
  return opened != 0;
}

FileUse useOf(const Open& open) {
  if (says(open, Open::HasStatus, open.status, "replace"))
    return FileUse::Replace;
  if (says(open, Open::HasAction, open.action, "read"))
    return FileUse::Refer;
  // A pipe or a device, such as /dev/stdin, cannot be copied.
  std::error_code absent;
  const fs::file_status status = fs::status(trimmed(open.file.address, open.file.bytes), absent);
  const bool isSpecial = fs::exists(status) && !fs::is_regular_file(status);
  return isSpecial && !says(open, Open::HasAction, open.action, "write") ? FileUse::Refer : FileUse::Change;
}

template <class Variable> void assign(Variable variable, const std::string& value) {
  std::fill(variable.address + value.copy(variable.address, variable.bytes),
            variable.address + variable.bytes, ' ');
}

/// An error message in IOMSG= gets `path`, the user's name for the file.
void openAs(Open* open, const std::string& path) {
  if (!open->has(Open::HasIomsg))
    return REAL(st_open)(open);
  std::string message(FILENAME_MAX, ' ');
  const LengthFirst given = std::exchange(open->iomsg, {message.size(), message.data()});
  REAL(st_open)(open);
  open->iomsg = given;
  if (const size_t place = message.find(open->file.address, 0, open->file.bytes); place != std::string::npos)
    message.replace(place, open->file.bytes, path);
  if (open->failed())
    assign(given, message);
}

} // namespace

void redirect(char*& path, size_t& length, FileUse use) {
  if (!isDryRun || isFollower())
    return;
  if (std::string* standIn = standIns().find(trimmed(path, length), use)) {
    path = standIn->data();
    length = standIn->size();
  }
}

void disarm(char*& command, size_t& length) {
  static char nothing[] = ":";
  if (!isDryRun)
    return;
  command = nothing;
  length = 1;
}

void openStandIn(Open* open) {
  std::string path = "fort." + std::to_string(open->unit);
  if (open->has(Open::HasFile)) {
    path = trimmed(open->file.address, open->file.bytes);
  } else if (open->has(Open::HasNewunit) || says(*open, Open::HasStatus, open->status, "scratch") ||
             isConnected(open->unit)) {
    return REAL(st_open)(open);
  }
  open->flags |= Open::HasFile;
  open->file = {path.size(), path.data()};
  // An input that is missing is reported under its own name.
  std::error_code absent;
  const bool isMissing = says(*open, Open::HasStatus, open->status, "old") && !fs::exists(path, absent) &&
                         !standIns().find(path, FileUse::Query);
  if (!isMissing)
    redirect(open->file.address, open->file.bytes, useOf(*open));
  openAs(open, path);
}

void closeStandIn(Statement* close) {
  standIns().setConnected(close->unit, false);
  REAL(st_close)(close);
}

void endStandIn(Statement* endfile) {
  connectStandIn(*endfile, /*isFormatted=*/true);
  REAL(st_endfile)(endfile);
}

void inquireOfStandIn(Inquire* inquire) {
  if (inquire->has(Inquire::HasFile))
    redirect(inquire->file.address, inquire->file.bytes, FileUse::Query);
  if (!inquire->has(Inquire::HasName))
    return REAL(st_inquire)(inquire);
  std::string name(FILENAME_MAX, ' ');
  const AddressFirst given = std::exchange(inquire->name, {name.data(), name.size()});
  REAL(st_inquire)(inquire);
  inquire->name = given;
  name = standIns().spellingOf(trimmed(name.data(), name.size()));
  if (!name.empty())
    assign(given, name);
}

void connectStandIn(const Statement& statement, bool isFormatted) {
  // Asking the library again would hang a defined I/O procedure, whose parent statement holds the unit.
  if (statement.unit < 0 || standIns().setConnected(statement.unit, true) || isConnected(statement.unit))
    return;
  std::string form = isFormatted ? "formatted" : "unformatted";
  Open open{{.flags = Open::HasForm,
             .unit = statement.unit,
             .sourceFile = statement.sourceFile,
             .sourceLine = statement.sourceLine}};
  open.form = {form.data(), form.size()};
  openStandIn(&open);
}

} // namespace narabi::outside
