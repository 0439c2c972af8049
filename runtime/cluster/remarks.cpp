#include "remarks.h"

#include "address_filter.h"
#include "registry.h"
#include "world.h"

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

namespace narabi::cluster {
namespace {

struct Remarks {
  /// By address and frame, so that a procedure's mapping of a dummy hides its caller's until it returns.
  std::map<std::pair<int64_t, size_t>, std::shared_ptr<const Ownership>> mappings;
  std::map<int64_t, std::pair<Guard, size_t>> guards;
  int64_t guardsMade = 0;
  std::vector<Table> tables; ///< For the next remapping.
  std::recursive_mutex lock; ///< As the registry's.
};

Remarks& remarks() {
  static auto* const instance = new Remarks;
  return *instance;
}

constinit AddressFilter starts;

/// The nodes leave the map before they are freed, since freeing may come back here.
template <class Map, class Ends> bool endIf(Map& map, Ends ends) {
  std::vector<typename Map::node_type> ended;
  for (auto entry = map.begin(); entry != map.end();)
    if (const auto current = entry++; ends(*current))
      ended.push_back(map.extract(current));
  return !ended.empty();
}

/// `ends` takes an address and a frame.
template <class Ends> void endRemarks(Ends ends) {
  const auto remove = [&](int64_t address, size_t frame) {
    if (ends(address, frame))
      starts.remove(address);
    return ends(address, frame);
  };
  const std::scoped_lock guard(remarks().lock);
  endIf(remarks().guards, [&](const auto& entry) { return remove(entry.first, entry.second.second); });
  if (endIf(remarks().mappings, [&](const auto& entry) { return std::apply(remove, entry.first); }))
    ++registryChanges;
}

} // namespace

std::shared_ptr<const Ownership> assignedMapping(int64_t address) {
  const auto& mappings = remarks().mappings;
  const auto after = mappings.lower_bound({address + 1, 0});
  return after != mappings.begin() && std::prev(after)->first.first == address ? std::prev(after)->second
                                                                               : nullptr;
}

std::shared_ptr<const Ownership> assignedMapping(const ArrayWords& array) {
  auto mapping = assignedMapping(array.header->address);
  return mapping && array.has(mapping->geometry) ? mapping : nullptr;
}

std::vector<Table> takeTables() {
  return std::exchange(remarks().tables, {});
}

const Guard* guardAround(int64_t address) {
  const auto& guards = remarks().guards;
  const auto after = guards.upper_bound(address);
  const Guard* guard = after == guards.begin() ? nullptr : &std::prev(after)->second.first;
  return guard && address < guard->address + guard->bytes ? guard : nullptr;
}

void forgetRemarks(int64_t freedAddress) {
  if (starts.mayHold(freedAddress))
    endRemarks([&](int64_t address, size_t) { return address == freedAddress; });
}

void endRemarksOf(size_t ending) {
  endRemarks([&](int64_t, size_t frame) { return frame == ending; });
}

} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_give_table(const NarabiVector* vector) {
  Table& table = remarks().tables.emplace_back();
  if (!vector || vector->extent <= 0)
    return;
  const auto address = reinterpret_cast<int64_t>(vector->first);
  narabi_make_whole(&address);
  for (int64_t index = 0; index < vector->extent; ++index) {
    const char* const place = vector->first + index * vector->strideBytes;
    withFold({NarabiMax, NarabiIntegers, vector->elementBytes}, [&](auto value, auto) {
      std::memcpy(&value, place, sizeof value);
      table.push_back(static_cast<int64_t>(value));
    });
  }
}

void narabi_remap(const int64_t* array) {
  const ArrayWords words(array);
  const std::vector<Table> tables = takeTables();
  if (localDepth() > 0 || words.bytes() == 0 || words.axes.empty() || !words.isContiguous())
    return;
  auto mapping = ownershipOf(words, tables);
  const std::pair key(words.header->address, frameFor(words));
  const std::scoped_lock guard(remarks().lock);
  if (remarks().mappings.insert_or_assign(key, std::move(mapping)).second)
    starts.add(key.first);
  ++registryChanges;
}

void narabi_lacks_mapping(const int64_t* array, int64_t* lacks) {
  *lacks = localDepth() == 0 && !assignedMapping(*array);
}

void narabi_guard(const int64_t* array) {
  const ArrayWords words(array);
  const int64_t address = words.header->address;
  if (size() == 1 || words.bytes() == 0 || guardAround(address))
    return;
  const std::scoped_lock guard(remarks().lock);
  remarks().guards[address] = {{address, words.bytes(), ++remarks().guardsMade}, frameFor(words)};
  starts.add(address);
}

void narabi_change(const int64_t* address) {
  if (const Guard* guard = size() > 1 ? guardAround(*address) : nullptr) {
    const std::scoped_lock locked(remarks().lock);
    starts.remove(guard->address);
    remarks().guards.extract(guard->address);
  }
}
