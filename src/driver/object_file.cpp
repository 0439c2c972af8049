#include "driver/object_file.h"

#include "driver/failure.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace narabi::driver {
namespace {

namespace object = llvm::object;

/// Damage is for the linker to report, so here it only means that there is nothing to find.
template <class T> T orNothing(llvm::Expected<T> value) {
  return llvm::expectedToStdOptional(std::move(value)).value_or(T());
}

std::unique_ptr<object::ObjectFile> parseElf(llvm::StringRef bytes) {
  if (llvm::identify_magic(bytes) != llvm::file_magic::elf_relocatable)
    return nullptr;
  return orNothing(object::ObjectFile::createELFObjectFile({bytes, ""}));
}

Object describe(llvm::StringRef name, llvm::StringRef bytes) {
  if (const auto elf = parseElf(bytes))
    for (const object::SectionRef& section : elf->sections())
      if (orNothing(section.getName()) == recordSection)
        return {name.str(), bytes, orNothing(section.getContents())};
  return {name.str(), bytes};
}

/// The global definitions, and the constructors, which need no global name to have an effect.
std::set<std::string> effectsOnLink(llvm::StringRef bytes) {
  std::set<std::string> effects;
  const auto elf = parseElf(bytes);
  if (!elf)
    return effects;
  for (const object::ELFSymbolRef symbol : elf->symbols())
    if (symbol.getBinding() != llvm::ELF::STB_LOCAL &&
        !(orNothing(symbol.getFlags()) & object::SymbolRef::SF_Undefined))
      effects.insert(flatten(orNothing(symbol.getName()).str(), symbol.getBinding(), symbol.getOther()));
  for (const object::ELFSectionRef section : elf->sections())
    if (section.getType() == llvm::ELF::SHT_INIT_ARRAY || section.getType() == llvm::ELF::SHT_FINI_ARRAY)
      effects.insert(flatten(orNothing(section.getName()).str(), section.getSize()));
  return effects;
}

bool isMpiInit(llvm::StringRef symbol) {
  return symbol.starts_with_insensitive("mpi_init") && !symbol.starts_with_insensitive("mpi_initialized");
}

/// Much faster than reading the symbols.
bool mentionsMpiInit(llvm::StringRef bytes) {
  return bytes.contains("mpi_init") || bytes.contains("MPI_Init");
}

template <class Symbols> bool hasMpiInit(const Symbols& symbols, bool undefined) {
  return llvm::any_of(symbols, [&](const object::SymbolRef& symbol) {
    return isMpiInit(orNothing(symbol.getName())) &&
           undefined == ((orNothing(symbol.getFlags()) & object::SymbolRef::SF_Undefined) != 0);
  });
}

} // namespace

bool Object::startsMpi() const {
  const auto elf = mentionsMpiInit(bytes) ? parseElf(bytes) : nullptr;
  if (!elf)
    return false;
  // Under -flto the names are in a table of GCC's own.
  for (const object::SectionRef& section : elf->sections())
    if (orNothing(section.getName()).starts_with(".gnu.lto_.symtab") &&
        mentionsMpiInit(orNothing(section.getContents())))
      return true;
  return hasMpiInit(elf->symbols(), /*undefined=*/true);
}

bool ObjectFile::isLibraryThatStartsMpi() const {
  if (!buffer || llvm::identify_magic(buffer->getBuffer()) != llvm::file_magic::elf_shared_object)
    return false;
  const auto elf = orNothing(object::ObjectFile::createELFObjectFile(*buffer));
  if (!elf)
    return false;
  const auto symbols = llvm::cast<object::ELFObjectFileBase>(*elf).getDynamicSymbolIterators();
  return hasMpiInit(symbols, /*undefined=*/true) && !hasMpiInit(symbols, /*undefined=*/false);
}

ObjectFile::ObjectFile(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path))
    return;
  auto opened = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!opened)
    return;
  buffer = std::move(*opened);
  const llvm::file_magic magic = llvm::identify_magic(buffer->getBuffer());
  if (magic == llvm::file_magic::elf_relocatable)
    objects.push_back(describe(path, buffer->getBuffer()));
  if (magic != llvm::file_magic::archive)
    return;

  const std::shared_ptr<object::Archive> parsed = orNothing(object::Archive::create(*buffer));
  if (!parsed)
    return;
  archive = parsed;
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child& member : parsed->children(error))
    objects.push_back(describe(orNothing(member.getName()), orNothing(member.getBuffer())));
  if (llvm::errorToBool(std::move(error)))
    objects.clear();
}

bool ObjectFile::hasRecords() const {
  return llvm::any_of(objects, [](const Object& each) { return !each.packedRecord.empty(); });
}

bool canReplace(llvm::StringRef original, llvm::StringRef rebuilt) {
  return std::ranges::includes(effectsOnLink(rebuilt), effectsOnLink(original));
}

uint64_t staticBytes(llvm::ArrayRef<llvm::StringRef> objects) {
  constexpr unsigned largeCommon = 0xff02; // SHN_X86_64_LCOMMON
  uint64_t bytes = 0;
  std::map<llvm::StringRef, uint64_t> blocks;
  for (const llvm::StringRef each : objects) {
    const auto parsed = parseElf(each);
    const auto* elf = llvm::dyn_cast_or_null<object::ELF64LEObjectFile>(parsed.get());
    if (!elf)
      continue;
    for (const object::ELFSectionRef section : elf->sections())
      bytes += (section.getFlags() & llvm::ELF::SHF_ALLOC) != 0 ? section.getSize() : 0;
    for (const object::ELFSymbolRef symbol : elf->symbols()) {
      const auto* entry = orNothing(elf->getSymbol(symbol.getRawDataRefImpl()));
      if (entry && (entry->st_shndx == llvm::ELF::SHN_COMMON || entry->st_shndx == largeCommon)) {
        uint64_t& largest = blocks[orNothing(symbol.getName())];
        largest = std::max(largest, symbol.getSize());
      }
    }
  }
  for (const auto& [name, size] : blocks)
    bytes += size;
  return bytes;
}

void writeArchive(const std::string& path, const std::vector<Object>& members) {
  std::vector<llvm::NewArchiveMember> contents;
  contents.reserve(members.size());
  for (const Object& member : members)
    contents.emplace_back(llvm::MemoryBufferRef(member.bytes, llvm::sys::path::filename(member.name)));
  if (llvm::Error error = llvm::writeArchive(path, contents, llvm::SymtabWritingMode::NoSymtab,
                                             object::Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false))
    throw Failure("cannot write '" + path + "': " + llvm::toString(std::move(error)));
}

} // namespace narabi::driver
