#include "fortran/rearrangements.h"

#include "fortran/unsupported.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <algorithm>
#include <numeric>

namespace narabi::fortran {

using namespace ir;

namespace {

// ---- MATMUL

/// The terms of the product. Their dimensions are the left operand's rows, if it has any, then the one that
/// is summed, then the right operand's columns.
struct Terms {
  Value value;
  int summed;
  std::vector<Expr> resultExtents;
};

Terms productTerms(Type type, const std::vector<Argument>& arguments, Surroundings& surroundings) {
  const auto bound = bindArguments("matmul", arguments, {"matrix_a", "matrix_b"});
  Value left = *bound[0];
  Value right = *bound[1];
  // An element is read once for each row or column of the other operand.
  for (const auto& [operand, other] : {std::pair(bound[0], bound[1]), {bound[1], bound[0]}})
    if (other->rank() == 2 && (!operand->setup.empty() || anyNode(operand->element, [](Expr node) {
          return node->type.isFloating() &&
                 (node->op == Op::Intrinsic || node->op == Op::Divide || node->op == Op::Power);
        })))
      unsupported("an operand of `matmul` would be computed many times", "Assign it to an array first.");
  const int summed = left.rank() - 1;
  requireExtents({right.element, {right.extents[0]}}, {left.extents[summed]}, surroundings);
  if (right.rank() == 2)
    left = spread(left, left.rank(), right.extents[1]);
  if (summed == 1)
    right = spread(right, 0, left.extents[0]);
  surroundings.reordersFloats = surroundings.reordersFloats || type.isFloating();
  Expr a = convert(left.element, type);
  Expr b = convert(right.element, type);
  Terms terms{elemental(type.isLogical() ? both(a, b) : multiply(a, b), {left, right}), summed};
  terms.resultExtents = terms.value.extents;
  terms.resultExtents.erase(terms.resultExtents.begin() + summed);
  return terms;
}

Value innerProducts(Type type, const Terms& terms, Surroundings& surroundings) {
  if (surroundings.subject.empty())
    surroundings.subject = "matmul";
  return lowerReduction(type.isLogical() ? "any" : "sum", type,
                        {{"", terms.value}, {"dim", {integer(terms.summed + 1)}}}, surroundings);
}

/// Adds multiples of the left operand's columns to the target's, so every innermost loop is contiguous.
Block storeProduct(const Storing& call) {
  const Terms terms = productTerms(call.type, call.arguments, call.surroundings);
  const Value target = call.target(terms.resultExtents);
  const bool accumulates = terms.summed == 1 && target.type() == call.type;
  if (accumulates)
    call.requireApart(target);
  call.requireMapped(target);
  if (!accumulates)
    return arrayAssignment(target, innerProducts(call.type, terms, call.surroundings),
                           call.surroundings.location);
  Expr total = spread(target, 1, terms.value.extents[1]).element;
  Expr term = terms.value.element;
  const Stmt update = call.set(total, call.type.isLogical() ? either(total, term) : add(total, term));
  return joined({call.copy(target, {nought(call.type)}),
                 {call.loops(terms.value.extents, joined({terms.value.setup, {update}}))}});
}

// ---- RESHAPE

std::vector<Expr> elementsOf(const Value& list) {
  const auto size = integerValue(list.extents.at(0));
  if (!size || !list.setup.empty())
    unsupported("the shape that it gives to `reshape` is not a plain list");
  std::vector<Expr> elements;
  elements.reserve(*size);
  const auto choose = [](Expr node) {
    return isIntrinsic(node, "merge") ? merge((*node)[0], (*node)[1], (*node)[2]) : node;
  };
  for (int i = 0; i < *size; ++i)
    elements.push_back(normalized(rewrite(reposition(list, {integer(i)}).element, choose)));
  return elements;
}

Expr productOf(const std::vector<Expr>& extents, int first, int last) {
  return normalized(std::accumulate(extents.begin() + first, extents.begin() + last, integer(1), multiply));
}

Value reshaped(const std::vector<Argument>& arguments, Surroundings& surroundings) {
  const auto bound = bindArguments("reshape", arguments, {"source", "shape", "pad", "order"});
  if (bound[2])
    unsupported("it passes PAD to `reshape`");
  const Value& source = *bound[0];
  const std::vector<Expr> shape = elementsOf(*bound[1]);
  const int rank = static_cast<int>(shape.size());
  // The result's dimensions, from the one that varies fastest.
  std::vector<Expr> extents = shape;
  std::vector<Expr> positions = positionsOf(rank);
  const std::vector<Expr> order = bound[3] ? elementsOf(*bound[3]) : std::vector<Expr>{};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const int d = dimensionArgument({order[i]}, rank);
    extents.at(i) = shape[d];
    positions[i] = read(position(d));
  }

