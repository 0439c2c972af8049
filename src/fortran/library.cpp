#include "fortran/library.h"

#include "fortran/unsupported.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"

#include <regex>
#include <utility>

namespace narabi::fortran {

using namespace ir;

namespace {

/// What a family of routines does with two elements. It must agree with runtime/library/operations.h.
class Operation {
public:
  Operation(const std::string& routine, Type type) : name(routine.substr(0, routine.find('_'))), type(type) {}

  bool copies() const { return name == "copy"; }
  /// Its first argument is then called MASK, and it has no other mask.
  bool takesLogicals() const { return name == "all" || name == "any" || name == "parity" || name == "count"; }
  bool isExtreme() const { return name == "maxval" || name == "minval"; }

  Expr identity() const {
    if (type.isLogical())
      return logical(name == "all", type);
    if (!isExtreme())
      return number(name == "product" ? 1 : name == "iall" ? -1 : 0, type);
    Expr huge = intrinsic("huge", type, {number(0, type)});
    return name == "minval" ? huge : type.isReal() ? negate(huge) : extreme(type, /*greatest=*/false);
  }

  Expr combine(Expr soFar, Expr x) const {
    static const std::map<std::string, Op> operators = {
        {"sum", Op::Add}, {"product", Op::Multiply}, {"all", Op::And}, {"any", Op::Or}, {"parity", Op::Neqv}};
    static const std::map<std::string, std::string> functions = {
        {"maxval", "max"}, {"minval", "min"}, {"iall", "iand"}, {"iany", "ior"}, {"iparity", "ieor"}};
    if (copies())
      return x;
    if (name == "count")
      return add(soFar, merge(number(1, type), number(0, type), x));
    return operators.contains(name) ? binary(operators.at(name), soFar, x)
                                    : intrinsic(functions.at(name), type, {soFar, x});
  }

  /// The same, but a NaN never becomes the extreme.
  Expr advance(Expr soFar, Expr x) const {
    return isExtreme() ? merge(x, soFar, binary(name == "maxval" ? Op::Greater : Op::Less, x, soFar))
                       : combine(soFar, x);
  }

private:
  std::string name;
  Type type;
};

/// The library leaves the types of these arguments to be checked at run time, by the plain call.
void requireCategory(const Value* argument, Category category) {
  if (argument && argument->type().category != category)
    unsupported("an argument has the wrong type");
}

class Scan {
public:
  explicit Scan(const Storing& call)
      : call(call), operation(call.name, call.type), step(call.name.ends_with("suffix") ? -1 : 1) {
    const bool takesMask = !operation.takesLogicals() && !operation.copies();
    std::vector<std::string> keywords = {operation.takesLogicals() ? "mask" : "array", "dim", "segment",
                                         "exclusive"};
    if (takesMask)
      keywords.insert(keywords.begin() + 2, "mask");
    const auto bound = bindArguments(call.name, call.arguments, keywords);
    array = *bound[0];
    const Value* exclusive = bound.back();
    segment = bound.end()[-2];
    if (takesMask && bound[2])
      mask = *bound[2];
    for (const Value* flags : {segment, exclusive, &std::as_const(mask)})
      requireCategory(flags, Category::Logical);
    if (exclusive && (exclusive->element->op != Op::Constant || exclusive->rank() != 0))
      unsupported("its EXCLUSIVE argument is not a constant");
    isExclusive = exclusive && isLogical(exclusive->element, true);
    if (bound[1] || array.rank() == 1)
      dimension = bound[1] ? dimensionArgument(*bound[1], array.rank()) : 0;
    if (segment && (!dimension || segment->rank() == 0 || !segment->setup.empty()))
      unsupported("its SEGMENT argument is not a plain array that is scanned along one dimension");

    target = call.target(array.extents);
    requireExtents(mask, array.extents, call.surroundings);
    if (segment)
      requireExtents(*segment, array.extents, call.surroundings);
    call.requireApart(target, {bound[0]});
  }

