// Reading objects and archives, and writing archives.
#pragma once

#include "driver/record.h"

#include <llvm/Support/MemoryBuffer.h>

#include <memory>

namespace narabi::driver {

struct Object {
  std::string name; ///< Of a member, as the archive gives it.
  llvm::StringRef bytes;
  llvm::StringRef packedRecord; ///< Empty if narabi did not compile it.

  /// Whether it calls MPI_Init or one of its kin.
  bool startsMpi() const;
};

/// An object file, or the members of an archive, thin or not. Any other file holds no objects.
class ObjectFile {
public:
  explicit ObjectFile(const std::string& path);

  bool isArchive() const { return archive != nullptr; }
  bool isThin() const { return isArchive() && buffer->getBuffer().starts_with("!<thin>"); }
  bool hasRecords() const;
  /// Whether this is a shared library, other than MPI's own, that calls MPI_Init.
  bool isLibraryThatStartsMpi() const;

  std::vector<Object> objects;

private:
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::shared_ptr<void> archive; ///< Owns the members of a thin archive.
};

/// Whether `rebuilt` defines all that `original` does, in the same way. It does not if `ld -r` added other
/// code to the original, or objcopy changed its symbols.
bool canReplace(llvm::StringRef original, llvm::StringRef rebuilt);

/// The memory that the objects take in a program, with each COMMON block counted once.
uint64_t staticBytes(llvm::ArrayRef<llvm::StringRef> objects);

/// Writes an archive with no index, for linking with --whole-archive.
void writeArchive(const std::string& path, const std::vector<Object>& members);

} // namespace narabi::driver
