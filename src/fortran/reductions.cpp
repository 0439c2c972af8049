// SUM, MAXLOC and the rest, as the loops that a person would write. The recogniser of folds does the rest.
#include "fortran/intrinsics.h"
#include "fortran/unsupported.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::fortran {

using namespace ir;

namespace {

/// The elements that one result is made from.
class Sweep {
public:
  Sweep(const Value& array, const Value* mask, std::optional<int> dimension, Location location)
      : location(std::move(location)) {
    std::vector<Expr> positions;
    for (int d = 0; d < array.rank(); ++d) {
      if (dimension && d != dimension) {
        positions.push_back(read(position(static_cast<int>(remaining.size()))));
        remaining.push_back(array.extents[d]);
      } else {
        indices.push_back(temporary("j" + std::to_string(d + 1), indexType));
        extents.push_back(array.extents[d]);
        positions.push_back(read(indices.back()));
      }
    }
    value = reposition(array, positions);
    if (mask)
      this->mask = reposition(*mask, positions);
  }

  Expr element() const { return value.element; }

  /// Runs `body` for each element that the mask selects, in array element order or its reverse.
  Stmt loops(const Block& body, bool cold = false, Expr settled = nullptr, bool reversed = false) const {
    Block nest = value.setup;
    append(nest, body);
    if (mask) {
      // Every element is there whatever the mask, and plain loads are faster than masked ones.
      const Stmt masked = makeStmt(If{mask->element, nest}, location);
      nest = mask->setup;
      if (value.setup.empty() && !cold)
        forEachNode({value.element}, [&](Expr node) {
          if (node->op == Op::Element)
            nest.push_back(set(temporary("element", node->type), node));
        });
      nest.push_back(masked);
    }
    for (std::size_t d = 0; d < indices.size(); ++d) {
      Loop loop{indices[d], integer(0), add(extents[d], -1), integer(reversed ? -1 : 1), nest};
      if (reversed)
        std::swap(loop.first, loop.last);
      loop.cold = cold;
      loop.settled = settled;
      nest = {makeStmt(std::move(loop), location)};
    }
    return nest.front();
  }

  Stmt set(Var target, Expr to) const { return assign(target, to, location); }

  Block remember(const std::vector<Var>& places) const {
    Block block;
    for (std::size_t d = 0; d < places.size(); ++d)
      block.push_back(set(places[d], add(read(indices[d]), 1)));
    return block;
  }

  /// Variables for a position in the swept dimensions, set to zero in `code`.
  std::vector<Var> places(Block& code) const {
    std::vector<Var> variables;
    for (std::size_t d = 0; d < indices.size(); ++d) {
      variables.push_back(temporary("place", indexType));
      code.push_back(set(variables.back(), integer(0)));
    }
    return variables;
  }

