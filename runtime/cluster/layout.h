// What the inquiries of HPF_LIBRARY and HPF_LOCAL_LIBRARY learn from the cluster runtime.
#pragma once

#include "ownership.h"

namespace narabi::cluster {

/// How the ranks share an argument of a local procedure.
struct Sharing {
  /// By rank, in the argument's subscripts counted from 0. They overlap if it is replicated.
  Boxes parts;
  std::shared_ptr<const Ownership> mapping; ///< That from which they come, or null.

  const Box& partOn(int owner) const { return parts[owner]; }
};

/// Makes an argument of the coming local call known to the inquiries.
void addLocalArgument(const ArrayWords& array, const Sharing& sharing);
/// The procedure is to receive a copy of this rank's part.
void setCopyOfLocalArgument(const ArrayWords& array, int64_t copy);
void forgetLocalArguments();

} // namespace narabi::cluster
