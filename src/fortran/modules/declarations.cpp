#include "fortran/modules/declarations.h"

#include "fortran/modules/intrinsic_modules.h"

#include <llvm/ADT/StringExtras.h>

namespace narabi::fortran::modules {
namespace {

using Form = Value::Form;

std::string lower(llvm::StringRef text) {
  return text.lower();
}

/// Those of the attributes that it has, each after a comma. gfortran's names are the keywords.
std::string attributesAmong(const Declared& declared, std::initializer_list<const char*> attributes) {
  std::string text;
  for (const char* attribute : attributes)
    if (declared.has(attribute))
      text += "," + lower(attribute);
  return text;
}

std::string passAttribute(const Passing& passing) {
  if (passing.noPass)
    return ",nopass";
  return passing.argument.empty() ? "" : ",pass(" + passing.argument + ")";
}

/// gfortran stores CLASS(t) as a container whose first component has the true type, shape and attributes.
Declared unwrapClass(Declared declared) {
  const Symbol* container = declared.type.derived;
  if (declared.type.category != "CLASS" || !container->has("IS_CLASS"))
    return declared;
  const Component& data = container->components.front();
  declared.type.derived = data.type.derived;
  declared.shape = data.shape;
  declared.attributes.erase("POINTER");
  if (data.has("CLASS_POINTER"))
    declared.attributes.insert("POINTER");
  if (data.has("ALLOCATABLE"))
    declared.attributes.insert("ALLOCATABLE");
  if (!declared.has("POINTER") && !declared.has("ALLOCATABLE") && !declared.shape.bounds.empty()) {
    // Dummies of one rank share a container, so its bounds may be another's.
    declared.shape.form = "ASSUMED_SHAPE";
    for (Bounds& bounds : declared.shape.bounds)
      bounds.lower = {.form = Form::Unknown};
  }
  return declared;
}

bool isIntrinsicType(const Type& type) {
  return llvm::is_contained({"INTEGER", "REAL", "COMPLEX", "LOGICAL", "CHARACTER"}, type.category);
}

/// Parameterised types keep only their name, so that any use of a component is an error.
bool isOpaque(const Symbol& type) {
  return type.has("PDT_TEMPLATE") || type.has("PDT_TYPE");
}

/// gfortran adds components of its own, such as the lengths of deferred-length strings.
bool isDeclarable(const Component& component) {
  return isFortranName(component.name) && component.type.category != "UNION";
}

const Symbol& resultOf(const Symbol& function) {
  return function.result ? *function.result : function;
}

std::string heading(const Symbol& procedure, const std::string& name, const std::string& resultName) {
  std::string text;
  if (procedure.has("ELEMENTAL"))
    text = procedure.has("PURE") ? "elemental " : "impure elemental ";
  else if (procedure.has("PURE"))
    text = "pure ";
  if (procedure.has("RECURSIVE"))
    text += "recursive ";
  std::vector<std::string> dummies;
  for (const Symbol* dummy : procedure.dummies)
    if (!dummy || isFortranName(dummy->name))
      dummies.push_back(dummy ? dummy->name : "*");
  text +=
      (procedure.has("FUNCTION") ? "function " : "subroutine ") + name + "(" + llvm::join(dummies, ",") + ")";
  if (procedure.has("FUNCTION") && resultName != name)
    text += " result(" + resultName + ")";
  return text;
}

} // namespace

bool hasOwnInterface(const Symbol& procedure) {
  return procedure.explicitInterface && !procedure.type.interface && !procedure.has("INTRINSIC") &&
         (procedure.has("FUNCTION") || procedure.has("SUBROUTINE"));
}

std::string DeclarationWriter::nameOf(const Symbol& symbol) {
  return *mentioned.insert(entities.of(symbol).name).first;
}

std::string DeclarationWriter::bound(const Value& value) {
  if (value.form == Form::Literal)
    return value.literal;
  // Each call has its own argument, so that no two bounds look equal.
  mentioned.insert(unknownValueFunction);
  return unknownValueFunction + "(" + std::to_string(++unknownValues) + ")";
}

std::string DeclarationWriter::typeSpec(const Type& type) {
  const std::string kind = std::to_string(type.kind);
  if (type.category == "CHARACTER") {
    const bool assumed = type.length.form == Form::Absent;
    return "character(" + (type.deferredLength ? ":" : assumed ? "*" : bound(type.length)) + "," + kind + ")";
  }
  if (isIntrinsicType(type))
    return lower(type.category) + "(" + kind + ")";
  if (!type.derived)
    return "type(*)";
  if (type.derived->has("UNLIMITED_POLY"))
    return "class(*)";
  return (type.category == "CLASS" ? "class(" : "type(") + nameOf(*type.derived) + ")";
}

std::string DeclarationWriter::arraySpec(const Shape& shape) {
  if (shape.form == "ASSUMED_RANK")
    return "(..)";
  std::vector<std::string> dimensions;
  for (const auto& [lowest, highest] : shape.bounds) {
    const bool startsAtOne = lowest.form == Form::Absent || lowest.literal == "1_4";
    const std::string text = shape.form == "DEFERRED" || startsAtOne ? "" : bound(lowest) + ":";
    if (shape.form == "DEFERRED" || shape.form == "ASSUMED_SHAPE")
      dimensions.push_back(text.empty() ? ":" : text);
    else
      dimensions.push_back(text + (highest.form == Form::Absent ? "*" : bound(highest)));
  }
  return dimensions.empty() ? "" : "(" + llvm::join(dimensions, ",") + ")";
}

std::optional<std::string> DeclarationWriter::constant(const Value& value, const Type& type) {
  if (type.derived)
    if (const auto builtIn = flangEntity(*type.derived); builtIn && value.form != Form::Array) {
      // The only constants of the C pointer types are null, and the components of all these types differ.
      if (builtIn->module != "iso_c_binding")
        return std::nullopt;
      return builtIn->name == "c_ptr" ? "__c_null_ptr" : "__c_null_funptr";
    }
  switch (value.form) {
  case Form::Literal: return isIntrinsicType(type) ? std::optional(value.literal) : std::nullopt;
  case Form::Structure: return structureConstructor(value);
  case Form::Array: break;
  default: return std::nullopt;
  }
  std::vector<std::string> elements, extents;
  for (const Value& part : value.parts) {
    auto element = constant(part, type);
    if (!element)
      return std::nullopt;
    elements.push_back(std::move(*element));
  }
  const std::string elementType = type.derived ? nameOf(*type.derived) : typeSpec(type);
  std::string list = "[" + elementType + "::" + llvm::join(elements, ",") + "]";
  if (value.shape.size() < 2)
    return list;
  extents.reserve(value.shape.size());
  for (const long extent : value.shape)
    extents.push_back(std::to_string(extent));
  return "reshape(" + list + ",[" + llvm::join(extents, ",") + "])";
}

std::optional<std::string> DeclarationWriter::structureConstructor(const Value& value) {
  const Symbol* type = value.derived;
  if (!type || isOpaque(*type) || value.parts.size() != type->components.size())
    return std::nullopt;
  std::vector<std::string> parts;
  for (const auto& [part, component] : llvm::zip(value.parts, type->components)) {
    if (!isDeclarable(component))
      continue;
    const bool isParent = type->parent() && &component == &type->components.front();
    const auto text = part.form == Form::Null ? "null()" : constant(part, component.type);
    if (!text || (isParent && type->parent()->has("ABSTRACT")))
      return std::nullopt;
    parts.push_back((isParent ? nameOf(*type->parent()) : component.name) + "=" + *text);
  }
  return nameOf(*type) + "(" + llvm::join(parts, ",") + ")";
}

std::string DeclarationWriter::object(const Declared& declared, const std::string& attributes,
                                      const std::string& name) {
  const Declared data = unwrapClass(declared);
  std::string text = typeSpec(data.type);
  text += attributesAmong(data, {"ALLOCATABLE", "POINTER", "CONTIGUOUS"}) + attributes + "::" + name;
  return text + arraySpec(data.shape);
}

std::string DeclarationWriter::procedure(const Declared& declared, const std::string& attributes,
                                         const std::string& name) {
  std::string interface;
  if (const Symbol* named = declared.type.interface;
      named && named->explicitInterface && !named->has("INTRINSIC"))
    interface = nameOf(*named);
  else if (declared.type.derived || isIntrinsicType(declared.type))
    interface = typeSpec(unwrapClass(declared).type);
  const std::string pointer = declared.has("PROC_POINTER") ? ",pointer" : "";
  return "procedure(" + interface + ")" + pointer + attributes + "::" + name;
}

std::string DeclarationWriter::component(const Component& component) {
  const std::string nullified = component.value.form == Form::Null ? "=>null()\n" : "\n";
  if (component.isProcedure())
    return procedure(component, passAttribute(component.passing), component.name) + nullified;
  const std::string text = object(component, "", component.name);
  const Declared data = unwrapClass(component);
  if (data.has("POINTER"))
    return text + (component.value.form == Form::Absent ? "\n" : "=>null()\n");
  if (data.has("ALLOCATABLE") || component.value.form == Form::Absent)
    return text + "\n";
  const auto initial = constant(component.value, component.type);
  return text + (initial ? "=" + *initial : "") + "\n";
}

std::string DeclarationWriter::typeBoundPart(const Symbol& type) {
  std::string text;
  for (const Binding& binding : type.bindings) {
    const std::string target = nameOf(*binding.procedure), passing = passAttribute(binding.passing);
    if (binding.deferred)
      text += "procedure(" + target + "),deferred" + passing + "::" + binding.name + "\n";
    else
      text += "procedure" + passing + "::" + binding.name + "=>" + target + "\n";
  }
  for (const GenericBinding& generic : type.genericBindings)
    text += "generic::" + generic.name + "=>" + llvm::join(generic.bindings, ",") + "\n";
  for (const Symbol* finalizer : type.finalizers)
    text += "final::" + nameOf(*finalizer) + "\n";
  return text.empty() ? "" : "contains\n" + text;
}

std::string DeclarationWriter::derivedType(const Symbol& type) {
  if (isOpaque(type))
    return "type::" + nameOf(type) + "\nend type\n";
  std::string components;
  for (const Component& each : llvm::drop_begin(type.components, type.parent() ? 1 : 0))
    if (isDeclarable(each))
      components += component(each);
  std::string text = "type" + attributesAmong(type, {"ABSTRACT"}) + (type.has("IS_BIND_C") ? ",bind(c)" : "");
  if (type.parent())
    text += ",extends(" + nameOf(*type.parent()) + ")";
  text += "::" + nameOf(type) + (type.has("SEQUENCE") ? "\nsequence\n" : "\n");
  return text + components + typeBoundPart(type) + "end type\n";
}

std::string DeclarationWriter::variableOrConstant(const Symbol& symbol) {
  const std::string name = nameOf(symbol);
  if (symbol.flavor == "PARAMETER") {
    if (const auto value = constant(symbol.value, symbol.type))
      return object(symbol, ",parameter", name) + "=" + *value + "\n";
    return object(symbol, ",save,protected", name) + "\n";
  }
  Declared variable = unwrapClass(symbol);
  if (variable.has("CRAY_POINTEE") && llvm::any_of(variable.shape.bounds, [](const Bounds& bounds) {
        return bounds.lower.form != Form::Literal || bounds.upper.form != Form::Literal ||
               bounds.upper.literal == "1_4"; // What gfortran stores for "*".
      })) {
    variable.shape.form = "DEFERRED";
    variable.attributes.insert("POINTER");
  }
  const bool aliased = symbol.has("TARGET") || symbol.has("IN_COMMON") || symbol.has("CRAY_POINTEE") ||
                       symbol.has("IS_BIND_C") || entities.isEquivalenced(symbol);
  const bool coarray =
      symbol.has("CODIMENSION") || (symbol.type.category == "CLASS" && symbol.type.derived->has("IS_CLASS") &&
                                    symbol.type.derived->components.front().has("CODIMENSION"));
  std::string attributes = ",save";
  if (aliased && !variable.has("POINTER"))
    attributes += ",target";
  if (coarray || entities.hasAnywhere(symbol, "VOLATILE"))
    attributes += ",volatile";
  if (entities.hasAnywhere(symbol, "ASYNCHRONOUS"))
    attributes += ",asynchronous";
  if (symbol.has("PROTECTED") && !entities.belongsToAncestor(symbol))
    attributes += ",protected";
  return object(variable, attributes, name) + "\n";
}

std::string DeclarationWriter::namelist(const Symbol& group) {
  std::string text;
  for (const Symbol* member : group.namelist)
    text += "namelist/" + nameOf(group) + "/" + nameOf(*member) + "\n";
  return text;
}

std::string DeclarationWriter::procedureEntity(const Symbol& symbol) {
  const std::string name = nameOf(symbol);
  if (symbol.has("INTRINSIC") && name == symbol.name)
    return "intrinsic::" + name + "\n";
  if (hasOwnInterface(symbol))
    return "procedure(__interface_" + name + "),pointer::" + name + "\n";
  return procedure(symbol, "", name) + "\n";
}

std::string DeclarationWriter::dummyOrResult(const Symbol& symbol, const std::string& name) {
  std::string attributes = attributesAmong(symbol, {"OPTIONAL"});
  if (!symbol.intent.empty())
    attributes += ",intent(" + lower(symbol.intent) + ")";
  if (symbol.has("DUMMY") ? symbol.isProcedure() : symbol.has("RESULT") && symbol.has("PROC_POINTER")) {
    Declared declared = symbol;
    if (hasOwnInterface(symbol))
      declared.type.interface = &symbol;
    return procedure(declared, attributes, name) + "\n";
  }
  attributes += attributesAmong(symbol, {"VALUE", "TARGET", "VOLATILE", "ASYNCHRONOUS"});
  return object(symbol, attributes, name) + "\n" +
         (symbol.noArgumentCheck ? "!dir$ ignore_tkr " + name + "\n" : "");
}

std::string DeclarationWriter::dummiesAndResult(const Symbol& procedure, const std::string& resultName) {
  // The result is numbered first and from 1, since Flang compares it between a binding and its override.
  unknownValues = 0;
  std::string text;
  if (const Symbol& result = resultOf(procedure); procedure.has("FUNCTION"))
    text = result.has("RESULT") ? dummyOrResult(result, resultName) : object(result, "", resultName) + "\n";
  for (const Symbol* dummy : procedure.dummies)
    if (dummy && isFortranName(dummy->name))
      text += dummyOrResult(*dummy, dummy->name);
  return text;
}

std::string DeclarationWriter::subprogram(const Symbol& procedure) {
  const bool isPointer = procedure.has("PROC_POINTER") && !procedure.has("DUMMY") && !procedure.has("RESULT");
  const std::string name = (isPointer ? "__interface_" : "") + nameOf(procedure);
  const std::string resultName = "__result";
  return heading(procedure, name, resultName) + (procedure.has("IS_BIND_C") ? " bind(c,name='')\n" : "\n") +
         dummiesAndResult(procedure, resultName) + "end\n";
}

std::string DeclarationWriter::separateInterface(const Symbol& procedure) {
  mentioned.clear();
  const std::string& resultName = resultOf(procedure).name;
  const std::string declarations = dummiesAndResult(procedure, resultName);
  std::string text = "interface\nmodule " + heading(procedure, procedure.name, resultName);
  text += procedure.has("IS_BIND_C") ? " bind(c,name='" + procedure.bindingLabel + "')\n" : "\n";
  for (const std::string& name : mentioned)
    text += "use " + sharedModuleName + ",only:" + name + "\n";
  return text + declarations + "end\nend interface\n";
}

} // namespace narabi::fortran::modules
