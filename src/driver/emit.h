// --emit: keeps the generated Fortran.
#pragma once

#include "driver/rebuild.h"

namespace narabi::driver {

/// Writes the files of each unit that changed. Does nothing if `folder` is empty.
void emitSources(const std::string& folder, const std::vector<Record>& units,
                 const std::vector<Rebuilt>& rebuilt);

} // namespace narabi::driver
