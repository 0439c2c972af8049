// What the program has said of arrays, by address, whether they are spread or not.
#pragma once

#include "ownership.h"

namespace narabi::cluster {

/// The mapping from the latest narabi_remap of just this array, or null.
std::shared_ptr<const Ownership> assignedMapping(const ArrayWords& array);
std::shared_ptr<const Ownership> assignedMapping(int64_t address);

/// Those from narabi_give_table that have not been used yet.
std::vector<Table> takeTables();

/// A time in which an array has not changed. All ranks give it the same number.
struct Guard {
  int64_t address, bytes;
  int64_t number;
};

/// Of the array that holds an address, or null.
const Guard* guardAround(int64_t address);

/// Any thread may call this, at any time.
void forgetRemarks(int64_t freedAddress);

/// Forgets what was to last only as long as a frame, which is counted from 1.
void endRemarksOf(size_t frame);

} // namespace narabi::cluster
