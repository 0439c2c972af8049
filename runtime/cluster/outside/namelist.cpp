#include "namelist.h"

#include "defined_io.h"
#include "spread.h"

#include <string_view>
#include <vector>

/// Ends INQUIRE by output list, and does nothing but free a statement's namelist.
extern "C" void
_gfortran_st_iolength_done(narabi::outside::Transfer*); // NOLINT(bugprone-reserved-identifier)

namespace narabi::outside {
namespace {

/// A variable or, following it, one of its components.
struct NamelistObject {
  const Transfer* statement;
  std::string_view name;
  char* address; ///< In the first element of whatever holds it.
  ElementType type;
  void *procedure, *typeTable;
  struct Dimension {
    ptrdiff_t extent, strideBytes;
  };
  std::vector<Dimension> dimensions;

  bool isDerived() const { return type.code == TypeCode::Derived || type.code == TypeCode::Class; }
  bool holds(const NamelistObject& other) const {
    return other.name.size() > name.size() && other.name.starts_with(name) &&
           (other.name[name.size()] == '%' || other.name[name.size()] == '+');
  }
};

/// Those of the statements that have not yet ended. There are several if a specifier calls a function.
thread_local std::vector<NamelistObject> named;

void note(const Transfer* transfer, char* address, const char* name, int32_t kind, size_t length,
          ElementType type, void* procedure = nullptr, void* typeTable = nullptr) {
  if (type.code == TypeCode::Character)
    type.bytes = kind * length;
  named.push_back(
      {transfer, name, address, type, procedure, type.code == TypeCode::Class ? nullptr : typeTable});
}

/// Goes component by component, since the others may hold addresses, which differ between ranks.
void shareValues(std::span<const NamelistObject> objects) {
  std::vector<const NamelistObject*> path;
  for (const NamelistObject& object : objects) {
    while (!path.empty() && !path.back()->holds(object))
      path.pop_back();
    path.push_back(&object);
    if (object.isDerived() || !object.address)
      continue;
    Elements elements(object.address, object.type.bytes);
    for (auto level = path.rbegin(); level != path.rend(); ++level)
      for (const auto& [extent, strideBytes] : (*level)->dimensions)
        elements.repeat(extent, strideBytes);
    shareElements(elements);
  }
}

} // namespace

void transferNamelist(Transfer& transfer, Direction direction, void (*real)(Transfer*)) {
  const auto first = std::ranges::find(named, &transfer, &NamelistObject::statement);
  const std::vector<NamelistObject> objects(first, named.end());
  named.erase(first, named.end());

  std::vector<DefinedObject> defined;
  for (const NamelistObject& object : objects) {
    makeWhole(object.address);
    if (object.procedure)
      defined.push_back({object.address, object.procedure, object.typeTable});
  }
  if (isAwaited(transfer, direction))
    promiseResults();
  DefinedIo(transfer, defined).run([&] { real(&transfer); });
  if (!runsHere(transfer))
    _gfortran_st_iolength_done(&transfer);
  if (!isAwaited(transfer, direction))
    return;
  shareOutcome(transfer);
  if (direction == Direction::Read)
    shareValues(objects);
}

WRAPPER(void, st_set_nml_var,
        (Transfer * transfer, char* address, char* name, int32_t kind, size_t length, ElementType type)) {
  if (!isAlone())
    note(transfer, address, name, kind, length, type);
  REAL(st_set_nml_var)(transfer, address, name, kind, length, type);
}

WRAPPER(void, st_set_nml_dtio_var,
        (Transfer * transfer, char* address, char* name, int32_t kind, size_t length, ElementType type,
         void* procedure, void* typeTable)) {
  if (!isAlone()) {
    note(transfer, address, name, kind, length, type, procedure, typeTable);
    procedure = relayingProcedure(*transfer);
  }
  REAL(st_set_nml_dtio_var)(transfer, address, name, kind, length, type, procedure, typeTable);
}

WRAPPER(void, st_set_nml_var_dim,
        (Transfer * transfer, int32_t dimension, ptrdiff_t stride, ptrdiff_t lower, ptrdiff_t upper)) {
  if (!isAlone()) {
    NamelistObject& object = named.back();
    object.dimensions.push_back({upper - lower + 1, stride * static_cast<ptrdiff_t>(object.type.bytes)});
  }
  REAL(st_set_nml_var_dim)(transfer, dimension, stride, lower, upper);
}

} // namespace narabi::outside
