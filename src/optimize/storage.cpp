#include "optimize/storage.h"

#include "analysis/liveness.h"
#include "analysis/ranges.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"

#include "narabi.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace narabi::optimize {

using namespace ir;
using Sharing = Variable::Sharing;

namespace {

/// The number of pairs grows as the square of the variables, and so would the time to compile their tests.
constexpr std::int64_t mostPairsInline = 8;

bool isUsers(Var variable) {
  return variable->origin != Variable::Origin::Temporary;
}

Expr addressOf(Expr place) {
  return intrinsic("loc", indexType, {place});
}

Stmt returnIf(Expr condition) {
  return ifThen(condition, {makeStmt(Return{})});
}

std::vector<Expr> lowerBounds(Var array) {
  std::vector<Expr> bounds;
  std::ranges::transform(array->dimensions, std::back_inserter(bounds), &Dimension::lower);
  return bounds;
}

/// The subscripts that `array` may take in one dimension.
analysis::Range extentTouched(const analysis::Iteration& whole, Var array, int dimension) {
  const Dimension& declared = array->dimensions[dimension];
  std::optional<analysis::Range> all;
  for (const analysis::Access& access : whole.accesses) {
    if (access.array() != array)
      continue;
    // With no bound known, a plain argument is taken to obey the standard, and to overlap nothing.
    const bool isOpen = !array->hasTrueUpperBound(dimension) && array->sharing > Sharing::Argument;
    Expr end = isOpen           ? integer(std::numeric_limits<std::int32_t>::max())
               : declared.upper ? declared.upper
                                : declared.lower;
    const auto range = analysis::rangeOf((*access.element)[dimension], access.loops, whole)
                           .value_or(analysis::Range{declared.lower, end});
    all = all ? analysis::hull(*all, range) : range;
  }
  // Ranges ignore conditions, and so can stray outside the array.
  return {maximum(all->least, declared.lower),
          array->hasTrueUpperBound(dimension) ? minimum(all->greatest, declared.upper) : all->greatest};
}

/// What a routine needs besides `variables` to declare them.
void addBounds(std::vector<Var>& variables) {
  for (std::size_t i = 0; i < variables.size(); ++i)
    for (int d = 0; d < variables[i]->rank(); ++d)
      for (Expr bound : {variables[i]->dimensions[d].lower,
                         d + 1 < variables[i]->rank() ? variables[i]->dimensions[d].upper : nullptr})
        if (bound && bound->variable && std::ranges::find(variables, bound->variable) == variables.end())
          variables.push_back(bound->variable);
}

} // namespace

bool mayOverlap(Var a, Var b) {
  if (a == b || (!a->object.empty() && a->object == b->object))
    return false;
  if (a->sharing < b->sharing)
    std::swap(a, b);
  if (a->sharing == Sharing::Anything)
    return true;
  if (a->sharing == Sharing::None || (b->sharing == Sharing::None && b->local))
    return false;
  // A scalar argument that overlaps what the loop writes breaks the standard, and gfortran's code too.
  return (a->isArray() || a->sharing == Sharing::Target) && (b->isArray() || b->sharing == Sharing::Target);
}

Storage::Storage(const analysis::Iteration& whole, const Block& site) : written(writtenBy(site)) {
  VarSet variables = variablesOf(site);
  std::erase_if(variables, [](Var variable) { return variable->origin != Variable::Origin::User; });
  std::vector<std::string> strided;
  for (Var variable : variables)
    if (variable->isArray() && variable->layout != Variable::Layout::Contiguous) {
      flatten(variable);
      if (variable->layout == Variable::Layout::Strided)
        strided.push_back(quote(variable));
    }
  if (!strided.empty())
    descriptions.push_back("The first dimension is contiguous in " + join(strided) + ".");
  guardOverlaps(whole, variables, written);
}

