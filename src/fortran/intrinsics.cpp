#include "fortran/intrinsics.h"

#include "fortran/unsupported.h"
#include "ir/build.h"

#include <algorithm>
#include <sstream>

namespace narabi::fortran {

using namespace ir;

namespace {

/// From each spelling of an elemental function to its generic name, which comes first in its row.
const std::map<std::string, std::string>& elementals() {
  static const auto table = [] {
    std::map<std::string, std::string> names;
    std::istringstream rows(
        "convert real dble float sngl dfloat dreal int ifix idint logical;cmplx dcmplx;"
        "abs iabs dabs cabs cdabs zabs;sqrt dsqrt csqrt cdsqrt zsqrt;exp dexp cexp cdexp zexp;"
        "log alog dlog clog cdlog zlog;log10 alog10 dlog10;sin dsin csin;cos dcos ccos;tan dtan;asin dasin;"
        "acos dacos;atan datan;atan2 datan2;sinh dsinh;cosh dcosh;tanh dtanh;asinh;acosh;atanh;erf derf;"
        "erfc derfc;gamma;log_gamma;hypot;max max0 amax1 dmax1;min min0 amin1 dmin1;mod amod dmod;modulo;"
        "sign isign dsign;dim idim ddim;dprod;aint dint;anint dnint;nint idnint;floor;ceiling;"
        "aimag dimag imag;conjg dconjg;merge;iand;ior;ieor;not;ishft;shiftl;shiftr;shifta;btest;ibset;ibclr;"
        "ibits;popcnt;poppar;leadz;trailz;fraction;exponent;scale;spacing;isnan");
    for (std::string row; std::getline(rows, row, ';');) {
      std::istringstream words(row);
      const std::string generic = row.substr(0, row.find(' '));
      for (std::string word; words >> word;)
        names[word] = generic;
    }
    names.erase("convert");
    return names;
  }();
  return table;
}

bool isOneOf(const std::string& name, std::initializer_list<const char*> names) {
  return std::ranges::find(names, name) != names.end();
}

Expr elementalCall(const std::string& name, Type type, std::vector<Expr> operands) {
  if (name == "convert" || (name == "cmplx" && operands.size() == 1))
    return convert(operands[0], type);
  if (name == "cmplx")
    return makeComplex(convert(operands[0], type.realPart()), convert(operands[1], type.realPart()));
  if (name == "dprod")
    return multiply(convert(operands[0], type), convert(operands[1], type));
  if (name == "merge")
    return merge(operands[0], operands[1], operands[2]);
  if (name == "isnan")
    return convert(notEqual(operands[0], operands[0]), type);
  if (isOneOf(name, {"aint", "anint", "nint", "floor", "ceiling"}))
    operands.resize(1);
  if (isOneOf(name, {"max", "min", "mod", "modulo", "dim", "iand", "ior", "ieor", "sign"}))
    for (Expr& operand : operands)
      operand = convert(operand, type);
  // These return a default kind, and generated files do not share the user's defaults.
  if (isOneOf(name, {"btest", "popcnt", "poppar", "leadz", "trailz", "exponent"}))
    return convert(intrinsic(name, {type.category, 4}, std::move(operands)), type);
  return intrinsic(name, type, std::move(operands));
}

Value lowerElemental(const std::string& name, Type type, const std::vector<Argument>& arguments) {
  std::vector<Value> values;
  if (name == "merge") {
    for (const Value* value : bindArguments(name, arguments, {"tsource", "fsource", "mask"}))
      values.push_back(*value);
  } else {
    for (const Argument& argument : arguments) {
      if (argument.keyword.empty())
        values.push_back(argument.value);
      else if (argument.keyword != "kind")
        unsupported("it passes `" + argument.keyword + "=` to `" + name + "`",
                    "Pass the argument by position.");
    }
  }
  std::vector<Expr> operands;
  operands.reserve(values.size());
  for (const Value& value : values)
    operands.push_back(value.element);
  return elemental(elementalCall(name, type, std::move(operands)), values);
}

Value lowerShift(bool circular, const std::vector<Argument>& arguments, Surroundings& surroundings) {
  const auto bound = circular ? bindArguments("cshift", arguments, {"array", "shift", "dim"})
                              : bindArguments("eoshift", arguments, {"array", "shift", "boundary", "dim"});
  const Value& array = *bound[0];
  const Value* edge = circular ? nullptr : bound[2];
  if (bound[1]->rank() != 0 || (edge && edge->rank() != 0))
    unsupported("its shift or boundary is an array");
  // The boundary is read before anything is stored.
  Expr boundary = circular ? nullptr : read(temporary("boundary", array.type()));
  if (boundary)
    surroundings.prelude.push_back(
        assign(boundary, edge ? edge->element : nought(array.type()), surroundings.location));
  return shifted(array, bound.back() ? dimensionArgument(*bound.back(), array.rank()) : 0, bound[1]->element,
                 boundary, surroundings);
}

} // namespace

bool isReductionIntrinsic(const std::string& name) {
  return isOneOf(name, {"sum", "product", "maxval", "minval", "maxloc", "minloc", "findloc", "count", "any",
                        "all", "parity", "iall", "iany", "iparity", "dot_product", "norm2"});
}

bool isKnownIntrinsic(const std::string& name) {
  return elementals().contains(name) || isReductionIntrinsic(name) ||
         isOneOf(name, {"transpose", "spread", "cshift", "eoshift"});
}

std::vector<const Value*> bindArguments(const std::string& name, const std::vector<Argument>& arguments,
                                        const std::vector<std::string>& keywords) {
  std::vector<const Value*> bound(keywords.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& keyword = arguments[i].keyword;
    const std::size_t place = keyword.empty() ? i : std::ranges::find(keywords, keyword) - keywords.begin();
    if (place >= bound.size())
      unsupported("it passes an unexpected argument to `" + name + "`");
    bound[place] = &arguments[i].value;
  }
  return bound;
}

int dimensionArgument(const Value& dim, int rank) {
  const auto constant = integerValue(dim.element);
  if (!constant || *constant < 1 || *constant > rank)
    unsupported("its DIM argument is not a constant");
  return static_cast<int>(*constant) - 1;
}

Value lowerIntrinsic(const std::string& name, Type type, const std::vector<Argument>& arguments,
                     Surroundings& surroundings) {
  if (isReductionIntrinsic(name))
    return lowerReduction(name, type, arguments, surroundings);
  if (name.ends_with("shift") && !elementals().contains(name))
    return lowerShift(name == "cshift", arguments, surroundings);
  if (name == "transpose")
    return transpose(arguments[0].value);
  if (name == "spread") {
    const auto bound = bindArguments(name, arguments, {"source", "dim", "ncopies"});
    return spread(*bound[0], dimensionArgument(*bound[1], bound[0]->rank() + 1), bound[2]->element);
  }
  return lowerElemental(elementals().at(name), type, arguments);
}

} // namespace narabi::fortran
