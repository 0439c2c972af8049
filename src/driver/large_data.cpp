#include "driver/large_data.h"

#include "driver/flag_policy.h"
#include "driver/installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Object/ELF.h>

namespace narabi::driver {

LargeData::LargeData(Program& program) {
  // What x86-64's default code model reaches, less room for code and libraries.
  constexpr uint64_t reach = (2048 - 32) * (uint64_t{1} << 20);
  if (!program.showsHpf())
    return;
  const uint64_t bytes = staticBytes(program.serialObjects);
  isLarge = bytes > reach && program.units.front().backEndRelease.starts_with("x86_64");
  if (!isLarge)
    return;
  bool hasWidened = false;
  for (auto [index, unit] : llvm::enumerate(program.units)) {
    // The large model leaves arrays among the small data, where the linker script cannot find them.
    if (lastMatching(unit.flags, {"-mcmodel=*"}) == "-mcmodel=medium" || !whyIrreproducible(unit).empty())
      continue;
    unit.flags.emplace_back("-mcmodel=medium");
    program.amended.insert(index);
    hasWidened = true;
  }
  if (hasWidened)
    std::fprintf(stderr,
                 "narabi: warning: static data takes %.1f GB, so it is compiled with -mcmodel=medium\n",
                 static_cast<double>(bytes) / 1e9);
}

Arguments LargeData::linkerWords(const Arguments& line) const {
  // The script needs GNU ld, and an address space that holds no other copy of the program.
  if (!isLarge || anyMatching(line, {"-shared", "-fuse-ld=gold", "-fuse-ld=lld", "-fuse-ld=mold", "-T*"}))
    return {};
  return {"-T", supportFile("large_data.ld"), "--undefined=narabi_map_large_data"};
}

void LargeData::unloadSegment(const std::string& path) const {
  constexpr uint64_t addressInScript = 0x10000000000;
  if (!isLarge)
    return;
  const auto file = llvm::WriteThroughMemoryBuffer::getFile(path);
  if (!file)
    return; // Such as /dev/null.
  using Elf = llvm::object::ELF64LEFile;
  const std::optional<Elf> elf = llvm::expectedToStdOptional(Elf::create((*file)->MemoryBuffer::getBuffer()));
  const auto segments = elf ? llvm::expectedToStdOptional(elf->program_headers()) : std::nullopt;
  for (const Elf::Elf_Phdr& segment : segments.value_or(Elf::Elf_Phdr_Range()))
    if (segment.p_vaddr == addressInScript)
      const_cast<Elf::Elf_Phdr&>(segment).p_type = llvm::ELF::PT_NULL;
}

} // namespace narabi::driver
