#include "distribute/needs.h"

#include "distribute/description.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"

namespace narabi::distribute {

using namespace ir;

namespace {

Block satisfy(const Need& need) {
  Var array = need.array;
  switch (need.kind) {
  case Need::Kind::Element:
    return {call("narabi_fetch_element", {startOf(array), addressOf(inUsersScope(need.element, array->type)),
                                          integer(array->type.bytes())})};
  case Need::Kind::Whole: return {call("narabi_make_whole", {startOf(array)})};
  case Need::Kind::Spread:
    return joined({ensureTables(array), {call("narabi_spread", {descriptionOf(array)})}});
  case Need::Kind::Remap: return remap(array, need.axes);
  case Need::Kind::Change: return {call("narabi_change", {startOf(array)})};
  case Need::Kind::Guard: return {call("narabi_guard", {descriptionOf(array)})};
  }
  return {};
}

} // namespace

Preamble preambleFor(const Need& need, Extent extent, const Location& location) {
  extent.result = nullptr;
  Preamble preamble{extent, location, guardsFor(need.array), satisfy(need)};
  // A need's text is an element's, a condition for making its array whole, or says that a change comes late.
  if (need.kind == Need::Kind::Whole && !need.element.empty())
    preamble.guards.push_back(need.element);
  preamble.follows = need.kind == Need::Kind::Change && !need.element.empty();
  preamble.precedesLabel = extent.begin == extent.end;
  return preamble;
}

Preamble preambleFor(const Boundary& boundary) {
  using Kind = Boundary::Kind;
  static const std::map<Kind, std::string> entries = {{Kind::Enter, "narabi_enter"},
                                                      {Kind::Leave, "narabi_leave"},
                                                      {Kind::BeforePasses, "narabi_begin_passes"},
                                                      {Kind::AfterPasses, "narabi_end_passes"}};
  Preamble preamble{{boundary.offset, boundary.offset}, boundary.location};
  if (boundary.kind == Kind::Pass) {
    Expr ends = read(temporary("ends", indexType));
    preamble.body = {call("narabi_next_pass", {ends}),
                     ifThen(notEqual(ends, integer(0)), {makeStmt(Exit{})})};
  } else {
    preamble.body = {call(entries.at(boundary.kind), {})};
  }
  preamble.precedesLabel = boundary.kind == Kind::Enter || boundary.kind == Kind::Pass;
  preamble.follows = boundary.kind == Kind::AfterPasses;
  return preamble;
}

} // namespace narabi::distribute
