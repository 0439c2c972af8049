#include "distribute/description.h"

#include "cluster/narabi_cluster.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/print.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using Axis = Placement::Axis;

static_assert(static_cast<int>(Placement::Lifetime::Borrowed) == NarabiBorrowed &&
              static_cast<int>(Axis::Format::Indirect) == NarabiIndirect);

namespace {

std::vector<Expr> lowerBoundsOf(Var array) {
  std::vector<Expr> lower;
  std::ranges::transform(array->dimensions, std::back_inserter(lower), &Dimension::lower);
  return lower;
}

/// Whether it can be passed whole with no copy. An element may not exist, which a bounds check would report.
bool passesWhole(Var array) {
  return array->isArray() && array->origin == Variable::Origin::User && array->spelling.size() == 1 &&
         (array->layout == Variable::Layout::Contiguous || array->sharing != Variable::Sharing::Anything);
}

Expr strideOf(Var array, int dimension) {
  if (array->layout == Variable::Layout::Contiguous)
    return integer(0);
  if (passesWhole(array))
    return intrinsic("narabi_stride", indexType, {read(array), integer(dimension)});
  std::vector<Expr> next = lowerBoundsOf(array);
  const auto& [lower, upper] = array->dimensions[dimension];
  next[dimension] = upper ? minimum(add(lower, 1), upper) : lower;
  return subtract(addressOf(element(array, next)), startOf(array));
}

void describe(Var array, const std::vector<Axis>& axes, Words& words) {
  const Placement placement =
      array->placement.value_or(Placement{array->guarded.value_or(Placement::Lifetime::Lasting)});
  words.insert(words.end(), {startOf(array), integer(array->type.bytes()),
                             integer(static_cast<int>(placement.lifetime)), integer(array->rank()),
                             integer(std::ssize(axes)), integer(placement.otherAxes.empty() ? 0 : 1)});
  for (int d = 0; d < array->rank(); ++d) {
    const auto& [lower, upper] = array->dimensions[d];
    words.insert(words.end(),
                 {lower, d + 1 < array->rank() || hasKnownSize(array) ? upper : lower, strideOf(array, d)});
  }
  for (const auto& [dimension, stride, offset, lower, upper, blockSize, ranks, format, table] : axes)
    words.insert(words.end(),
                 {integer(dimension), inUsersScope(stride), inUsersScope(offset),
                  lower.empty() ? array->dimensions[dimension].lower : inUsersScope(lower),
                  upper.empty() ? array->dimensions[dimension].upper : inUsersScope(upper),
                  inUsersScope(blockSize), inUsersScope(ranks), integer(static_cast<int>(format))});
}

} // namespace

Expr addressOf(Expr place) {
  return intrinsic("narabi_address", indexType, {place});
}

Expr startOf(Var array) {
  if (passesWhole(array))
    return intrinsic(array->layout == Variable::Layout::Contiguous ? "narabi_start" : "narabi_strided_start",
                     indexType, {read(array)});
  return addressOf(array->isArray() ? element(array, lowerBoundsOf(array)) : read(array));
}

void describe(Var array, Words& words) {
  describe(array, array->placement.value_or(Placement{}).axes, words);
}

Expr descriptionOf(Var array) {
  Words words;
  describe(array, words);
  return wordList(words);
}

std::vector<std::string> guardsFor(Var array, bool mustBeContiguous) {
  std::vector<std::string> guards = array->availability;
  if (mustBeContiguous && array->layout != Variable::Layout::Contiguous)
    guards.push_back("is_contiguous(" + userSpelling(array, {}) + ")");
  return guards;
}

Block remap(Var array, const std::vector<Axis>& axes) {
  Block code;
  for (const Axis& axis : axes)
    if (axis.format > Axis::Format::Cyclic)
      code.push_back(
          call("narabi_give_table", axis.table.empty() ? Words{} : Words{inUsersScope(axis.table)}));
  Words words;
  describe(array, axes, words);
  code.push_back(call("narabi_remap", {wordList(words)}));
  return code;
}

Block ensureTables(Var array) {
  if (!array->placement || std::ranges::all_of(array->placement->axes, &std::string::empty, &Axis::table))
    return {};
  Expr lacks = read(temporary("lacks", indexType));
  return {call("narabi_lacks_mapping", {startOf(array), lacks}),
          ifThen(notEqual(lacks, integer(0)), remap(array, array->placement->axes))};
}

bool hasKnownSize(Var array) {
  Expr upper = array->dimensions.back().upper;
  return upper && (array->hasTrueUpperBound(array->rank() - 1) || isMapped(array) ||
                   integerValue(upper).value_or(3) > 2);
}

} // namespace narabi::distribute
