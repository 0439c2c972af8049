#include "defined_io.h"

#include "spread.h"
#include "transfers.h"

#include <string>
#include <utility>
#include <vector>

namespace narabi::outside {

/// The arguments of a defined I/O procedure. An unformatted one has no `iotype` and no `values`.
struct DefinedIo::Call {
  ClassObject* object;
  int32_t* unit;
  AddressFirst iotype;
  Descriptor* values;
  int32_t* iostat;
  AddressFirst iomsg;
};

namespace {

thread_local DefinedIo* innermost = nullptr;

/// What a follower needs to make a call, apart from the contents of its arrays and strings.
struct Notice {
  bool isCall = false;
  size_t object = 0;
  ptrdiff_t offset = 0; ///< Of the element or component in the object.
  int32_t unit = 0, iostat = 0;
  size_t iotypeBytes = 0, values = 0, iomsgBytes = 0;
};

void relayFormatted(ClassObject* object, int32_t* unit, char* iotype, Descriptor* values, int32_t* iostat,
                    char* iomsg, size_t iotypeBytes, size_t iomsgBytes) {
  DefinedIo::Call call{object, unit, {iotype, iotypeBytes}, values, iostat, {iomsg, iomsgBytes}};
  innermost->relay(call);
}

void relayUnformatted(ClassObject* object, int32_t* unit, int32_t* iostat, char* iomsg, size_t iomsgBytes) {
  DefinedIo::Call call{object, unit, {}, nullptr, iostat, {iomsg, iomsgBytes}};
  innermost->relay(call);
}

void invoke(void* procedure, const DefinedIo::Call& call, bool isInternal) {
  const int32_t enclosingUnit = std::exchange(internalParentUnit, isInternal ? *call.unit : 0);
  if (call.values)
    reinterpret_cast<decltype(&relayFormatted)>(procedure)(call.object, call.unit, call.iotype.address,
                                                           call.values, call.iostat, call.iomsg.address,
                                                           call.iotype.bytes, call.iomsg.bytes);
  else
    reinterpret_cast<decltype(&relayUnformatted)>(procedure)(call.object, call.unit, call.iostat,
                                                             call.iomsg.address, call.iomsg.bytes);
  internalParentUnit = enclosingUnit;
}

bool isFormatted(const Transfer& transfer) {
  return transfer.has(Transfer::HasFormat | Transfer::ListDirected | Transfer::HasNamelist);
}

Place valuesOf(const DefinedIo::Call& call) {
  // The library leaves the element type of this array unset.
  if (!call.values)
    return {};
  const auto& dimension = call.values->dimensions[0];
  return {call.values->address,
          std::max<ptrdiff_t>(0, dimension.upper - dimension.lower + 1) * sizeof(int32_t)};
}

} // namespace

void* relayingProcedure(const Transfer& parent) {
  return isFormatted(parent) ? reinterpret_cast<void*>(relayFormatted)
                             : reinterpret_cast<void*>(relayUnformatted);
}

DefinedIo::DefinedIo(Transfer& parent, std::span<const DefinedObject> objects)
    : parent_(parent), objects_(objects), enclosing_(std::exchange(innermost, this)) {
  for (const DefinedObject& object : objects)
    makeWhole(object.typeTable ? object.address : reinterpret_cast<ClassObject*>(object.address)->address);
}

DefinedIo::~DefinedIo() {
  innermost = enclosing_;
}

bool DefinedIo::follows() const {
  return !runsHere(parent_);
}

/// The library passes a polymorphic object on as it is, and describes an element of any other itself.
size_t DefinedIo::indexOf(const ClassObject& argument) const {
  size_t nearest = 0;
  const char* nearestAddress = nullptr;
  for (size_t index = 0; index < objects_.size(); ++index) {
    const DefinedObject& object = objects_[index];
    if (!object.typeTable && object.address == reinterpret_cast<const char*>(&argument))
      return index;
    if (object.typeTable == argument.typeTable && object.address <= argument.address &&
        object.address >= nearestAddress) {
      nearest = index;
      nearestAddress = object.address;
    }
  }
  return nearest;
}

void DefinedIo::relay(Call& call) {
  const size_t index = indexOf(*call.object);
  const DefinedObject& object = objects_[index];
  const bool isInternal = runsEverywhere(parent_);
  if (!isInternal) {
    const Place values = valuesOf(call);
    Notice notice{.isCall = true,
                  .object = index,
                  .offset = object.typeTable ? call.object->address - object.address : 0,
                  .unit = *call.unit,
                  .iostat = *call.iostat,
                  .iotypeBytes = call.iotype.bytes,
                  .values = values.bytes / sizeof(int32_t),
                  .iomsgBytes = call.iomsg.bytes};
    share({&notice});
    share({call.iotype, values, call.iomsg});
  }
  invoke(object.procedure, call, isInternal);
  if (!isInternal)
    promiseResults();
}

void DefinedIo::endCalls() {
  if (Notice last; !objects_.empty() && !runsEverywhere(parent_))
    share({&last});
}

void DefinedIo::followCalls() {
  while (!objects_.empty()) {
    Notice notice;
    share({&notice});
    if (!notice.isCall)
      return;
    const DefinedObject& object = objects_[notice.object];
    ClassObject element{object.address + notice.offset, object.typeTable, 0};
    std::string iotype(notice.iotypeBytes, ' '), iomsg(notice.iomsgBytes, ' ');
    std::vector<int32_t> values(notice.values);
    Descriptor valueVector = vectorOf(defaultInteger, reinterpret_cast<char*>(values.data()), values.size());
    const Call call{object.typeTable ? &element : reinterpret_cast<ClassObject*>(object.address),
                    &notice.unit,
                    {iotype.data(), iotype.size()},
                    isFormatted(parent_) ? &valueVector : nullptr,
                    &notice.iostat,
                    {iomsg.data(), iomsg.size()}};
    share({call.iotype, valuesOf(call), call.iomsg});
    invoke(object.procedure, call, false);
  }
}

WRAPPER(void, transfer_derived, (Transfer * transfer, char* address, void* procedure)) {
  if (isAlone())
    return REAL(transfer_derived)(transfer, address, procedure);
  if (transfer->failed())
    return;
  const DefinedObject object{address, procedure, nullptr};
  DefinedIo(*transfer, {&object, 1}).run([&] {
    REAL(transfer_derived)(transfer, address, relayingProcedure(*transfer));
  });
  if (transfer->survivesFailure() && !runsEverywhere(*transfer))
    shareOutcome(*transfer);
}

} // namespace narabi::outside
