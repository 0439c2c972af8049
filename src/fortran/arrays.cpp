#include "fortran/arrays.h"

#include "fortran/unsupported.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::fortran {

using namespace ir;

Var position(int dimension) {
  static std::map<int, Var> positions;
  Var& variable = positions[dimension];
  if (!variable)
    variable = temporary("position", indexType);
  return variable;
}

Value elemental(Expr element, const std::vector<Value>& operands) {
  Value result{element};
  for (const Value& operand : operands) {
    append(result.setup, operand.setup);
    if (result.extents.empty())
      result.extents = operand.extents;
    else if (operand.rank() != 0 && operand.rank() != result.rank())
      unsupported("it combines arrays of different ranks");
    // Like gfortran, believe a constant extent first.
    for (int d = 0; d < operand.rank(); ++d)
      if (integerValue(operand.extents[d]) && !integerValue(result.extents[d]))
        result.extents[d] = operand.extents[d];
  }
  return result;
}

Value reposition(const Value& value, const std::vector<Expr>& positions) {
  Substitution substitution;
  for (int d = 0; d < value.rank(); ++d)
    substitution[read(position(d))] = positions[d];
  return {substitute(value.element, substitution), {}, substitute(value.setup, substitution)};
}

Value transpose(const Value& matrix) {
  Value result = reposition(matrix, {read(position(1)), read(position(0))});
  result.extents = {matrix.extents[1], matrix.extents[0]};
  return result;
}

Value spread(const Value& source, int dimension, Expr copies) {
  std::vector<Expr> positions;
  positions.reserve(source.rank());
  for (int d = 0; d < source.rank(); ++d)
    positions.push_back(read(position(d < dimension ? d : d + 1)));
  Value result = reposition(source, positions);
  result.extents = source.extents;
  result.extents.insert(result.extents.begin() + dimension, normalized(copies));
  return result;
}

Value shifted(const Value& array, int dimension, Expr shift, Expr boundary, Surroundings& surroundings) {
  const Location& location = surroundings.location;
  Expr extent = array.extents[dimension];
  Var distance = temporary("shift", indexType);
  shift = convert(shift, indexType);
  surroundings.prelude.push_back(assign(
      distance, boundary ? shift : intrinsic("modulo", indexType, {shift, maximum(extent, integer(1))}),
      location));
  Expr from = add(read(position(dimension)), read(distance));
  Var result = temporary("shifted", array.type());
  auto takeFrom = [&](Expr place) {
    std::vector<Expr> positions;
    positions.reserve(array.rank());
    for (int d = 0; d < array.rank(); ++d)
      positions.push_back(d == dimension ? place : read(position(d)));
    Value moved = reposition(array, positions);
    moved.setup.push_back(assign(result, moved.element, location));
    return moved.setup;
  };
  const If choice = boundary ? If{both(binary(Op::GreaterEqual, from, integer(0)), less(from, extent)),
                                  takeFrom(from),
                                  {assign(result, boundary, location)}}
                             : If{less(from, extent), takeFrom(from), takeFrom(subtract(from, extent))};
  return {read(result), array.extents, {makeStmt(choice, location)}};
}

Stmt forEachPosition(const std::vector<Expr>& extents, const Block& body, const Location& location,
                     Loop::Requirement requirement) {
  Block nest = body;
  for (std::size_t d = 0; d < extents.size(); ++d) {
    Var index = temporary("j" + std::to_string(d + 1), indexType);
    Block inner = substitute(nest, {{read(position(static_cast<int>(d))), read(index)}});
    Loop loop{index, integer(0), normalized(add(extents[d], -1)), integer(1), std::move(inner)};
    loop.requirement = requirement;
    nest = {makeStmt(std::move(loop), location)};
  }
  return nest.front();
}

Block arrayAssignment(const Value& target, Value value, const Location& location) {
  // In `a = a/a(1)`, the scalar is read before anything is stored.
  VarSet varying = writtenBy(value.setup);
  for (int d = 0; d < target.rank(); ++d)
    varying.insert(position(d));
  Block block;
  value.element = rewrite(value.element, [&](Expr node) {
    if (node->op != Op::Element || node->variable != target.element->variable || mentionsAny(node, varying))
      return node;
    Var saved = temporary(node->variable->name + "_before", node->type);
    block.push_back(assign(saved, node, location));
    return read(saved);
  });
  Value whole = elemental(value.element, {target, value});
  whole.setup.push_back(assign(target.element, value.element, location));
  block.push_back(
      forEachPosition(target.extents, whole.setup, location, Loop::Requirement::NoFlowDependence));
  return block;
}

} // namespace narabi::fortran
