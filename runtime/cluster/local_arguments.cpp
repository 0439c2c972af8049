// The entry points for procedures that each rank calls with its own parts of arrays. The parts follow the
// dummies' mappings, and the arrays keep their owners.
#include "layout.h"
#include "mappings.h"
#include "registry.h"
#include "remarks.h"
#include "section.h"
#include "world.h"

#include <cstring>

using namespace narabi::cluster;

namespace {

/// The subscripts that an actual argument takes from one dimension of its array.
struct Triplet {
  int64_t first, last, step;

  bool isSingle() const { return step == 0; }
  int64_t count() const { return std::max<int64_t>((last - first + step) / step, 0); }
};

struct Argument {
  NarabiArray header;
  std::vector<NarabiDimension> dimensions; ///< From 1.
  Boxes parts;                             ///< By rank. They overlap if the dummy is replicated.

  std::vector<int64_t> spelling(std::span<const NarabiAxis> axes = {}) const {
    NarabiArray first = header;
    first.rank = std::ssize(dimensions);
    first.axes = std::ssize(axes);
    std::vector<int64_t> words;
    const auto add = [&](auto records) {
      const auto* start = reinterpret_cast<const int64_t*>(records.data());
      words.insert(words.end(), start, start + records.size_bytes() / WordBytes);
    };
    add(std::span(&first, 1));
    add(std::span(dimensions));
    add(axes);
    return words;
  }
};

ArrayWords view(const std::vector<int64_t>& spelling) {
  const int64_t* words = spelling.data();
  return ArrayWords(words);
}

/// Those of the calls that are under way.
std::vector<Argument>& arguments() {
  static auto& stack = *new std::vector<Argument>;
  return stack;
}

Section sectionIn(const SpreadArray& entry, const ArrayWords& array) {
  return *Section::find(array, entry.owners().geometry, array.header->address - entry.address);
}

Sharing declaredSharing(const ArrayWords& dummy, std::span<const Table> tables) {
  const auto mapping = ownershipOf(dummy, tables);
  Boxes parts;
  for (int self = 0; self < size(); ++self) {
    int64_t holder = self, ranksBefore = 1;
    for (const Axis& axis : mapping->axes) {
      if (axis.dimension == NarabiReplicated)
        holder += (axis.placeOf(0) - self / ranksBefore % axis.places) * ranksBefore;
      ranksBefore *= axis.places;
    }
    parts.push_back(mapping->parts[holder]);
  }
  return {parts, mapping};
}

/// How a mapped array is cut by its own mapping.
Sharing ownSharing(const ArrayWords& array) {
  const SpreadArray* entry = array.header->isDynamic ? claim(array) : nullptr;
  const auto mapping = mappingOf(array, entry ? entry->state.owners : nullptr);
  if (!entry || array.has(entry->owners().geometry))
    return {mapping->parts, mapping};
  const Section section = sectionIn(*entry, array);
  Boxes parts;
  for (const Box& part : entry->owners().parts)
    parts.push_back(section.inSection(part));
  return {parts, mapping};
}

/// The parts of an array whose axis d lies along dimension d of another, which is cut into `leaders`.
Boxes alignedParts(const Box& bounds, std::span<const NarabiAxis> axes, const Boxes& leaders) {
  Boxes parts(leaders.size(), bounds);
  for (size_t owner = 0; owner < parts.size(); ++owner)
    for (size_t d = 0; d < axes.size(); ++d) {
      const NarabiAxis& axis = axes[d];
      if (axis.dimension == NarabiReplicated)
        continue;
      const Span& held = leaders[owner][d];
      const int64_t stride = axis.dimension < 0 ? 0 : axis.stride;
      const int64_t origin = stride + axis.offset - axis.lower;
      Span& own = parts[owner][std::max<int64_t>(axis.dimension, 0)];
      if (held.empty() || (stride == 0 && !held.contains({origin, origin})))
        own = {};
      else if (stride != 0)
        own = own.meet(held.preimage(stride, origin));
    }
  return parts;
}

void fetchParts(const ArrayWords& actual, const Boxes& parts) {
  SpreadArray* entry = claim(actual);
  if (!entry)
    return;
  const Section section = sectionIn(*entry, actual);
  Schedule schedule;
  entry->state = planFetch(schedule, 0, entry->state, rank(),
                           [&](int self, Boxes& needs) { needs.push_back(section.inArray(parts[self])); });
  char* const address = pointerTo(entry->address);
  execute(schedule, &address);
}

void giveToOwners(const ArrayWords& actual, const Boxes& parts, SpreadArray& entry) {
  const Section section = sectionIn(entry, actual);
  const Ownership& owners = entry.owners();
  const Box written = section.inArray(parts[rank()]);
  Schedule schedule;
  Transfers transfers(schedule, 0, owners.geometry);
  for (int peer = 0; peer < size(); ++peer) {
    if (peer == rank())
      continue;
    // Of a replicated element, an owner that has a copy keeps its own.
    Boxes sent = {written.within(owners.parts[peer])};
    Boxes received = {section.inArray(parts[peer]).within(owners.parts[rank()])};
    subtract(sent, section.inArray(parts[peer]));
    subtract(received, written);
    for (const Box& box : sent)
      transfers.send(peer, box);
    for (const Box& box : received)
      transfers.receive(peer, box);
  }
  char* const address = pointerTo(entry.address);
  execute(schedule, &address);
  entry.changeTo({entry.state.owners}, section.inArray(section.bounds));
}

/// Stores nothing unless something differs, since the array may be a constant.
void update(const Patch& patch, char* address, const char* values) {
  constexpr int64_t PieceBytes = 1 << 16;
  std::vector<char> present(std::min(PieceBytes, patch.bytes));
  for (int64_t from = 0; from < patch.bytes; from += PieceBytes) {
    const int64_t bytes = std::min(PieceBytes, patch.bytes - from);
    pack(patch, &address, from, bytes, present.data());
    if (std::memcmp(present.data(), values + from, bytes) != 0)
      unpack(patch, &address, from, bytes, values + from);
  }
}

void giveToAll(const ArrayWords& actual, const Boxes& parts) {
  char* const address = pointerTo(actual.header->address);
  const Geometry geometry = actual.geometry();
  if (std::ranges::all_of(parts, [&](const Box& part) { return part.contains(geometry.bounds); }))
    return;
  for (int writer = 0; writer < size(); ++writer) {
    if (parts[writer].empty())
      continue;
    const Patch patch = geometry.patchOf(0, parts[writer]);
    std::vector<char> values(patch.bytes);
    if (writer == rank())
      pack(patch, &address, 0, patch.bytes, values.data());
    broadcast(values.data(), values.size(), writer);
    if (writer != rank())
      update(patch, address, values.data());
  }
}

void report(const Box& part, std::span<const Triplet> section, int64_t* ranges) {
  const Span* next = part.begin();
  for (const Triplet& triplet : section) {
    const Span own = triplet.isSingle() ? Span{0, 0} : *next++;
    const int64_t step = triplet.isSingle() ? 1 : triplet.step;
    const std::array<int64_t, 4> words = {own.count(), triplet.first + step * own.first,
                                          triplet.first + step * own.last, own.several ? 0 : step * own.step};
    ranges = std::ranges::copy(own.empty() ? std::array<int64_t, 4>{0, 1, 0, 1} : words, ranges).out;
  }
}

} // namespace