void Storage::flatten(Var array) {
  Flattened& flat = flattened[array];
  flat.vector =
      makeVariable({.name = array->name, .type = array->type, .dimensions = {{integer(0), nullptr}}});
  Expr size = integer(array->type.bytes());
  Expr unsuitable = logical(false);
  for (int d = 0; d < array->rank(); ++d) {
    const std::string suffix = std::to_string(d + 1);
    flat.neighbours.push_back(temporary(array->name + "_next" + suffix, array->type));
    Expr bytes =
        subtract(addressOf(read(flat.neighbours.back())), addressOf(element(flat.vector, {integer(0)})));
    if (d == 0 && array->layout == Variable::Layout::Strided) {
      flat.strides.push_back(integer(1));
      unsuitable = notEqual(bytes, size);
      continue;
    }
    flat.strides.push_back(read(temporary(array->name + "_stride" + suffix, indexType)));
    checks.push_back(assign(flat.strides.back(), divide(bytes, size)));
    unsuitable =
        either(unsuitable, either(less(bytes, size), notEqual(multiply(flat.strides.back(), size), bytes)));
  }
  checks.push_back(returnIf(unsuitable));
}

Storage::Span Storage::spanOf(const analysis::Iteration& whole, Var variable) {
  std::vector<Expr> least;
  std::vector<Expr> greatest;
  for (int d = 0; d < variable->rank(); ++d) {
    const analysis::Range range = extentTouched(whole, variable, d);
    least.push_back(range.least);
    greatest.push_back(range.greatest);
  }
  if (!variable->isArray())
    places[variable] = temporary(variable->name + "_place", variable->type);
  auto at = [&](const std::vector<Expr>& subscripts) {
    return addressOf(variable->isArray() ? element(variable, subscripts) : read(places[variable]));
  };
  return {variable, at(least), add(at(greatest), variable->type.bytes())};
}

Block Storage::compareInline(const std::vector<Span>& spans, std::int64_t writtenCount) {
  Block code;
  for (auto a = spans.begin(); a != spans.begin() + writtenCount; ++a)
    for (auto b = a + 1; b != spans.end(); ++b)
      if (mayOverlap(a->variable, b->variable))
        code.push_back(returnIf(less(maximum(a->begin, b->begin), minimum(a->end, b->end))));
  return code;
}

Block Storage::compareInRuntime(const std::vector<Span>& spans, std::int64_t writtenCount) {
  Var words = temporaryArray("spans", indexType, 0, 3 * std::ssize(spans) - 1);
  std::vector<std::string> groups;
  Block code;
  for (const auto& [variable, begin, end] : spans) {
    groups.push_back(variable->object.empty() ? "#" + std::to_string(variable->id) : variable->object);
    for (Expr word : {begin, end, integer(std::ranges::find(groups, groups.back()) - groups.begin())})
      code.push_back(assign(element(words, {integer(std::ssize(code))}), word));
  }
  Var overlap = temporary("overlap", indexType);
  code.push_back(call("narabi_overlap",
                      {read(words), integer(std::ssize(spans)), integer(writtenCount), read(overlap)}));
  code.push_back(returnIf(notEqual(read(overlap), integer(0))));
  return code;
}

void Storage::guardOverlaps(const analysis::Iteration& whole, const VarSet& variables,
                            const VarSet& written) {
  std::vector<Var> involved;
  std::ranges::copy_if(variables, std::back_inserter(involved), [&](Var a) {
    return std::ranges::any_of(
        variables, [&](Var b) { return (written.contains(a) || written.contains(b)) && mayOverlap(a, b); });
  });
  if (involved.empty())
    return;
  const auto readOnly = std::ranges::partition(involved, [&](Var v) { return written.contains(v); });
  const auto writtenCount = readOnly.begin() - involved.begin();
  std::vector<Span> spans;
  std::vector<std::string> names;
  for (Var variable : involved) {
    spans.push_back(spanOf(whole, variable));
    names.push_back(quote(variable));
  }
  const auto pairs = writtenCount * (2 * std::ssize(involved) - writtenCount - 1) / 2;
  append(checks, pairs <= mostPairsInline ? compareInline(spans, writtenCount)
                                          : compareInRuntime(spans, writtenCount));
  descriptions.push_back("What is written overlaps nothing else among " + join(names) + ".");
}

