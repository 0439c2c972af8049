#include "distribute/inspector_code.h"

#include "distribute/request.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>
#include <cstring>

namespace narabi::distribute {

using namespace ir;

namespace {

constexpr std::int64_t notesInBatch = 256;

Expr word(std::size_t number) {
  return integer(static_cast<std::int64_t>(number));
}

/// Stops the job if a subscript that is not known until the loop runs lies outside its bounds.
Block check(const Sighting& sighting, const VarSet& steady) {
  Var array = sighting.element->variable;
  std::string names = array->name + '\0' + sighting.location.file + '\0';
  names.resize((names.size() + 7) / 8 * 8);
  Block code;
  for (int d = 0; d < array->rank() && sighting.isSure && hasKnownSize(array); ++d) {
    const VarSet named = variablesOf((*sighting.element)[d]);
    if (std::ranges::includes(steady, named, ById()))
      continue;
    Expr subscript = convert((*sighting.element)[d], indexType);
    const auto& [lower, upper] = array->dimensions[d];
    std::vector<Expr> words = {integer(sighting.location.line), integer(d + 1), subscript, lower, upper};
    for (std::size_t at = 0; at < names.size(); at += 8) {
      std::int64_t letters = 0;
      std::memcpy(&letters, names.data() + at, sizeof letters);
      words.push_back(integer(letters));
    }
    code.push_back(ifThen(either(less(subscript, lower), greater(subscript, upper)),
                          {call("narabi_refuse_subscript", {wordList(words)})}));
  }
  return code;
}

/// Where one slot's notes wait for the runtime.
class Notes {
public:
  Notes(std::size_t slot, Var own)
      : slot(word(slot)), start{assign(count, integer(0)), assign(least, element(own, {word(2 * slot)})),
                                assign(greatest, element(own, {word(2 * slot + 1)}))} {}

  Block note(Expr reference) const {
    Expr place = integer(0);
    for (int d = reference->variable->rank() - 1; d >= 0; --d) {
      const auto& [lower, upper] = reference->variable->dimensions[d];
      place = add(multiply(place, add(subtract(upper, lower), 1)),
                  subtract(convert((*reference)[d], indexType), lower));
    }
    // With no branch, since owners come in no order.
    return {assign(latest, place), assign(element(batch, {count}), latest),
            assign(count, add(count, merge(integer(1), integer(0),
                                           either(less(latest, least), greater(latest, greatest))))),
            ifThen(equal(count, integer(notesInBatch)), handOver())};
  }

  Stmt finish() const { return ifThen(greater(count, integer(0)), handOver()); }

private:
  Block handOver() const {
    return {call("narabi_note", {slot, parentheses(count), read(batch)}), assign(count, integer(0))};
  }

  static Expr scalar(const char* name) { return read(temporary(name, indexType)); }
  const Expr slot, count = scalar("noted"), latest = scalar("place"), least = scalar("own_least"),
                   greatest = scalar("own_greatest");
  const Var batch = temporaryArray("notes", indexType, 0, notesInBatch - 1);

public:
  const Block start;
};

/// Finds what the ranks before this one add to each counter, and what all do.
Block countAhead(const Nest& nest, const Partition& partition, const OwnPart& own, std::int64_t site,
                 const VarMap<Var>& starts, Block& finalCounts) {
  const Inspection& inspection = partition.inspection;
  Expr ranks = read(temporary("ranks", indexType));
  Expr place = read(temporary("place", indexType));
  Var share = temporary("share", indexType);
  Substitution toAdded;
  VarSet added;
  Block code, addShare;
  for (const auto& [counter, start] : starts) {
    Var part = *added.insert(temporary(counter->name + "_added", counter->type)).first;
    Var total = temporary(counter->name + "_total", counter->type);
    toAdded[read(counter)] = read(part);
    append(code,
           {assign(part, number(0, part->type)), assign(start, read(counter)), assign(total, read(counter))});
    append(addShare, {ifThen(equal(read(share), place), {assign(start, read(total))}),
                      assign(total, add(read(total), read(part)))});
    finalCounts.push_back(assign(counter, read(total)));
  }
  const auto nothing = [](const Sighting&) { return Block{}; };
  const Parcel parcel(added);
  return joined({code,
                 beginNest(nest, partition, site, own.strips, false),
                 own.eachStrip(own.locally(
                     substitute(inspection.sliceOf(own.loops(), 0).code(nothing, nothing), toAdded))),
                 {call("narabi_find_place", {ranks, place})},
                 parcel.through("narabi_offer_share"),
                 {call("narabi_collect_shares", {ranks}),
                  doLoop(share, integer(0), add(ranks, -1),
                         joined({parcel.through("narabi_take_share", read(share)), addShare}))}});
}

} // namespace

Block beginInspected(const Nest& nest, const Partition& partition, const OwnPart& own, std::int64_t site,
                     Block& finalCounts) {
  const Inspection& inspection = partition.inspection;
  VarMap<Var> starts;
  for (Var counter : inspection.counters)
    starts[counter] = temporary(counter->name + "_start", counter->type);
  Block code = starts.empty() ? Block{} : countAhead(nest, partition, own, site, starts, finalCounts);

  VarSet steady = variablesOf({nest.levels[0].statement});
  std::erase_if(steady, [written = writtenBy({nest.levels[0].statement})](Var v) {
    return v->isArray() || written.contains(v);
  });
  for (int level = 0; level < std::ssize(nest.levels) && nest.levels[level].indices; ++level)
    steady.insert(nest.levels[level].loop().index);

  Var ranges = temporaryArray("own", indexType, 0, 2 * std::ssize(inspection.slots) - 1);
  Expr stage = read(temporary("stage", indexType));
  Block pass = {call("narabi_next_stage", {stage, read(own.strips), read(ranges)}),
                ifThen(equal(stage, integer(0)), {makeStmt(Exit{})})};
  for (int number = 1; std::ranges::count(inspection.slots, number, &Inspection::Slot::stage) != 0;
       ++number) {
    std::map<std::size_t, Notes> notes;
    Block before, after;
    for (std::size_t slot = 0; slot < inspection.slots.size(); ++slot)
      if (inspection.slots[slot].stage == number) {
        const Notes& made = notes.try_emplace(slot, slot, ranges).first->second;
        append(before, made.start);
        after.push_back(made.finish());
      }
    const Slice slice = inspection.sliceOf(own.loops(), number);
    const Block noting = slice.code(
        [&](const Sighting& target) {
          return joined(
              {check(target, steady), notes.at(inspection.slotOf.at(target.mention)).note(target.element)});
        },
        [&](const Sighting& load) {
          return inspection.slotOf.contains(load.mention) ? Block{} : check(load, steady);
        },
        starts);
    before.push_back(doLoop(temporary("strip", indexType), integer(1), read(own.strips),
                            joined({own.nextStrip(), own.locally(noting), after})));
    pass.push_back(ifThen(equal(stage, integer(number)), before));
  }
  append(code, beginInspectedNest(nest, partition, site));
  code.push_back(makeStmt(Forever{pass}));
  for (const auto& [counter, start] : starts)
    code.push_back(assign(counter, read(start)));
  return code;
}

} // namespace narabi::distribute
