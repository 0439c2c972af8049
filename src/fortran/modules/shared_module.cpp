#include "fortran/modules/shared_module.h"

#include "fortran/modules/declarations.h"
#include "fortran/modules/intrinsic_modules.h"

namespace narabi::fortran::modules {
namespace {

class SharedModule {
public:
  explicit SharedModule(Entities& entities) : entities(entities), writer(entities) {}

  std::string text() {
    // Declaring one entity can name more, so the list grows.
    for (size_t next = 0; next < entities.all().size(); ++next) // NOLINT(modernize-loop-convert)
      declare(entities.all()[next]);
    if (types.find("__c_null_") != std::string::npos || data.find("__c_null_") != std::string::npos)
      imports += IntrinsicEntity{"iso_c_binding", "c_null_ptr"}.importAs("__c_null_ptr") +
                 IntrinsicEntity{"iso_c_binding", "c_null_funptr"}.importAs("__c_null_funptr");
    const std::string unknownValue = "interface\npure integer(8) function " + unknownValueFunction +
                                     "(which)\ninteger,intent(in)::which\nend\nend interface\n";
    return "module " + sharedModuleName + "\n" + imports + "implicit none\n" + unknownValue + types + data +
           namelists + "contains\n" + subprograms + "end\n";
  }

private:
  Entities& entities;
  DeclarationWriter writer;
  std::set<const Entity*> declared;
  std::string imports, types, data, namelists, subprograms;

  void declare(const Entity& entity) {
    if (!declared.insert(&entity).second)
      return;
    const Symbol& symbol = *entity.symbol;
    if (const auto builtIn = flangEntity(symbol))
      imports += builtIn->importAs(entity.name);
    else if (symbol.isType())
      declareType(symbol);
    else if (symbol.flavor == "NAMELIST")
      namelists += writer.namelist(symbol);
    else if (symbol.isProcedure())
      declareProcedure(symbol);
    else
      data += writer.variableOrConstant(symbol);
  }

  /// A type follows those that it holds by value. It may point to later ones.
  void declareType(const Symbol& type) {
    for (const Component& component : type.components)
      if (component.type.category == "DERIVED" && !component.isProcedure() && !component.has("POINTER") &&
          !component.has("ALLOCATABLE"))
        declare(entities.of(*component.type.derived));
    types += writer.derivedType(type);
  }

  void declareProcedure(const Symbol& procedure) {
    if (hasOwnInterface(procedure))
      subprograms += writer.subprogram(procedure);
    const bool onlyLendsInterface = procedure.has("DUMMY") || procedure.has("RESULT");
    if (!hasOwnInterface(procedure) || (procedure.has("PROC_POINTER") && !onlyLendsInterface))
      data += writer.procedureEntity(procedure);
  }
};

} // namespace

std::string sharedModuleText(Entities& entities) {
  return SharedModule(entities).text();
}

} // namespace narabi::fortran::modules