  std::vector<Expr> remaining; ///< The result's extents.

private:
  Location location;
  Value value;
  std::optional<Value> mask;
  std::vector<Var> indices;
  std::vector<Expr> extents;
};

Expr accumulate(const std::string& name, Type type, const Sweep& sweep, Block& code) {
  Var result = temporary(name + "_value", type);
  Expr soFar = read(result);
  Expr x = sweep.element();
  struct Rule {
    Expr start;
    Expr next;
    Expr settled = nullptr;
  };
  const Rule rule = [&]() -> Rule {
    if (name == "any")
      return {logical(false), either(soFar, x), soFar};
    if (name == "all")
      return {logical(true), both(soFar, x), logicalNot(soFar)};
    if (name == "parity")
      return {logical(false), binary(Op::Neqv, soFar, x)};
    if (name == "count")
      return {number(0, type), add(soFar, merge(number(1, type), number(0, type), x))};
    if (name == "product")
      return {number(1, type), multiply(soFar, x)};
    if (name == "sum")
      return {number(0, type), add(soFar, x)};
    const char* operation = name == "iall" ? "iand" : name == "iany" ? "ior" : "ieor";
    return {number(name == "iall" ? -1 : 0, type), intrinsic(operation, type, {soFar, x})};
  }();
  code = {sweep.set(result, rule.start), sweep.loops({sweep.set(result, rule.next)}, false, rule.settled)};
  return soFar;
}

/// The search skips NaNs. A second pass settles what it cannot: every element NaN or the worst value, or
/// none.
Expr extremeValue(bool greatest, const Sweep& sweep, Block& code) {
  Expr x = sweep.element();
  Var best = temporary(greatest ? "largest" : "smallest", x->type);
  Expr worst = extreme(x->type, !greatest);
  code = {
      sweep.set(best, worst),
      sweep.loops({ifThen(binary(greatest ? Op::Greater : Op::Less, x, read(best)), {sweep.set(best, x)})})};
  if (x->type.isReal()) {
    Expr huge = intrinsic("huge", x->type, {number(0, x->type)});
    Expr isWorst = equal(read(best), worst);
    code.push_back(ifThen(isWorst, {sweep.set(best, greatest ? negate(huge) : huge),
                                    sweep.loops({sweep.set(best, x)}, true, isWorst)}));
  }
  return read(best);
}

std::vector<Var> extremePlace(bool greatest, bool last, const Sweep& sweep, Block& code) {
  Expr x = sweep.element();
  Var best = temporary(greatest ? "largest" : "smallest", x->type);
  Expr worst = extreme(x->type, !greatest);
  code = {sweep.set(best, worst)};
  std::vector<Var> places = sweep.places(code);
  Block update = sweep.remember(places);
  update.push_back(sweep.set(best, x));
  const Op test = greatest ? (last ? Op::GreaterEqual : Op::Greater) : (last ? Op::LessEqual : Op::Less);
  code.push_back(sweep.loops({ifThen(binary(test, x, read(best)), update)}));
  // With no winner, the answer is the first worst value, or else the first NaN.
  Expr nowhere = equal(read(places[0]), integer(0));
  for (Expr wanted : {equal(x, worst), logical(true)})
    code.push_back(
        ifThen(nowhere, {sweep.loops({ifThen(wanted, sweep.remember(places))}, true, logicalNot(nowhere))}));
  return places;
}

std::vector<Var> findPlace(Expr wanted, bool last, const Sweep& sweep, Block& code) {
  std::vector<Var> places = sweep.places(code);
  Expr found = binary(wanted->type.isLogical() ? Op::Eqv : Op::Equal, sweep.element(), wanted);
  Expr settled = notEqual(read(places[0]), integer(0));
  code.push_back(sweep.loops({ifThen(found, sweep.remember(places))}, true, settled, last));
  return places;
}

/// Sums squares, and scales them only where that has overflowed. gfortran never scales up either.
Expr euclideanNorm(const Sweep& sweep, Block& code) {
  Expr x = sweep.element();
  const Type type = x->type;
  Var squares = temporary("squares", type);
  Var scale = temporary("largest", type);
  Expr zero = number(0, type);
  auto sumSquares = [&](Expr term, bool cold) {
    return sweep.loops({sweep.set(squares, add(read(squares), multiply(term, term)))}, cold);
  };
  Stmt findScale =
      sweep.loops({ifThen(greater(absolute(x), read(scale)), {sweep.set(scale, absolute(x))})}, true);
  Stmt rescale = ifThen(both(greater(read(scale), zero), logicalNot(notFinite(read(scale)))),
                        {sweep.set(squares, zero), sumSquares(divide(x, read(scale)), true)},
                        {sweep.set(scale, number(1, type))});
  code = {sweep.set(squares, zero), sweep.set(scale, number(1, type)), sumSquares(x, false),
          ifThen(notFinite(read(squares)), {sweep.set(scale, zero), findScale, rescale})};
  return multiply(read(scale), intrinsic("sqrt", type, {read(squares)}));
}

Value dotProduct(Type type, const std::vector<Argument>& arguments, Surroundings& surroundings) {
  const auto bound = bindArguments("dot_product", arguments, {"vector_a", "vector_b"});
  Expr a = bound[0]->element;
  Expr b = bound[1]->element;
  if (a->type.isComplex())
    a = intrinsic("conjg", a->type, {a});
  Value terms = elemental(type.isLogical() ? both(a, b) : multiply(a, b), {*bound[0], *bound[1]});
  return lowerReduction(type.isLogical() ? "any" : "sum", type, {{"", terms}}, surroundings);
}

std::vector<std::string> keywordsOf(const std::string& name, std::vector<Argument>& arguments) {
  if (name == "any" || name == "all" || name == "count" || name == "parity")
    return {"mask", "dim", "kind"};
  std::vector<std::string> keywords = {name == "norm2" ? "x" : "array", "dim", "mask", "kind", "back"};
  if (name == "findloc")
    keywords.insert(keywords.begin() + 1, "value");
  // DIM may be left out before a MASK that is given by position.
  const std::size_t dim = name == "findloc" ? 2 : 1;
  if (arguments.size() > dim && arguments[dim].keyword.empty() && arguments[dim].value.type().isLogical())
    for (std::size_t i = dim; i < arguments.size() && arguments[i].keyword.empty(); ++i)
      arguments[i].keyword = keywords[i + 1];
  return keywords;
}

/// The result of MAXLOC without DIM: one element for each dimension.
Value placeVector(const std::vector<Var>& places, Type type) {
  Expr element = read(places.back());
  for (std::size_t d = places.size() - 1; d-- > 0;)
    element = merge(read(places[d]), element, equal(read(position(0)), integer(static_cast<int>(d))));
  return {convert(element, type), {integer(static_cast<int>(places.size()))}};
}

} // namespace

Value lowerReduction(const std::string& name, Type type, std::vector<Argument> arguments,
                     Surroundings& surroundings) {
  if (surroundings.subject.empty())
    surroundings.subject = name;
  if (name == "dot_product")
    return dotProduct(type, arguments, surroundings);
  const std::vector<std::string> keywords = keywordsOf(name, arguments);
  const auto bound = bindArguments(name, arguments, keywords);
  auto given = [&](const char* keyword) -> const Value* {
    const auto found = std::find(keywords.begin() + 1, keywords.end(), keyword);
    return found == keywords.end() ? nullptr : bound[found - keywords.begin()];
  };
  const Value& array = *bound[0];
  std::optional<int> dimension;
  if (given("dim"))
    dimension = dimensionArgument(*given("dim"), array.rank());
  if (given("back") && given("back")->element->op != Op::Constant)
    unsupported("its BACK argument is not a constant");
  const bool last = given("back") && isLogical(given("back")->element, true);

  const Sweep sweep(array, given("mask"), dimension, surroundings.location);
  Block code;
  Value result{nullptr, sweep.remaining};
  if (name.ends_with("loc")) {
    const auto places = name == "findloc" ? findPlace(given("value")->element, last, sweep, code)
                                          : extremePlace(name == "maxloc", last, sweep, code);
    if (dimension)
      result.element = convert(read(places[0]), type);
    else
      result = placeVector(places, type);
  } else if (name.ends_with("val")) {
    result.element = extremeValue(name == "maxval", sweep, code);
  } else if (name == "norm2") {
    surroundings.reordersFloats = true;
    result.element = euclideanNorm(sweep, code);
  } else {
    result.element = accumulate(name, type, sweep, code);
  }
  append(sweep.remaining.empty() ? surroundings.prelude : result.setup, code);
  return result;
}

} // namespace narabi::fortran
