#include "driver/other_files.h"

#include "driver/files.h"
#include "driver/flag_policy.h"
#include "driver/letters.h"
#include "driver/old_dialect.h"
#include "driver/repairs.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

struct Definition {
  const Record* unit;
  std::string name;
  Lines heading;
};

/// A quick test, after which gfortran decides.
bool mayNeedInterface(const Scope& scope) {
  return scope.kind == Scope::Kind::Procedure && !scope.parent && scope.end &&
         llvm::any_of(scope.statements, [](const Statement* statement) {
           return belongsInInterface(*statement) && lettersOf(*statement).contains(":)");
         });
}

bool seesInterface(const Scope* scope, llvm::StringRef name, const Scopes& scopes) {
  return scope && (llvm::any_of(scopes.all,
                                [&](const Scope& body) {
                                  return body.name == name && body.isInterfaceBody() &&
                                         body.parent->parent == scope;
                                }) ||
                   seesInterface(scope->parent, name, scopes));
}

/// The same.
bool mayCallBlindly(const Scopes& scopes, const std::string& name) {
  const std::string reference = name + "(";
  return llvm::any_of(scopes.statements, [&](const Statement& statement) {
    return lettersOf(statement).contains(reference) &&
           !seesInterface(&scopes.scopeOf(statement), name, scopes);
  });
}

/// gfortran checks calls against the definitions in their own file, so those of the other files are added to
/// it for a while.
std::optional<Record> withInterfaces(Record unit, const Scopes& scopes,
                                     const std::vector<Definition>& callees, const BackEnd& backEnd,
                                     const std::string& folder) {
  const std::string boundary = "! Procedures of other files";
  Edits edits;
  edits.insertAfter(scopes.statements.back(), {boundary});
  for (const Definition& callee : callees) {
    edits.insertAfter(scopes.statements.back(), callee.heading);
    for (const fortran::ModuleFile& module : callee.unit->modules)
      if (llvm::none_of(unit.modules,
                        [&](const fortran::ModuleFile& own) { return own.name == module.name; }))
        unit.modules.push_back(module);
  }
  unit.text = edits.appliedTo(unit.text, dialectOf(unit.flags));
  const Recompiler recompiler(backEnd, unit, unit.isStrict(), folder);
  const size_t known = unit.warnings.size();
  if (!supplyInterfaces(unit, recompiler))
    return std::nullopt;
  unit.text.resize(unit.text.rfind(boundary));
  if (!recompiler.accepts(unit.text)) {
    std::fprintf(stderr,
                 "narabi: warning: '%s' calls a procedure without the explicit interface that it needs, and "
                 "its definition does not fit the call\n",
                 unit.sourceName.c_str());
    return std::nullopt;
  }
  std::fputs(unit.warnings.c_str() + known, stderr);
  return unit;
}

} // namespace

void supplyInterfacesFromOtherFiles(Program& program, const BackEnd& backEnd,
                                    const std::string& scratchFolder) {
  if (!program.showsHpf())
    return;
  std::deque<Scopes> scopesOfUnits;
  std::vector<Definition> definitions;
  for (const Record& unit : program.units) {
    const Scopes& scopes = scopesOfUnits.emplace_back(unit.text, dialectOf(unit.flags));
    for (const Scope& scope : scopes.all)
      if (mayNeedInterface(scope))
        definitions.push_back({&unit, scope.name.str(), interfaceBodyOf(scope, scopes, unit.text)});
  }
  for (size_t index = 0; index < program.units.size(); ++index) {
    Record& unit = program.units[index];
    std::vector<Definition> callees;
    llvm::copy_if(definitions, std::back_inserter(callees), [&](const Definition& definition) {
      return definition.unit != &unit && mayCallBlindly(scopesOfUnits[index], definition.name);
    });
    if (callees.empty() || !whyIrreproducible(unit).empty())
      continue;
    const std::string folder = joinPath(scratchFolder, "interfaces-" + std::to_string(index));
    if (std::optional<Record> repaired =
            withInterfaces(unit, scopesOfUnits[index], callees, backEnd, folder)) {
      unit = std::move(*repaired);
      program.amended.insert(index);
    }
  }
}

} // namespace narabi::driver
