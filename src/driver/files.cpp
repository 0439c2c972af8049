#include "driver/files.h"

#include "driver/failure.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace narabi::driver {

namespace fs = llvm::sys::fs;

std::optional<std::string> readFile(const std::string& path) {
  // As a stream, because files under /proc claim to be empty.
  auto buffer = path == "-" ? llvm::MemoryBuffer::getSTDIN() : llvm::MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return std::nullopt;
  return (*buffer)->getBuffer().str();
}

void writeFile(const std::string& path, llvm::StringRef bytes) {
  std::error_code error;
  llvm::raw_fd_ostream file(path, error);
  if (!error) {
    file << bytes;
    file.close();
    error = file.error();
    file.clear_error();
  }
  if (error)
    throw Failure("cannot write '" + path + "': " + error.message());
}

std::string makeFolder(const std::string& path) {
  if (std::error_code error = fs::create_directories(path))
    throw Failure("cannot make the folder '" + path + "': " + error.message());
  return path;
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(llvm::sys::path::is_absolute(name) ? "" : folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

std::string currentFolder() {
  llvm::SmallString<256> path;
  if (std::error_code error = fs::current_path(path))
    throw Failure("cannot name the current folder: " + error.message());
  return path.str().str();
}

void respell(std::string& text, llvm::StringRef ourPath, llvm::StringRef userPath) {
  for (size_t found = 0; (found = text.find(ourPath, found)) != std::string::npos; found += userPath.size())
    text.replace(found, ourPath.size(), userPath);
}

std::string fileStamp(const std::string& path) {
  fs::file_status status;
  if (fs::status(path, status))
    return "missing";
  return std::to_string(status.getSize()) + "@" +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

} // namespace narabi::driver
