// Results of earlier builds, under XDG_CACHE_HOME. Any number of builds may share it at once.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace narabi::driver {

/// A cache that cannot be used is simply empty. Callers check what they load.
class Cache {
public:
  Cache();

  bool isUsable() const { return !folder.empty(); }
  std::optional<std::string> load(const std::string& key) const;
  void store(const std::string& key, llvm::StringRef bytes) const;
  /// Now and then, removes the least recently used entries that exceed the size limit.
  void prune() const;

private:
  std::string pathOf(const std::string& key) const;

  std::string folder;
};

} // namespace narabi::driver
