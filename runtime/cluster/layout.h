// What the inquiries of HPF_LIBRARY and HPF_LOCAL_LIBRARY learn from the cluster runtime.
#pragma once

#include "ownership.h"
#include "section.h"

namespace narabi::cluster {

/// How the ranks share an argument of a local procedure.
struct Sharing {
  Section section;                          ///< Of the array that `mapping` maps.
  std::shared_ptr<const Ownership> mapping; ///< If it is null, each rank has all of the argument.

  /// In the argument's subscripts, counted from 0.
  Box partOn(int owner) const { return mapping ? section.inSection(mapping->parts[owner]) : section.bounds; }
};

/// Makes an argument of the coming local call known to the inquiries.
void addLocalArgument(const ArrayWords& array, const Sharing& sharing);
/// The procedure is to receive a copy of this rank's part.
void setCopyOfLocalArgument(const ArrayWords& array, int64_t copy);
void forgetLocalArguments();

} // namespace narabi::cluster
