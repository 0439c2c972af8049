#include "fortran/modules/stub.h"

#include "fortran/modules/declarations.h"
#include "fortran/modules/intrinsic_modules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace narabi::fortran::modules {
namespace {

/// The names of a module that stand for something other than a generic alone.
std::map<std::string, const Symbol*> specificNames(const GfortranModule& module) {
  std::map<std::string, const Symbol*> found;
  for (const auto& [name, symbol] : module.names) {
    const std::string lowerName = llvm::StringRef(name).lower();
    const auto generic = module.generics.find(lowerName);
    const bool isGeneric = generic != module.generics.end();
    if (symbol->flavor == "DERIVED") {
      // A type that the user can name comes with a generic, its constructor.
      if (isGeneric || module.names.contains(lowerName))
        found[lowerName] = symbol;
    } else if (symbol->has("GENERIC") || isGeneric) {
      if (isGeneric && llvm::is_contained(generic->second, symbol))
        found.emplace(lowerName, symbol);
    } else if (symbol->flavor != "MODULE" && (symbol->module != "(intrinsic)" || symbol->has("INTRINSIC"))) {
      found.emplace(lowerName, symbol);
    }
  }
  return found;
}

/// gfortran lists the procedures of a type-bound operator under the plain operator too.
bool isBoundToOperator(const Symbol& procedure, const std::string& name, const GfortranModule& module) {
  const auto takesClass = [](const Symbol* dummy) { return dummy && dummy->type.category == "CLASS"; };
  if (isFortranName(name) || llvm::none_of(procedure.dummies, takesClass))
    return false;
  std::set<std::string> bindingNames, operatorBindings;
  for (const auto& [number, type] : module.symbols) {
    for (const Binding& binding : type.bindings)
      if (binding.procedure == &procedure)
        bindingNames.insert(binding.name);
    for (const GenericBinding& generic : type.genericBindings)
      if (generic.name == name)
        operatorBindings.insert(generic.bindings.begin(), generic.bindings.end());
  }
  return llvm::any_of(bindingNames, [&](const std::string& each) { return operatorBindings.contains(each); });
}

/// Flang would take LOGICAL(16) for the default kind, and find the generic ambiguous.
bool takesUnknownKind(const Symbol& procedure) {
  return llvm::any_of(procedure.dummies, [](const Symbol* dummy) {
    return dummy && dummy->type.category == "LOGICAL" && dummy->type.kind == 16;
  });
}

class Stub {
public:
  Stub(const StubSources& sources, Entities& entities)
      : sources(sources), module(sources.forSubmodules ? *sources.forSubmodules : *sources.forUsers),
        entities(entities), names(specificNames(module)) {}

  std::string text() {
    for (const auto& [name, symbol] : names)
      addName(name, *symbol);
    for (const auto& [name, specifics] : module.generics)
      addGeneric(name, specifics);
    std::string text;
    for (const std::string& import : imports)
      text += import;
    text += interfaces;
    for (const std::string& name : privateNames)
      text += "private::" + name + "\n";
    return text;
  }

private:
  const StubSources& sources;
  const GfortranModule& module;
  Entities& entities;
  const std::map<std::string, const Symbol*> names;
  std::set<std::string> imports, privateNames;
  std::string interfaces;

  void import(const std::string& name, const Symbol& symbol) {
    if (const auto builtIn = flangEntity(symbol))
      imports.insert(builtIn->importAs(name));
    else
      imports.insert("use " + sharedModuleName + ",only:" + name + "=>" + entities.of(symbol).name + "\n");
  }

  void noteOrigin(const Symbol& symbol) {
    // Seeing an IEEE module changes what arithmetic may do, so it must show even through a renamed generic.
    if (isIeeeModule(symbol.module))
      imports.insert(IntrinsicEntity{"ieee_arithmetic", "ieee_round_type"}.importAs("__ieee"));
  }

  void hideUnlessPublic(const std::string& name) {
    if (!sources.forUsers || &module == sources.forUsers)
      return;
    std::string typeName = name;
    typeName.front() = static_cast<char>(std::toupper(name.front()));
    const GfortranModule& visible = *sources.forUsers;
    if (!visible.names.contains(name) && !visible.names.contains(typeName) &&
        !visible.generics.contains(name))
      privateNames.insert(name);
  }

  /// Flang looks for the interface of a separate module procedure in the ancestor itself, not behind a USE.
  bool isDeclaredHere(const std::string& name, const Symbol& symbol) const {
    return sources.forSubmodules && symbol.has("MODULE_PROCEDURE") && hasOwnInterface(symbol) &&
           name == symbol.name && entities.belongsToAncestor(symbol);
  }

  void addName(const std::string& name, const Symbol& symbol) {
    noteOrigin(symbol);
    if (isDeclaredHere(name, symbol))
      interfaces += DeclarationWriter(entities).separateInterface(symbol);
    else
      import(name, symbol);
    hideUnlessPublic(name);
  }

  /// A name under which a generic can list the procedure.
  std::string specificName(const std::string& generic, const Symbol& specific) {
    if (const auto same = names.find(generic); same != names.end() && same->second == &specific)
      return generic;
    const std::string alias = "__specific_" + entities.of(specific).name;
    import(alias, specific);
    return alias;
  }

  void addGeneric(const std::string& name, const std::vector<const Symbol*>& specifics) {
    std::set<std::string> listed;
    bool declared = names.contains(name);
    for (const Symbol* specific : specifics) {
      noteOrigin(*specific);
      if (const auto builtIn = flangGeneric(name, *specific)) {
        imports.insert(builtIn->importAs(name));
        declared = true;
      } else if (specific->isProcedure() && !takesUnknownKind(*specific) &&
                 !isBoundToOperator(*specific, name, module)) {
        listed.insert(specificName(name, *specific));
      }
    }
    if (!listed.empty() || !declared) {
      interfaces += "interface " + name + "\n";
      for (const std::string& specific : listed)
        interfaces += "procedure::" + specific + "\n";
      interfaces += "end interface\n";
    }
    hideUnlessPublic(name);
  }
};

} // namespace

std::string stubDeclarations(const StubSources& sources, Entities& entities) {
  return sources.forUsers || sources.forSubmodules ? Stub(sources, entities).text() : "";
}

} // namespace narabi::fortran::modules
