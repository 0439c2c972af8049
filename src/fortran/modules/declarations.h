// Fortran declarations for gfortran's symbols, in terms of the names of the shared module.
#pragma once

#include "fortran/modules/entities.h"

#include <optional>
#include <set>
#include <string>

namespace narabi::fortran::modules {

class DeclarationWriter {
public:
  explicit DeclarationWriter(Entities& entities) : entities(entities) {}

  std::string derivedType(const Symbol& type);
  std::string variableOrConstant(const Symbol& symbol);
  std::string namelist(const Symbol& group);
  /// A PROCEDURE statement: for a pointer, or an external with no interface body of its own.
  std::string procedureEntity(const Symbol& procedure);
  /// A module procedure with no statements.
  std::string subprogram(const Symbol& procedure);
  /// The interface of a separate module procedure, for a module other than the shared one.
  std::string separateInterface(const Symbol& procedure);

private:
  Entities& entities;
  std::set<std::string> mentioned; ///< Names from the shared module in the text so far.
  int unknownValues = 0;

  std::string nameOf(const Symbol& symbol);
  std::string bound(const Value& value);
  std::string typeSpec(const Type& type);
  std::string arraySpec(const Shape& shape);
  std::optional<std::string> constant(const Value& value, const Type& type);
  std::optional<std::string> structureConstructor(const Value& value);
  std::string object(const Declared& declared, const std::string& attributes, const std::string& name);
  std::string procedure(const Declared& declared, const std::string& attributes, const std::string& name);
  std::string component(const Component& component);
  std::string typeBoundPart(const Symbol& type);
  std::string dummyOrResult(const Symbol& symbol, const std::string& name);
  std::string dummiesAndResult(const Symbol& procedure, const std::string& resultName);
};

/// Whether subprogram() suits it, rather than procedureEntity().
bool hasOwnInterface(const Symbol& procedure);

} // namespace narabi::fortran::modules
