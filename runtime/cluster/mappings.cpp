#include "mappings.h"

#include "registry.h"
#include "remarks.h"

namespace narabi::cluster {

std::shared_ptr<const Ownership> mappingOf(const ArrayWords& array,
                                           const std::shared_ptr<const Ownership>& present) {
  if (present && !array.has(present->geometry))
    return present;
  if (const auto assigned = array.header->isDynamic ? assignedMapping(array) : nullptr)
    return assigned;
  if (present && array.header->isDynamic)
    return present;
  return array.axes.empty() ? nullptr : ownershipOf(array);
}

std::shared_ptr<const Ownership> mappingAt(int64_t address) {
  const SpreadArray* entry = findSpread(address);
  const auto assigned = assignedMapping(address);
  return assigned || !entry || entry->address != address ? assigned : entry->state.owners;
}

} // namespace narabi::cluster