  Block loops() const {
    const bool losesElements = isExclusive && mentions(array.element, target.element->variable);
    return dimension > 0 && target.type() == call.type && !losesElements ? planeByPlane() : lineByLine();
  }

private:
  /// The offset at which the scan starts along `d`, or else the one at which it ends.
  Expr end(int d, bool isStart) const {
    return isStart == (step > 0) ? integer(0) : normalized(add(array.extents[d], -1));
  }

  Block along(int d, const Block& body, int skipped = 0) const {
    Var index = temporary("j" + std::to_string(d + 1), indexType);
    const Loop loop{index, normalized(add(end(d, true), std::int64_t{skipped} * step)), end(d, false),
                    integer(step), substitute(body, {{read(position(d)), read(index)}})};
    return {makeStmt(loop, call.surroundings.location)};
  }

  /// Runs `body` at the first position along the scanned dimension.
  Block atStart(const Block& body) const {
    const Block first = substitute(body, {{read(position(*dimension)), end(*dimension, true)}});
    Expr exists = greater(array.extents[*dimension], integer(0));
    return isLogical(exists, true) ? first : Block{makeStmt(If{exists, first}, call.surroundings.location)};
  }

  /// Loops over the other dimensions from `first` up to `last`, in any order.
  Block across(int first, int last, Block body) const {
    for (int d = first; d < last; ++d) {
      if (d == dimension)
        continue;
      Var index = temporary("j" + std::to_string(d + 1), indexType);
      body = {makeStmt(Loop{index, integer(0), normalized(add(array.extents[d], -1)), integer(1),
                            substitute(body, {{read(position(d)), read(index)}})},
                       call.surroundings.location)};
    }
    return body;
  }

  Value previous(const Value& value) const {
    std::vector<Expr> positions = positionsOf(array.rank());
    positions[*dimension] = add(positions[*dimension], -step);
    return reposition(value, positions);
  }

  Expr startsSegment() const {
    return segment ? binary(Op::Neqv, segment->element, previous(*segment).element) : logical(false);
  }

  /// The result so far is a scalar, and the scanned dimension is innermost.
  Block lineByLine() const {
    Expr soFar = read(temporary("so_far", call.type));
    Expr x = read(temporary("element", array.type()));
    const auto visit = [&](Expr starts) {
      Block body = joined({array.setup, mask.setup, {call.set(x, array.element)}});
      if (!isLogical(starts, false))
        body.push_back(call.set(soFar, merge(operation.copies() ? x : operation.identity(), soFar, starts)));
      const Stmt store = call.set(target.element, soFar);
      const Stmt advance = call.set(soFar, merge(operation.advance(soFar, x), soFar, mask.element));
      return joined({body, operation.copies() ? Block{store}
                           : isExclusive      ? Block{store, advance}
                                              : Block{advance, store}});
    };
    Block line = {call.set(soFar, operation.identity())};
    if (!dimension) {
      if (operation.copies())
        unsupported("it copies across several dimensions");
      Block nest = visit(logical(false));
      for (int d = 0; d < array.rank(); ++d)
        nest = along(d, nest);
      return joined({line, nest});
    }
    const bool treatsFirstApart = segment || operation.copies();
    if (treatsFirstApart)
      append(line, atStart(visit(logical(operation.copies()))));
    append(line, along(*dimension, visit(startsSegment()), treatsFirstApart ? 1 : 0));
    return across(0, array.rank(), line);
  }

  /// Each plane of the target is made from the one before it, which keeps the innermost loop contiguous.
  Block planeByPlane() const {
    const auto visit = [&](Expr starts) {
      const Value x = isExclusive ? previous(array) : array;
      const Value selected = isExclusive ? previous(mask) : mask;
      const auto advanced = [&](Expr soFar) {
        return merge(operation.advance(soFar, x.element), soFar, selected.element);
      };
      Expr before = previous(target).element;
      Expr value = operation.copies() ? merge(x.element, before, starts)
                   : isExclusive      ? merge(operation.identity(), advanced(before), starts)
                                      : advanced(merge(operation.identity(), before, starts));
      const bool readsNothing = isExclusive && isLogical(starts, true);
      return across(0, *dimension,
                    joined({readsNothing ? Block{} : joined({x.setup, selected.setup}),
                            {call.set(target.element, value)}}));
    };
    return joined({atStart(across(*dimension + 1, array.rank(), visit(logical(true)))),
                   across(*dimension + 1, array.rank(), along(*dimension, visit(startsSegment()), 1))});
  }

