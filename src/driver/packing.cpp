#include "driver/packing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/xxhash.h>

namespace narabi::driver {
namespace {

namespace zstd = llvm::compression::zstd;

/// Objects outlive the compiler that made them, so the number changes whenever Record does.
constexpr llvm::StringRef formatMark = "narabi 1";

} // namespace

std::string seal(llvm::StringRef bytes) {
  llvm::SmallVector<uint8_t> compressed;
  zstd::compress(llvm::arrayRefFromStringRef(bytes), compressed, zstd::BestSpeedCompression);
  const std::string body = flatten(bytes.size(), llvm::toStringRef(compressed).str());
  return formatMark.str() + flatten(llvm::xxh3_64bits(body)) + body;
}

std::optional<std::string> unseal(llvm::StringRef sealed) {
  if (!sealed.consume_front(formatMark))
    return std::nullopt;
  Unpacker unpacker(sealed);
  uint64_t checksum = 0;
  size_t size = 0;
  std::string compressed;
  llvm::SmallVector<uint8_t> bytes;
  if (!unpacker.get(checksum) || checksum != llvm::xxh3_64bits(unpacker.rest) || !unpacker.get(size) ||
      !unpacker.get(compressed) ||
      llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef(compressed), bytes, size)))
    return std::nullopt;
  return llvm::toStringRef(bytes).str();
}

std::string digest(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::toHex(flatten(hash.low64, hash.high64), /*LowerCase=*/true);
}

} // namespace narabi::driver