void narabi_add_part(const int64_t* array, const int64_t* section, const int64_t* dummy, int64_t* part,
                     int64_t* ranges) {
  const ArrayWords base(array);
  const auto triplets = take<Triplet>(section, base.header->rank);
  const auto [leader, count] = take<NarabiDummy>(dummy).front();
  const auto axes = take<NarabiAxis>(dummy, count);
  const std::vector<Table> tables = takeTables();

  Argument argument{*base.header};
  std::vector<NarabiAxis> inBase;
  for (size_t d = 0; d < triplets.size(); ++d) {
    const Triplet& triplet = triplets[d];
    argument.header.address += (triplet.first - base.dimensions[d].lower) * base.stride(d);
    inBase.push_back({.dimension = triplet.isSingle() ? -1 : std::ssize(argument.dimensions),
                      .stride = triplet.step,
                      .offset = triplet.first - triplet.step,
                      .lower = base.dimensions[d].lower});
    if (!triplet.isSingle())
      argument.dimensions.push_back({1, triplet.count(), triplet.step * base.stride(d)});
  }
  const std::vector<int64_t> spelling = argument.spelling(axes);
  const ArrayWords actual = view(spelling);
  const Box bounds = actual.geometry().bounds;
  Sharing sharing;
  if (localDepth() > 0 || (leader == NarabiInherited && base.axes.empty())) {
    sharing.parts.assign(size(), bounds);
  } else if (leader == NarabiDeclared) {
    sharing = declaredSharing(actual, tables);
  } else if (leader == NarabiInherited) {
    sharing = ownSharing(base);
    sharing.parts = alignedParts(bounds, inBase, sharing.parts);
  } else {
    sharing.parts = alignedParts(bounds, axes, arguments()[leader].parts);
  }
  argument.parts = sharing.parts;
  // The inquiries give the bounds of a whole array as it declares them.
  const bool isAll =
      std::ranges::equal(triplets, base.dimensions, [](const Triplet& triplet, const NarabiDimension& all) {
        return triplet.first == all.lower && triplet.last == all.upper && triplet.step == 1;
      });
  if (localDepth() == 0)
    addLocalArgument(isAll ? base : actual, sharing);

  fetchParts(actual, argument.parts);
  report(argument.parts[rank()], triplets, ranges);
  *part = std::ssize(arguments());
  arguments().push_back(std::move(argument));
}

void narabi_copy_part(const int64_t* part, const int64_t* copy, const int64_t* isBack) {
  const Argument& argument = arguments()[*part];
  const Box& own = argument.parts[rank()];
  const std::vector<int64_t> spelling = argument.spelling();
  if (localDepth() == 0 && *isBack == 0)
    setCopyOfLocalArgument(view(spelling), *copy);
  if (own.empty())
    return;
  const Patch patch = view(spelling).geometry().patchOf(0, own);
  char* const address = pointerTo(argument.header.address);
  *isBack ? update(patch, address, pointerTo(*copy))
          : pack(patch, &address, 0, patch.bytes, pointerTo(*copy));
}

void narabi_end_part(const int64_t* isWritten) {
  const Argument argument = std::move(arguments().back());
  arguments().pop_back();
  const std::vector<int64_t> spelling = argument.spelling();
  const ArrayWords actual = view(spelling);
  if (!*isWritten || size() == 1 || actual.bytes() == 0)
    return;
  if (SpreadArray* entry = claim(actual))
    giveToOwners(actual, argument.parts, *entry);
  else
    giveToAll(actual, argument.parts);
}
