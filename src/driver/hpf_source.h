// What the compile step does for a source in High Performance Fortran.
#pragma once

#include "driver/capture.h"
#include "driver/process.h"

namespace narabi::driver {

struct HpfReview {
  std::string errors;     ///< Rendered.
  bool isLowered = false; ///< gfortran must be run by compileLowered, not on the source.
};

/// Checks the directives, and makes the record's text Fortran that gfortran accepts. Fills in its warnings.
HpfReview reviewHpf(Record& record, const BackEnd& backEnd, const std::string& scratchFolder);

/// Does what f951 would with `arguments`, but to the record's text.
Ending compileLowered(const Capture& capture, Arguments arguments, const BackEnd& backEnd,
                      const std::string& scratchFolder);

} // namespace narabi::driver
