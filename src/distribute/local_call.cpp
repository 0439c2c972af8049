#include "distribute/local_call.h"

#include "distribute/description.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/print.h"
#include "ir/scratch.h"
#include "ir/traverse.h"

namespace narabi::distribute {

using namespace ir;

Preamble callLocally(const Stmt& statement) {
  const Block& original = statement->as<Group>()->body;
  Preamble result{*statement->extent, statement->location, {}, {}, true};
  // Parts are passed where they lie if sections can name them all, and otherwise as copies.
  Expr inPlace = logical(true);
  Substitution sections, copies;
  Block copyOut, copyBack;
  for (Var array : arraysOf(variablesOf(original))) {
    for (const std::string& guard : guardsFor(array, true))
      addOnce(result.guards, guard);
    if (!isMapped(array)) {
      result.body.push_back(call("narabi_make_whole", {startOf(array)}));
      continue;
    }
    Var ranges = temporaryArray("part", indexType, 0, 4 * array->rank() - 1);
    append(result.body, ensureTables(array));
    result.body.push_back(call("narabi_take_own_part", {descriptionOf(array), read(ranges)}));
    std::vector<Expr> subscripts;
    std::vector<Dimension> shape;
    for (int d = 0; d < array->rank(); ++d) {
      const auto word = [&](int index) { return element(ranges, {integer(4 * d + index)}); };
      shape.push_back({integer(1), word(0)});
      subscripts.push_back(triplet({word(1), word(2), word(3)}));
      inPlace = both(inPlace, notEqual(word(3), integer(0)));
    }
    sections[read(array)] = sectionOf(array, subscripts);
    Var copy = scratchArray(array->name + "_own", array->type, shape, copyOut);
    copies[read(array)] = read(copy);
    copyOut.push_back(call("narabi_copy_own_part", {descriptionOf(array), startOf(copy), integer(0)}));
    copyBack.push_back(call("narabi_copy_own_part", {descriptionOf(array), startOf(copy), integer(1)}));
  }
  const auto callWith = [&](const Substitution& parts) {
    return joined({{call("narabi_begin_local", {})},
                   withRealCalls(substitute(original, parts)),
                   {call("narabi_end_local", {})}});
  };
  result.body.push_back(ifThen(inPlace, callWith(sections), joined({copyOut, callWith(copies), copyBack})));
  return result;
}

} // namespace narabi::distribute
