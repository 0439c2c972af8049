// The items of input and output lists.
#include "spread.h"
#include "transfers.h"

namespace narabi::outside {
namespace {

/// `real` takes the address and the number of some elements in a buffer.
template <class Real>
void transferInPieces(Transfer& transfer, Direction direction, const Elements& item, Real real) {
  const bool reads = direction == Direction::Read;
  // Null values, a slash and a failure leave elements as they were. Whether internal I/O survives a failure
  // differs between ranks, so it must not decide.
  const bool needsValues = !reads || runsEverywhere(transfer) || transfer.has(Transfer::ListDirected) ||
                           transfer.survivesFailure();
  item.forEachPiece([&](size_t from, size_t to) {
    const size_t bytes = (to - from) * item.elementBytes();
    const Place piece(pieceBuffer(bytes), bytes);
    if (needsValues) {
      collectPiece(item, from, to, piece.address);
      if (runsEverywhere(transfer))
        share({piece});
    }
    takeStep(transfer, direction, [&] { real(piece.address, to - from); }, reads ? piece : Place());
    if (reads)
      keepPiece(item, from, to, piece.address);
    return !transfer.failed();
  });
}

template <class InPlace, class InBuffer>
void transferItem(Transfer& transfer, Direction direction, const Elements& item, InPlace inPlace,
                  InBuffer inBuffer) {
  if (transfer.failed())
    return;
  if (transfer.has(Transfer::HasIolength))
    return inPlace();
  if (liesInSpreadArray(item))
    return transferInPieces(transfer, direction, item, inBuffer);
  if (runsEverywhere(transfer))
    return inPlace();

  itemsAheadOfLeader += item.count();
  const bool reads = direction == Direction::Read;
  takeStep(transfer, direction, inPlace, reads && item.isContiguous() ? item.place() : Place());
  if (reads && !item.isContiguous())
    shareElements(item);
}

template <class... Details>
void transferScalar(Transfer* transfer, Direction direction, Place item,
                    void (*real)(Transfer*, void*, Details...), Details... details) {
  const auto transferFrom = [&](char* address, size_t) {
    callLibrary([&] { real(transfer, address, details...); });
  };
  transferItem(
      *transfer, direction, Elements(item.address, item.bytes), [&] { transferFrom(item.address, 1); },
      transferFrom);
}

void transferArray(Transfer* transfer, Direction direction, Descriptor* array,
                   void (*real)(Transfer*, Descriptor*, int, size_t), int kind, size_t length) {
  const size_t elementBytes = array->type.code == TypeCode::Character ? length * kind : array->type.bytes;
  transferItem(
      *transfer, direction, Elements(*array, elementBytes), [&] { real(transfer, array, kind, length); },
      [&](char* buffer, size_t count) {
        Descriptor piece = vectorOf(array->type, buffer, count);
        piece.type.bytes = elementBytes;
        real(transfer, &piece, kind, length);
      });
}

size_t realBytes(int kind) {
  return kind == 10 ? sizeof(long double) : kind;
}

} // namespace

#define ITEM(name, direction, parameters, function, item, ...)                                               \
  WRAPPER(void, name, parameters) {                                                                          \
    if (standsAside())                                                                                       \
      return REAL(name)(transfer, address, __VA_ARGS__);                                                     \
    function(transfer, direction, item, REAL(name), __VA_ARGS__);                                            \
  }

#define INPUT_AND_OUTPUT(type, ...)                                                                          \
  ITEM(transfer_##type, Direction::Read, __VA_ARGS__)                                                        \
  ITEM(transfer_##type##_write, Direction::Write, __VA_ARGS__)

#define OF_A_KIND(type, bytes)                                                                               \
  INPUT_AND_OUTPUT(type, (Transfer * transfer, void* address, int kind), transferScalar,                     \
                   Place(address, bytes), kind)

OF_A_KIND(integer, kind)
OF_A_KIND(logical, kind)
OF_A_KIND(real, realBytes(kind))
OF_A_KIND(complex, 2 * realBytes(kind))
#ifdef __x86_64__
OF_A_KIND(real128, realBytes(kind))
OF_A_KIND(complex128, 2 * realBytes(kind))
#endif
INPUT_AND_OUTPUT(character, (Transfer * transfer, void* address, size_t length), transferScalar,
                 Place(address, length), length)
INPUT_AND_OUTPUT(character_wide, (Transfer * transfer, void* address, size_t length, int kind),
                 transferScalar, Place(address, length* kind), length, kind)
INPUT_AND_OUTPUT(array, (Transfer * transfer, Descriptor* address, int kind, size_t length), transferArray,
                 address, kind, length)

} // namespace narabi::outside
