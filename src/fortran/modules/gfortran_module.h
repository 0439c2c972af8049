// What a gfortran module file says. Each file is self-contained: it repeats every symbol that it refers to.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace narabi::fortran::modules {

struct Symbol;

/// An expression, as far as it is constant.
struct Value {
  enum class Form { Absent, Unknown, Literal, Null, Array, Structure };
  Form form = Form::Absent;
  std::string literal;             ///< As Fortran text.
  const Symbol* derived = nullptr; ///< The type of a Structure.
  std::vector<Value> parts;        ///< Elements or components, in order.
  std::vector<long> shape;         ///< Of an Array.
};

struct Type {
  std::string category; ///< "INTEGER", ..., "DERIVED", "CLASS", "ASSUMED" or "UNKNOWN".
  long kind = 0;
  const Symbol* derived = nullptr;   ///< For CLASS, gfortran's container type.
  const Symbol* interface = nullptr; ///< Of PROCEDURE(interface).
  Value length;
  bool deferredLength = false;
};

struct Bounds {
  Value lower, upper;
};

struct Shape {
  std::string form; ///< "EXPLICIT", "DEFERRED", "ASSUMED_SHAPE", "ASSUMED_SIZE", "ASSUMED_RANK" or empty.
  std::vector<Bounds> bounds;
};

/// What components and symbols have in common.
struct Declared {
  std::string name; ///< As first declared. A derived type's starts with a capital.
  std::string flavor, intent;
  bool explicitInterface = false;
  bool noArgumentCheck = false;
  bool extendsType = false;
  std::set<std::string, std::less<>> attributes;
  Type type;
  Shape shape;
  Value value;

  bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  bool isProcedure() const { return flavor == "PROCEDURE" || has("EXTERNAL") || has("PROC_POINTER"); }
};

struct Passing {
  bool noPass = false;
  std::string argument;
};

struct Component : Declared {
  Passing passing;
};

struct Binding {
  std::string name;
  bool deferred = false;
  Passing passing;
  const Symbol* procedure = nullptr;
};

struct GenericBinding {
  std::string name; ///< "norm", "operator(+)", ...
  std::vector<std::string> bindings;
};

struct Symbol : Declared {
  std::string module; ///< Where it was first declared: "m", or "m.sub" for a submodule. Empty for dummies.
  std::string bindingLabel;
  long intrinsicId = 0; ///< Its place in ISO_C_BINDING or ISO_FORTRAN_ENV, if it comes from there.
  bool equivalenced = false;

  std::vector<const Symbol*> dummies; ///< Null for an alternate return.
  const Symbol* result = nullptr;

  std::vector<Component> components; ///< The parent component comes first.
  std::vector<Binding> bindings;
  std::vector<GenericBinding> genericBindings;
  std::vector<const Symbol*> finalizers;

  std::vector<const Symbol*> namelist;

  bool isType() const { return flavor == "DERIVED" || flavor == "STRUCTURE" || flavor == "UNION"; }
  const Symbol* parent() const;
};

struct GfortranModule {
  std::map<long, Symbol> symbols;
  std::map<std::string, const Symbol*> names;                 ///< What a USE sees, after renaming.
  std::map<std::string, std::vector<const Symbol*>> generics; ///< By "norm", "operator(+)", ...

  /// Throws MalformedModule.
  explicit GfortranModule(const std::string& gzipped);
  GfortranModule(const GfortranModule&) = delete;
  GfortranModule& operator=(const GfortranModule&) = delete;
};

/// False for the names that gfortran makes up for itself.
bool isFortranName(std::string_view name);

} // namespace narabi::fortran::modules