  // Dimensions that both sides have, at either end, keep plain subscripts.
  const auto agree = [&](int from, int to) { return normalized(source.extents[from]) == extents[to]; };
  std::vector<Expr> from(source.rank());
  int first = 0;
  int sourceEnd = source.rank();
  int end = rank;
  for (; first + 1 < sourceEnd && first < end && agree(first, first); ++first)
    from[first] = positions[first];
  for (; first + 1 < sourceEnd && first < end && agree(sourceEnd - 1, end - 1); --sourceEnd, --end)
    from[sourceEnd - 1] = positions[end - 1];
  if (end < rank)
    requireExtents({source.element, {productOf(source.extents, first, sourceEnd)}},
                   {productOf(extents, first, end)}, surroundings);

  Expr offset = integer(0);
  for (int d = first; d < end; ++d)
    offset = add(offset, multiply(positions[d], productOf(extents, first, d)));
  offset = normalized(offset);
  for (int d = first; d < sourceEnd; ++d) {
    Expr extent = maximum(source.extents[d], integer(1));
    from[d] = d + 1 == sourceEnd ? offset : intrinsic("mod", indexType, {offset, extent});
    offset = divide(offset, extent);
  }
  Value result = reposition(source, from);
  result.extents = shape;
  return result;
}

Block storeReshaped(const Storing& call) {
  const Value value = reshaped(call.arguments, call.surroundings);
  const Value target = call.targetFor(value);
  call.requireApart(target);
  call.requireMapped(target);
  return call.copy(target, value);
}

// ---- PACK and UNPACK

/// The element of `vector` that a counter has reached.
Value counted(const Value& vector, Expr counter) {
  Value reached = reposition(vector, {add(counter, -1)});
  reached.element = withNormalSubscripts(reached.element);
  return reached;
}

Block storePacked(const Storing& call) {
  const auto bound = bindArguments("pack", call.arguments, {"array", "mask", "vector"});
  const Value& array = *bound[0];
  const Value& mask = *bound[1];
  const Value* vector = bound[2];
  Expr counter = read(temporary("packed", indexType));
  // The count is not known in time for the precondition of an allocatable target, which keeps the plain call.
  const Value target = call.targetFor({array.element, {vector ? vector->extents[0] : counter}});
  call.requireApart(target, {vector});
  call.requireMapped(target);
  requireExtents(mask, array.extents, call.surroundings);
  const Block take = joined(
      {array.setup,
       {call.set(counter, add(counter, 1)), call.set(counted(target, counter).element, array.element)}});
  const Block body = joined({mask.setup, {makeStmt(If{mask.element, take}, call.surroundings.location)}});
  return joined({vector ? call.copy(target, *vector) : Block{},
                 {call.set(counter, integer(0)), call.loops(array.extents, body)}});
}

Block storeUnpacked(const Storing& call) {
  const auto bound = bindArguments("unpack", call.arguments, {"vector", "mask", "field"});
  const Value& mask = *bound[1];
  const Value& field = *bound[2];
  const Value target = call.target(mask.extents);
  call.requireApart(target, {&mask, &field});
  call.requireMapped(target);
  requireExtents(field, mask.extents, call.surroundings);
  Expr counter = read(temporary("unpacked", indexType));
  const Value next = counted(*bound[0], counter);
  If choice{
      mask.element,
      joined({{call.set(counter, add(counter, 1))}, next.setup, {call.set(target.element, next.element)}})};
  if (field.element != target.element)
    choice.whenFalse = joined({field.setup, {call.set(target.element, field.element)}});
  return {call.set(counter, integer(0)),
          call.loops(mask.extents, joined({mask.setup, {makeStmt(choice, call.surroundings.location)}}))};
}

} // namespace

bool isRearrangement(const std::string& name) {
  return name == "matmul" || name == "reshape" || name == "pack" || name == "unpack";
}

Block lowerRearrangement(const Storing& call) {
  return call.name == "matmul"    ? storeProduct(call)
         : call.name == "reshape" ? storeReshaped(call)
         : call.name == "pack"    ? storePacked(call)
                                  : storeUnpacked(call);
}

Value lowerRearrangement(const std::string& name, Type type, const std::vector<Argument>& arguments,
                         Surroundings& surroundings) {
  if (name.ends_with("pack"))
    unsupported("`" + name + "` is not the whole right side of an assignment",
                "Assign it to an array first.");
  Value result = name == "reshape"
                     ? reshaped(arguments, surroundings)
                     : innerProducts(type, productTerms(type, arguments, surroundings), surroundings);
  if (!namesMappedArray(result))
    leaveToLibrary(name);
  return result;
}

Value listOf(const std::vector<Expr>& elements) {
  Expr element = convert(elements.back(), indexType);
  for (std::size_t i = elements.size() - 1; i-- > 0;)
    element = merge(convert(elements[i], indexType), element,
                    equal(read(position(0)), integer(static_cast<std::int64_t>(i))));
  return {element, {integer(static_cast<std::int64_t>(elements.size()))}};
}

} // namespace narabi::fortran
