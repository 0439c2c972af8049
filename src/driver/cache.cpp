#include "driver/cache.h"

#include "driver/files.h"

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace narabi::driver {

namespace fs = llvm::sys::fs;

Cache::Cache() {
  llvm::SmallString<256> path;
  if (!llvm::sys::path::cache_directory(path) || !llvm::sys::path::is_absolute(path))
    return;
  llvm::sys::path::append(path, "narabi", "units");
  if (!fs::create_directories(path, /*IgnoreExisting=*/true, fs::owner_all) && fs::can_write(path))
    folder = path.str();
}

std::string Cache::pathOf(const std::string& key) const {
  return joinPath(folder, "llvmcache-" + key); // pruneCache removes only files with this prefix.
}

std::optional<std::string> Cache::load(const std::string& key) const {
  return isUsable() ? readFile(pathOf(key)) : std::nullopt;
}

void Cache::store(const std::string& key, llvm::StringRef bytes) const {
  if (!isUsable())
    return;
  // This writes a temporary file and renames it, so that readers never see half an entry.
  llvm::consumeError(llvm::writeToOutput(pathOf(key), [&](llvm::raw_ostream& file) {
    file << bytes;
    file.flush();
    auto& descriptor = static_cast<llvm::raw_fd_ostream&>(file);
    const std::error_code error = descriptor.error();
    descriptor.clear_error(); // Left set, a full disk would abort the process.
    return llvm::errorCodeToError(error);
  }));
}

void Cache::prune() const {
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = uint64_t(1) << 30;
  policy.MaxSizePercentageOfAvailableSpace = 0;
  if (isUsable())
    llvm::pruneCache(folder, policy);
}

} // namespace narabi::driver
