#include "fortran/storing.h"

#include "fortran/unsupported.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::fortran {

using namespace ir;

namespace {

/// Dummy arguments that overlap break the standard, and gfortran's own code too.
bool mayShareStorage(Var a, Var b) {
  if (a == b)
    return true;
  if (b->origin != Variable::Origin::User || a->local || b->local)
    return false;
  const auto [less, more] = std::minmax(a->sharing, b->sharing);
  return less > Variable::Sharing::Argument || more == Variable::Sharing::Anything;
}

VarSet variablesIn(const Value& value) {
  VarSet variables = variablesOf(value.setup);
  variables.merge(VarSet(variablesOf(value.element)));
  for (Expr extent : value.extents)
    variables.merge(VarSet(variablesOf(extent)));
  return variables;
}

} // namespace

void leaveToLibrary(const std::string& name) {
  unsupported("`" + name + "` becomes loops only where ranks can share them");
}

bool namesMappedArray(const Value& value) {
  return std::ranges::any_of(variablesIn(value),
                             [](Var variable) { return variable->placement.has_value(); });
}

void requireExtents(const Value& value, const std::vector<Expr>& extents, Surroundings& surroundings) {
  if (value.rank() != 0 && value.extents.size() != extents.size())
    unsupported("it combines arrays of different ranks");
  for (int d = 0; d < value.rank(); ++d)
    if (Polynomial(value.extents[d]) != Polynomial(extents[d]))
      surroundings.preconditions.push_back(equal(value.extents[d], extents[d]));
}

std::vector<Expr> positionsOf(int rank) {
  std::vector<Expr> positions;
  positions.reserve(rank);
  for (int d = 0; d < rank; ++d)
    positions.push_back(read(position(d)));
  return positions;
}

Value Storing::target(const std::vector<Expr>& extents) const {
  Value result = targetFor({nought(type)});
  requireExtents(result, extents, surroundings);
  return result;
}

void Storing::requireApart(const Value& target, const std::vector<const Value*>& inPlace) const {
  Var array = target.element->variable;
  const Substitution withoutTarget = {{target.element, nought(target.type())}};
  const auto check = [&](Value operand, bool isInPlace) {
    if (isInPlace)
      operand.element = substitute(operand.element, withoutTarget);
    if (std::ranges::any_of(variablesIn(operand), [&](Var other) { return mayShareStorage(array, other); }))
      unsupported("`" + array->name + "` may overlap what `" + name + "` reads", "Assign to another array.");
  };
  for (const Argument& argument : arguments)
    check(argument.value, std::ranges::find(inPlace, &argument.value) != inPlace.end());
  for (Expr subscript : target.element->operands)
    check({subscript, target.extents, target.setup}, false);
  if (!target.setup.empty())
    unsupported("a subscript of `" + array->name + "` is computed by a transformational function");
}

void Storing::requireMapped(const Value& target) const {
  if (!namesMappedArray(target) &&
      std::ranges::none_of(arguments, [](const Argument& each) { return namesMappedArray(each.value); }))
    leaveToLibrary(name);
}

void Storing::requireSameType(const Value& target) const {
  if (target.type() != type)
    unsupported("the result of `" + name + "` is converted",
                "Assign it to an array of its own type and kind.");
}

Stmt Storing::set(Expr place, Expr value) const {
  return assign(place, value, surroundings.location);
}

Stmt Storing::loops(const std::vector<Expr>& extents, const Block& body) const {
  return forEachPosition(extents, body, surroundings.location, Loop::Requirement::None);
}

Block Storing::copy(const Value& target, const Value& source) const {
  if (target.element == source.element)
    return {};
  return {loops(target.extents, joined({source.setup, {set(target.element, source.element)}}))};
}

} // namespace narabi::fortran
