// The layout of each record is that of gcc/fortran/module.cc in GCC 8 to 14.
#include "fortran/modules/gfortran_module.h"

#include "fortran/modules/constants.h"
#include "fortran/modules/sexpr.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

namespace narabi::fortran::modules {
namespace {

enum Section { Operators, UserOperators, Generics, Commons, Equivalences, Reductions, Symbols, Names };

/// In gfortran's numbering. Relations come in two spellings, and the last but one stands for user operators.
constexpr std::array operatorNames{"+",    "-",     "+",      "-",  "*",  "/",  "**",    "//", ".and.",
                                   ".or.", ".eqv.", ".neqv.", "==", "/=", ">",  ">=",    "<",  "<=",
                                   "==",   "/=",    ">",      ">=", "<",  "<=", ".not.", "",   "="};
constexpr size_t userOperatorNumber = operatorNames.size() - 2;
constexpr long noArgumentCheckBit = 1 << 5;

std::string operatorName(size_t number) {
  if (number >= operatorNames.size())
    throw MalformedModule("unknown operator");
  const std::string symbol = operatorNames[number];
  return (symbol == "=" ? "assignment(" : "operator(") + symbol + ")";
}

std::string userOperatorName(const std::string& name) {
  return "operator(." + name + ".)";
}

/// Turns "_dtio_formatted_read" into "read(formatted)", and leaves other names alone.
std::string genericName(llvm::StringRef name) {
  if (!name.consume_front("_dtio_"))
    return name.str();
  const auto [form, direction] = name.split('_');
  return (direction + "(" + form + ")").str();
}

void readAttributes(const Sexpr& list, Declared& declared) {
  enum { Flavor, Intent, ProcedureKind, InterfaceSource, Save, Extensions, ExtensionLevel, FirstFlag };
  declared.flavor = list[Flavor].text;
  declared.intent = list[Intent].text == "UNKNOWN-INTENT" ? "" : list[Intent].text;
  declared.explicitInterface = list[InterfaceSource].text == "DECL" || list[InterfaceSource].text == "BODY";
  declared.noArgumentCheck = (list[Extensions].integer() & noArgumentCheckBit) != 0;
  declared.extendsType = list[ExtensionLevel].integer() > 0;
  for (size_t i = FirstFlag; i < list.size(); ++i)
    declared.attributes.insert(list[i].text);
}

enum BindingField { Access, Overriding, Pass, Specificity, IsComponent, PassedName, PassedNumber, Target };

Passing readPassing(const Sexpr& binding) {
  return {.noPass = binding[Pass].text == "NOPASS", .argument = binding[PassedName].text};
}

GenericBinding readGenericBinding(std::string name, const Sexpr& binding) {
  GenericBinding generic{.name = std::move(name)};
  for (size_t i = 1; i < binding[Target].size(); i += 2)
    generic.bindings.push_back(binding[Target][i].text);
  return generic;
}

class Reader {
public:
  explicit Reader(GfortranModule& module) : module(module) {}

  void read(const Sexpr& file) {
    readSymbols(file[Symbols]);
    readGenerics(file);
    for (const Sexpr& set : file[Equivalences].items)
      for (const Sexpr& member : set.items)
        if (member.size() > 0)
          symbol(member[3]).equivalenced = true;
    const Sexpr& names = file[Names];
    for (size_t i = 0; i < names.size(); i += 3)
      if (const bool ambiguous = names[i + 1].integer() != 0; !ambiguous && isFortranName(names[i].text))
        module.names[names[i].text] = &symbol(names[i + 2]);
  }

private:
  GfortranModule& module;

  Symbol& symbol(const Sexpr& number) {
    const auto found = module.symbols.find(number.integer());
    if (found == module.symbols.end())
      throw MalformedModule("reference to a missing symbol");
    return found->second;
  }

  const Symbol* optionalSymbol(const Sexpr& number) {
    return number.integer() == 0 ? nullptr : &symbol(number);
  }

  std::vector<const Symbol*> symbols(const Sexpr& list, size_t first = 0) {
    std::vector<const Symbol*> found;
    for (size_t i = first; i < list.size(); ++i)
      found.push_back(&symbol(list[i]));
    return found;
  }

  void addGeneric(const std::string& name, const std::vector<const Symbol*>& specifics) {
    auto& known = module.generics[name];
    known.insert(known.end(), specifics.begin(), specifics.end());
  }

  void readGenerics(const Sexpr& file) {
    for (size_t i = 0; i < file[Operators].size(); ++i)
      if (file[Operators][i].size() > 0)
        addGeneric(operatorName(i < userOperatorNumber ? i : i + 1), symbols(file[Operators][i]));
    for (const Sexpr& generic : file[UserOperators].items)
      addGeneric(userOperatorName(generic[0].text), symbols(generic, 2));
    for (const Sexpr& generic : file[Generics].items)
      if (const std::string name = genericName(generic[0].text); !name.empty() && llvm::isAlpha(name.front()))
        addGeneric(name, symbols(generic, 2));
  }

  void readSymbols(const Sexpr& list) {
    enum { Number, Name, Module, BindingLabel, Namespace, Record, FieldCount };
    for (size_t i = 0; i < list.size(); i += FieldCount) {
      Symbol& entry = module.symbols[list[i + Number].integer()];
      entry.name = list[i + Name].text;
      entry.module = list[i + Module].text;
      entry.bindingLabel = list[i + BindingLabel].text;
    }
    for (size_t i = 0; i < list.size(); i += FieldCount)
      readSymbol(list[i + Record], symbol(list[i + Number]));
  }

