#include "distribute/local_call.h"

#include "cluster/narabi_cluster.h"
#include "distribute/description.h"
#include "ir/local_call.h"
#include "ir/print.h"
#include "ir/scratch.h"
#include "ir/traverse.h"

#include <algorithm>
#include <numeric>

namespace narabi::distribute {

using namespace ir;

static_assert(LocalPart::Declared == NarabiDeclared && LocalPart::Inherited == NarabiInherited &&
              LocalPart::Replicated == NarabiReplicated);

namespace {

/// All that changes the owners of an array comes before any part is fetched.
void prepareArrays(const LocalCall& local, Preamble& result) {
  const auto guard = [&](Var array) {
    for (const std::string& condition : guardsFor(array))
      addOnce(result.guards, condition);
  };
  for (Var array : local.wholeArrays) {
    guard(array);
    result.body.push_back(call("narabi_make_whole", {startOf(array)}));
  }
  for (const LocalPart& part : local.parts) {
    guard(part.array);
    append(result.body, ensureTables(part.array));
    if (part.maySpread)
      result.body.push_back(call("narabi_spread", {descriptionOf(part.array)}));
  }
}

} // namespace

Preamble callLocally(const Stmt& statement) {
  const LocalCall local = LocalCall::unpacked(statement->as<Group>()->body.back());
  Preamble result{*statement->extent, statement->location, {}, {}, true};
  prepareArrays(local, result);

  std::vector<int> order(local.parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partition(order, [&](int index) { return local.parts[index].leader < 0; });
  // Parts are passed where they lie if sections can name them all, and otherwise as copies.
  Expr inPlace = logical(true);
  Substitution sections, copies;
  Block copyOut, copyBack, endings;
  std::vector<Expr> handles(order.size());
  for (const int index : order) {
    const LocalPart& part = local.parts[index];
    Var array = part.array;
    Var ranges = temporaryArray("ranges", indexType, 0, 4 * array->rank() - 1);
    Expr handle = handles[index] = read(temporary("part", indexType));
    Words dummy = {
        part.leader < 0 ? integer(part.leader) : handles[part.leader],
        integer(static_cast<std::int64_t>(part.axes.size() * sizeof(std::int64_t) / sizeof(NarabiAxis)))};
    dummy.insert(dummy.end(), part.axes.begin(), part.axes.end());
    for (Expr table : part.tables)
      result.body.push_back(call("narabi_give_table", {table}));
    result.body.push_back(call("narabi_add_part", {descriptionOf(array), wordList(part.section),
                                                   wordList(dummy), handle, read(ranges)}));

    std::vector<Expr> subscripts;
    std::vector<Dimension> shape;
    for (int d = 0; d < array->rank(); ++d) {
      const auto word = [&](int which) { return element(ranges, {integer(4 * d + which)}); };
      if (integerValue(part.section[3 * d + 2]) == 0) {
        subscripts.push_back(word(1));
        continue;
      }
      shape.push_back({integer(1), word(0)});
      subscripts.push_back(triplet({word(1), word(2), word(3)}));
      inPlace = both(inPlace, notEqual(word(3), integer(0)));
    }
    sections[part.placeholder] = sectionOf(array, subscripts);
    Var copy = scratchArray(array->name + "_own", array->type, shape, copyOut);
    copies[part.placeholder] = read(copy);
    copyOut.push_back(call("narabi_copy_part", {handle, startOf(copy), integer(0)}));
    if (part.isWritten)
      copyBack.push_back(call("narabi_copy_part", {handle, startOf(copy), integer(1)}));
    endings.insert(endings.begin(), call("narabi_end_part", {integer(part.isWritten ? 1 : 0)}));
  }
  const Stmt original =
      subroutineCall(*calleeIn(local.call->text), local.call->operands, statement->location);
  const auto callWith = [&](const Substitution& parts) {
    return joined({{call("narabi_begin_local", {})},
                   withRealCalls(substitute(Block{original}, parts)),
                   {call("narabi_end_local", {})}});
  };
  result.body.push_back(ifThen(inPlace, callWith(sections), joined({copyOut, callWith(copies), copyBack})));
  append(result.body, endings);
  return result;
}

} // namespace narabi::distribute
