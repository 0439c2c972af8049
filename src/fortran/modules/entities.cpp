#include "fortran/modules/entities.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace narabi::fortran::modules {
namespace {

/// Equal for the copies of one entity in different files.
std::string identity(const Symbol& symbol) {
  if (symbol.module.empty() || symbol.has("DUMMY"))
    return std::to_string(reinterpret_cast<uintptr_t>(&symbol));
  if (symbol.module == "__iso_c_binding" || symbol.module == "iso_fortran_env")
    return symbol.module + ":" + std::to_string(symbol.intrinsicId);
  return symbol.module + ":" + symbol.name;
}

} // namespace

void Entities::note(const GfortranModule& module) {
  for (const auto& [number, symbol] : module.symbols) {
    if (symbol.has("DUMMY") || symbol.has("RESULT"))
      dummyNames.insert(symbol.name);
    else
      copies.emplace(identity(symbol), &symbol);
  }
}

const Entity& Entities::of(const Symbol& symbol) {
  const Entity*& entity = byIdentity[identity(symbol)];
  if (!entity) {
    std::string name = llvm::StringRef(symbol.name).lower();
    const bool dummyCouldHideIt = (symbol.isType() || symbol.isProcedure()) && dummyNames.contains(name);
    if (dummyCouldHideIt || !isFortranName(name) || !takenNames.insert(name).second)
      name = "__" + std::to_string(entities.size()) + (isFortranName(name) ? "_" + name : "");
    entity = &entities.emplace_back(Entity{name, &symbol});
  }
  return *entity;
}

bool Entities::anyCopy(const Symbol& symbol, const auto& predicate) const {
  const auto [first, last] = copies.equal_range(identity(symbol));
  return predicate(symbol) ||
         std::any_of(first, last, [&](const auto& copy) { return predicate(*copy.second); });
}

bool Entities::hasAnywhere(const Symbol& symbol, std::string_view attribute) const {
  return anyCopy(symbol, [&](const Symbol& copy) { return copy.has(attribute); });
}

bool Entities::isEquivalenced(const Symbol& symbol) const {
  return anyCopy(symbol, [](const Symbol& copy) { return copy.equivalenced; });
}

} // namespace narabi::fortran::modules