  void readSymbol(const Sexpr& record, Symbol& entry) {
    size_t position = 0;
    const auto next = [&]() -> const Sexpr& { return record[position++]; };
    readAttributes(next(), entry);
    const Sexpr& components = next();
    for (const Sexpr& component : components.items)
      if (!entry.has("VTYPE"))
        entry.components.push_back(readComponent(component));
    if (entry.has("IS_CLASS") && (entry.components.empty() || !entry.components.front().type.derived))
      throw MalformedModule("class without data");
    if (components.size() > 0)
      next(); // Default access of the components.
    entry.type = readType(next());
    next(); // Namespace of the dummies.
    next(); // Next member of the COMMON block.
    for (const Sexpr& dummy : next().items)
      entry.dummies.push_back(optionalSymbol(dummy));
    if (entry.flavor == "PARAMETER")
      entry.value = readValue(next());
    entry.shape = readShape(next());
    entry.result = optionalSymbol(next());
    if (entry.has("CRAY_POINTEE"))
      next(); // Its pointer.
    readTypeBound(next(), entry);
    next(); // Type parameters.
    entry.namelist = symbols(next());
    next(); // Number of the intrinsic module.
    entry.intrinsicId = next().integer();
  }

  Component readComponent(const Sexpr& record) {
    enum { Number, Name, TypeSpec, ArraySpec, KindExpression, Parameters, Attributes, Access, Initial, Call };
    Component component;
    component.name = record[Name].text;
    component.type = readType(record[TypeSpec]);
    component.shape = readShape(record[ArraySpec]);
    readAttributes(record[Attributes], component);
    if (record.size() > Initial)
      component.value = readValue(record[Initial]);
    if (component.has("PROC_POINTER"))
      component.passing = readPassing(record[Call]);
    return component;
  }

  void readTypeBound(const Sexpr& lists, Symbol& type) {
    enum { Finalizers, Named, UserOperator, IntrinsicOperator };
    if (lists.size() == 0)
      return;
    type.finalizers = symbols(lists[Finalizers]);
    for (const Sexpr& entry : lists[Named].items) {
      const Sexpr& binding = entry[1];
      if (binding[Specificity].text == "GENERIC")
        type.genericBindings.push_back(readGenericBinding(genericName(entry[0].text), binding));
      else
        type.bindings.push_back({.name = entry[0].text,
                                 .deferred = binding[Overriding].text == "DEFERRED",
                                 .passing = readPassing(binding),
                                 .procedure = &symbol(binding[Target])});
    }
    for (const Sexpr& entry : lists[UserOperator].items)
      type.genericBindings.push_back(readGenericBinding(userOperatorName(entry[0].text), entry[1]));
    for (const Sexpr& entry : lists[IntrinsicOperator].items)
      type.genericBindings.push_back(readGenericBinding(operatorName(entry[0].integer()), entry[1]));
  }

  Type readType(const Sexpr& spec) {
    enum { Category, KindOrType, Interface, Interoperable, IsoC, BaseCategory, Length, DeferredLength };
    Type type{.category = spec[Category].text, .interface = optionalSymbol(spec[Interface])};
    if (type.category == "DERIVED" || type.category == "CLASS" || type.category == "UNION")
      type.derived = &symbol(spec[KindOrType]);
    else
      type.kind = spec[KindOrType].integer();
    if (spec[Length].size() > 0)
      type.length = readValue(spec[Length][0]);
    type.deferredLength = spec.size() > DeferredLength;
    return type;
  }

  Shape readShape(const Sexpr& spec) {
    enum { Rank, Corank, Form, FirstBound };
    if (spec.size() == 0)
      return {};
    Shape shape{.form = spec[Form].text};
    for (long dimension = 0; dimension < spec[Rank].integer(); ++dimension)
      shape.bounds.push_back({.lower = readValue(spec[FirstBound + 2 * dimension]),
                              .upper = readValue(spec[FirstBound + 2 * dimension + 1])});
    return shape;
  }

  Value readValue(const Sexpr& expression) {
    enum { Kind, TypeSpec, Rank, Contents, Extents };
    if (expression.size() == 0)
      return {};
    const std::string& kind = expression[Kind].text;
    if (kind == "NULL")
      return {.form = Value::Form::Null};
    if (kind == "CONSTANT")
      if (auto literal = literalText(expression))
        return {.form = Value::Form::Literal, .literal = std::move(*literal)};
    if (kind != "ARRAY" && kind != "STRUCTURE")
      return {.form = Value::Form::Unknown};
    Value value{.form = kind == "ARRAY" ? Value::Form::Array : Value::Form::Structure,
                .derived = readType(expression[TypeSpec]).derived};
    for (const Sexpr& part : expression[Contents].items) {
      if (const bool impliedDo = part[1].size() > 0; impliedDo)
        return {.form = Value::Form::Unknown};
      value.parts.push_back(readValue(part[0]));
    }
    for (const Sexpr& extent : expression[Extents].items)
      value.shape.push_back(extent.integer());
    return value;
  }
};

} // namespace

const Symbol* Symbol::parent() const {
  return extendsType && !components.empty() ? components.front().type.derived : nullptr;
}

GfortranModule::GfortranModule(const std::string& gzipped) {
  Reader(*this).read(parseModuleFile(gzipped));
}

bool isFortranName(std::string_view name) {
  return !name.empty() && llvm::isAlpha(name.front()) &&
         std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
}

} // namespace narabi::fortran::modules
