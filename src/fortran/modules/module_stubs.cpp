// Every entity is declared once, in a shared module, and each stub re-exports from there. So an entity that
// reaches a file by two routes, or under two names, is one symbol to Flang.
#include "fortran/module_stubs.h"

#include "fortran/modules/intrinsic_modules.h"
#include "fortran/modules/sexpr.h"
#include "fortran/modules/shared_module.h"
#include "fortran/modules/stub.h"

#include <llvm/ADT/StringExtras.h>

#include <list>

namespace narabi::fortran {
namespace {

using namespace modules;

/// Flang checks a 64-bit FNV-1a hash of all that follows the first line.
ModuleFile flangModuleFile(const std::string& stem, const std::string& text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text)
    hash = (hash ^ byte) * 0x100000001b3;
  const std::string byteOrderMark = "\xef\xbb\xbf";
  const std::string sum = llvm::utohexstr(hash, /*LowerCase=*/true, /*Width=*/16);
  return {stem + ".mod", byteOrderMark + "!mod$ v1 sum:" + sum + "\n" + text};
}

struct UnitName {
  std::string module, submodule;
  auto operator<=>(const UnitName&) const = default;
};

} // namespace

std::vector<ModuleFile> makeModuleStubs(const std::vector<ModuleFile>& gfortranModules) {
  std::list<GfortranModule> modules;
  std::map<UnitName, StubSources> units;
  Entities entities;
  for (const ModuleFile& file : gfortranModules) {
    const auto [stem, extension] = llvm::StringRef(file.name).rsplit('.');
    const auto [module, submodule] = stem.split('@');
    if (!isFortranName(module) || isIeeeModule(module)) // Flang has IEEE modules of its own.
      continue;
    try {
      entities.note(modules.emplace_back(file.bytes));
    } catch (const MalformedModule&) {
      continue;
    }
    StubSources& sources = units[{module.str(), submodule.str()}];
    if (extension == "smod") {
      sources.forSubmodules = &modules.back();
      entities.noteAncestor(module.str());
      for (const auto& [number, symbol] : modules.back().symbols)
        if (symbol.module.starts_with(module.str() + "."))
          entities.noteAncestor(symbol.module);
      // A submodule's file repeats its ancestors' names, but Flang wants to read the module first.
      units.try_emplace({module.str(), ""});
    } else {
      sources.forUsers = &modules.back();
    }
  }

  std::vector<ModuleFile> stubs;
  for (const auto& [name, sources] : units) {
    const std::string body = stubDeclarations(sources, entities) + "end\n";
    if (name.submodule.empty())
      stubs.push_back(flangModuleFile(name.module, "module " + name.module + "\n" + body));
    else
      stubs.push_back(flangModuleFile(name.module + "-" + name.submodule,
                                      "submodule(" + name.module + ") " + name.submodule + "\n" + body));
  }
  if (!stubs.empty())
    stubs.push_back(flangModuleFile(sharedModuleName, sharedModuleText(entities)));
  return stubs;
}

} // namespace narabi::fortran