  const Storing& call;
  const Operation operation;
  const int step;
  Value array, target;
  Value mask{logical(true)};
  const Value* segment = nullptr;
  std::optional<int> dimension; ///< None if the scan runs through the array in element order.
  bool isExclusive = false;
};

/// The rank of BASE decides which arguments follow it.
int baseRank(const std::vector<Argument>& arguments) {
  for (const Argument& argument : arguments)
    if (argument.keyword == "base")
      return argument.value.rank();
  return arguments.at(1).value.rank();
}

/// The inspector checks indices, but only against the bounds of a mapped array. The plain call checks the
/// rest.
void requireInspectedBounds(const Value& target, const Storing& call) {
  Var array = target.element->variable;
  for (int d = 0; d < array->rank(); ++d)
    for (int own = 0; own < target.rank(); ++own) {
      Expr subscript = (*target.element)[d];
      if (!mentions(subscript, position(own)))
        continue;
      const auto [lower, upper] = array->dimensions[d];
      if (!upper || !Polynomial(subscript).constantSlope(position(own)))
        unsupported("the indices of `" + call.name + "` could not be checked");
      requireExtents({subscript, {target.extents[own]}}, {add(subtract(upper, lower), 1)}, call.surroundings);
    }
  if (!array->placement || array->placement->axes.empty())
    leaveToLibrary(call.name);
}

/// Such a loop gains nothing from vectors or threads, so it is made only for ranks to share.
Block scatter(const Storing& call) {
  const Operation operation(call.name, call.type);
  const int rank = baseRank(call.arguments);
  std::vector<std::string> keywords = {operation.takesLogicals() ? "mask" : "array", "base"};
  for (int d = 1; d <= rank; ++d)
    keywords.push_back("indx" + std::to_string(d));
  keywords.emplace_back("mask");
  const auto bound = bindArguments(call.name, call.arguments, keywords);
  const Value& array = *bound[0];
  const Value& base = *bound[1];
  const Value* mask = bound.back();
  if (array.rank() == 0)
    unsupported("it scatters a scalar");
  requireCategory(&array, operation.takesLogicals() ? Category::Logical : call.type.category);
  requireCategory(mask, Category::Logical);

  const Value target = call.target(base.extents);
  call.requireSameType(target);
  call.requireApart(target, {&base});
  requireInspectedBounds(target, call);
  Block body = array.setup;
  std::vector<Expr> positions;
  for (int d = 0; d < rank; ++d) {
    const Value& index = *bound[2 + d];
    requireCategory(&index, Category::Integer);
    requireExtents(index, array.extents, call.surroundings);
    append(body, index.setup);
    positions.push_back(add(convert(index.element, indexType), -1));
  }
  Expr place = withNormalSubscripts(reposition(target, positions).element);
  body.push_back(call.set(place, operation.combine(place, array.element)));
  if (mask) {
    requireExtents(*mask, array.extents, call.surroundings);
    body = joined({mask->setup, {makeStmt(If{mask->element, body}, call.surroundings.location)}});
  }
  return joined({call.copy(target, base), {call.loops(array.extents, body)}});
}

} // namespace

std::string libraryRoutineOf(const std::string& specific) {
  static const std::regex pattern(
      R"(narabi_([a-z]+_(?:prefix|suffix|scatter|up|down))(?:_along)?_[ircls]\d+_\d|narabi_(hpf_[a-z]+))");
  std::smatch match;
  return specific.starts_with("narabi_") && std::regex_match(specific, match, pattern)
             ? match.str(1) + match.str(2)
             : "";
}

bool isMappingInquiry(const std::string& specific) {
  return libraryRoutineOf(specific).starts_with("hpf_");
}

Block lowerLibraryCall(const Storing& call) {
  if (call.name.ends_with("_scatter"))
    return scatter(call);
  if (!call.name.ends_with("fix"))
    unsupported("the library runs `" + call.name + "`");
  return Scan(call).loops();
}

} // namespace narabi::fortran
