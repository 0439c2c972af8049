#include "asynchronous.h"

#include <map>
#include <string_view>
#include <strings.h>

namespace narabi::outside {
namespace {

/// The last ID given out for each asynchronous unit. Never freed, because exit handlers may still do I/O.
std::map<int32_t, int32_t>& lastIds() {
  static auto& ids = *new std::map<int32_t, int32_t>;
  return ids;
}

bool saysYes(std::string_view specifier) {
  const std::string_view word = specifier.substr(0, specifier.find_last_not_of(' ') + 1);
  return word.size() == 3 && strncasecmp(word.data(), "yes", word.size()) == 0;
}

} // namespace

bool makeSynchronous(Open& open) {
  if (!open.has(Open::HasAsynchronous) || !saysYes({open.asynchronous.address, open.asynchronous.bytes}))
    return false;
  open.flags &= ~Open::HasAsynchronous;
  return true;
}

void makeSynchronous(Transfer& transfer) {
  if (!transfer.has(Transfer::HasAsynchronous) || !isAsynchronous(transfer.unit) ||
      !saysYes({transfer.asynchronous.address, transfer.asynchronous.bytes}))
    return;
  if (transfer.has(Transfer::HasId))
    *transfer.id = ++lastIds()[transfer.unit];
  transfer.flags &= ~(Transfer::HasAsynchronous | Transfer::HasId);
}

void noteAsynchronous(int32_t unit) {
  lastIds().try_emplace(unit, 0);
}

void noteClosed(int32_t unit) {
  lastIds().erase(unit);
}

bool isAsynchronous(int32_t unit) {
  return lastIds().contains(unit);
}

} // namespace narabi::outside
