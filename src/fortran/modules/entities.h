// One name for each entity, however many module files repeat it.
#pragma once

#include "fortran/modules/gfortran_module.h"

#include <deque>
#include <map>
#include <set>
#include <string>

namespace narabi::fortran::modules {

/// The module that declares every entity. Stubs only re-export from it.
inline const std::string sharedModuleName = "__narabi_entities";

/// A pure function that stands for each bound or length that is not constant.
inline const std::string unknownValueFunction = "__unknown";

struct Entity {
  std::string name; ///< In the shared module: the user's name where that is free.
  const Symbol* symbol = nullptr;
};

class Entities {
public:
  /// Every module must be noted before any name is asked for, and must outlive this object.
  void note(const GfortranModule& module);

  /// The first call for an entity adds it to all().
  const Entity& of(const Symbol& symbol);
  const std::deque<Entity>& all() const { return entities; }

  /// Whether any file gives the attribute: a module may add VOLATILE to what it re-exports.
  bool hasAnywhere(const Symbol& symbol, std::string_view attribute) const;
  bool isEquivalenced(const Symbol& symbol) const;
  /// Whether a submodule that is being compiled may assign to it, PROTECTED or not.
  bool belongsToAncestor(const Symbol& symbol) const { return ancestors.contains(symbol.module); }
  void noteAncestor(const std::string& module) { ancestors.insert(module); }

private:
  std::deque<Entity> entities;
  std::map<std::string, const Entity*> byIdentity;
  std::multimap<std::string, const Symbol*> copies;
  std::set<std::string> ancestors, dummyNames;
  /// Starts with the intrinsics that declarations call.
  std::set<std::string> takenNames{"char", "null", "reshape"};

  bool anyCopy(const Symbol& symbol, const auto& predicate) const;
};

} // namespace narabi::fortran::modules
