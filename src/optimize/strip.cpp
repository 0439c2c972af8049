#include "optimize/strip.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"

#include "narabi.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Store;

namespace {

/// Room at each end of a stream for the values from before the strip. It also keeps streams off one cache
/// set.
constexpr std::int64_t margin = 24;
constexpr int costlyOperations = 9;

bool runsBackward(const analysis::Dataflow& flow) {
  std::int64_t votes = 0;
  for (const analysis::Access& access : flow.iteration->accesses)
    if (isContiguousAlong(access.element, flow.iteration->counter.variable))
      votes += *strideOf(access.element, flow.iteration->counter.variable);
  return votes < 0 && flow.compactions.empty();
}

} // namespace

Strip::Strip(const analysis::Dataflow& flow, Var ticket)
    : counter(flow.iteration->counter.variable), backward(runsBackward(flow)), flow(flow),
      ticketVariable(ticket), base(temporary("base", indexType)), count(temporary("length", indexType)) {}

Expr Strip::first() const {
  return read(base);
}
Expr Strip::end() const {
  return add(read(base), read(count));
}
Expr Strip::length() const {
  return read(count);
}
Expr Strip::ticket() const {
  return ticketVariable ? read(ticketVariable) : integer(-1);
}

Expr Strip::staged(Expr value) const {
  return substitute(value, available);
}

Store Strip::staged(const Store& store) const {
  std::vector<Expr> subscripts = store.element->operands;
  for (Expr& subscript : subscripts)
    subscript = staged(subscript);
  return {rebuild(store.element, subscripts), staged(store.guard), staged(store.value)};
}

std::int64_t Strip::pitch() const {
  return (ticketVariable ? NarabiOrderedChunk : NarabiSerialStrip) + 2 * margin;
}

Var Strip::buffer(const std::string& name, Type type, int streams) {
  bufferBytes += streams * pitch() * type.bytes();
  return temporaryArray(name, type, -margin, streams * pitch() - margin - 1);
}

Expr Strip::slot(Var buffer, Expr iteration, int stream) const {
  Expr offset = backward ? subtract(add(end(), -1), iteration) : subtract(iteration, first());
  return element(buffer, {normalized(add(offset, stream * pitch()))});
}

Expr Strip::slot(Var buffer, int stream) const {
  return slot(buffer, read(counter), stream);
}

bool Strip::isStream(Expr place) const {
  return place->op == Op::Element && strideOf(place, counter) == (backward ? -1 : 1) &&
         std::ranges::all_of(place->operands, [&](Expr subscript) {
           return flow.iteration->isInvariant(substitute(subscript, counter, integer(0))) &&
                  !anyNode(subscript, [](Expr node) { return node->op == Op::Select; });
         });
}

Expr Strip::address(Expr place) const {
  return substitute(place, counter, backward ? add(end(), -1) : first());
}

Expr Strip::stream(Expr value) {
  if (isStream(staged(value)))
    return staged(value);
  if (!promised.contains(value))
    fill(promised[value] = slot(buffer("staged", value->type)), value);
  return promised[value];
}

void Strip::fill(Expr place, Expr value) {
  pending.push_back(always(place, staged(value)));
}

void Strip::flush(const std::vector<Expr>& later) {
  if (pending.empty())
    return;
  ExprSet computed;
  std::vector<Expr> values;
  std::ranges::transform(pending, std::back_inserter(values), &Store::value);
  forEachEagerNode(values, [&](Expr node) { computed.insert(node); });
  forEachNode(later, [&](Expr node) {
    if (operationsOf(node) >= costlyOperations && mentions(node, counter) && computed.contains(staged(node)))
      stream(node);
  });
  code.push_back(sweep(pending, true));
  pending.clear();
  for (const auto& [value, place] : promised)
    if (!value->operands.empty() && value->op != Op::Element)
      available[value] = place;
  promised.clear();
}

Block Strip::evaluated(const std::vector<Store>& stores) const {
  ExprSet safeLoads = flow.iteration->safeLoads;
  for (const auto& [value, place] : available)
    forEachNode({place}, [&](Expr node) { safeLoads.insert(node); });
  return evaluate(stores, safeLoads);
}

Stmt Strip::sweep(const std::vector<Store>& stores, bool inAnyOrder) const {
  auto over = [&](Expr from, Expr last) {
    return backward && inAnyOrder ? doLoop(counter, last, from, evaluated(stores), -1)
                                  : doLoop(counter, from, last, evaluated(stores));
  };
  if (!ticketVariable)
    return over(first(), add(end(), -1));
  // Vector and scalar code can round differently, so loops are cut alike for any number of threads.
  Var part = temporary("part", indexType);
  Expr last = add(minimum(add(read(part), NarabiSerialStrip), end()), -1);
  return doLoop(part, first(), add(end(), -1), {over(read(part), last)}, NarabiSerialStrip);
}

Block Strip::forEachStrip(Expr from, Expr to, bool onePass) const {
  Block body = code;
  if (onePass && bufferBytes == 0) {
    body.insert(body.begin(), {assign(base, from), assign(count, subtract(to, from))});
    return body;
  }
  Var size = temporary("strip", indexType);
  body.insert(body.begin(), assign(count, minimum(read(size), subtract(to, first()))));
  return {assign(size,
                 merge(integer(NarabiSerialStrip), integer(NarabiOrderedChunk), less(ticket(), integer(0)))),
          makeStmt(Loop{base, from, add(to, -1), read(size), body})};
}

} // namespace narabi::optimize