Expr Storage::addressed(Expr value) const {
  return rewrite(value, [&](Expr node) {
    const auto flat = node->variable ? flattened.find(node->variable) : flattened.end();
    if (node->op != Op::Element)
      return flat == flattened.end() ? node : read(flat->second.vector);
    std::vector<Expr> subscripts;
    std::ranges::transform(node->operands, std::back_inserter(subscripts), normalized);
    if (flat == flattened.end())
      return element(node->variable, subscripts);
    Expr offset = integer(0);
    for (std::size_t d = 0; d < subscripts.size(); ++d)
      offset = add(offset, multiply(normalized(subtract(subscripts[d], node->variable->dimensions[d].lower)),
                                    flat->second.strides[d]));
    return element(flat->second.vector, {offset});
  });
}

Block Storage::addressed(const Block& block) const {
  return mapExpressions(block, [&](Expr value) { return addressed(value); });
}

void Storage::closeKernel(Routine& kernel, Block& entry) const {
  kernel.body = addressed(kernel.body);
  const std::size_t known = kernel.arguments.size();
  for (Var& argument : kernel.arguments)
    argument = addressed(read(argument))->variable;
  VarSet needed;
  for (const auto& [array, flat] : flattened)
    for (int d = 0; d < array->rank(); ++d)
      for (Expr part : {flat.strides[d], array->dimensions[d].lower})
        needed.insert(variablesOf(part).begin(), variablesOf(part).end());
  for (Var variable : variablesOf(kernel.body))
    if (needed.contains(variable) && std::ranges::find(kernel.arguments, variable) == kernel.arguments.end())
      kernel.arguments.push_back(variable);
  addBounds(kernel.arguments);
  if (std::ssize(kernel.arguments) > NarabiMaxArguments)
    throw std::length_error("a kernel would need more than " + std::to_string(NarabiMaxArguments) +
                            " arguments");
  entry = rewriteStmts(entry, [&](const Stmt& statement) -> Block {
    const auto* called = statement->as<Call>();
    if (!called || called->name != kernel.name)
      return {statement};
    Call complete = *called;
    for (std::size_t i = known; i < kernel.arguments.size(); ++i)
      complete.arguments.push_back(read(kernel.arguments[i]));
    return {makeStmt(std::move(complete))};
  });
}

void Storage::close(Outline& outline, const VarSet& liveAfter) const {
  Routine& entry = outline.entry;
  for (Routine& kernel : outline.kernels)
    closeKernel(kernel, entry.body);
  entry.body = addressed(entry.body);

  const VarSet named = variablesOf(entry.body);
  VarSet inputs = analysis::exposedIn(entry.body);
  inputs.insert(liveAfter.begin(), liveAfter.end());
  std::vector<Var> variables;
  std::ranges::copy_if(named, std::back_inserter(variables), [&](Var v) {
    return (isUsers(v) || v == outline.extent.result) && (v->isArray() || inputs.contains(v));
  });
  addBounds(variables);
  auto bind = [&](Var dummy, Binding::Mode mode, Expr actual, bool isWritten) {
    outline.bindings.push_back({dummy, mode, actual, isWritten});
    entry.arguments.push_back(dummy);
  };
  for (Var variable : variables) {
    const bool isWritten = written.contains(variable);
    if (variable->isArray())
      bind(variable, Binding::Mode::Array, read(variable), isWritten);
    else
      bind(variable, isWritten && liveAfter.contains(variable) ? Binding::Mode::Result : Binding::Mode::Value,
           read(variable), isWritten);
  }
  for (const auto& [array, flat] : flattened) {
    bind(flat.vector, Binding::Mode::Place, element(array, lowerBounds(array)), written.contains(array));
    for (int d = 0; d < array->rank(); ++d) {
      std::vector<Expr> subscripts = lowerBounds(array);
      subscripts[d] = add(subscripts[d], 1);
      bind(flat.neighbours[d], Binding::Mode::Place, element(array, subscripts), false);
    }
  }
  for (const auto& [scalar, place] : places)
    bind(place, Binding::Mode::Place, read(scalar), false);
}

} // namespace narabi::optimize
