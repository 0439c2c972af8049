// Lets gfortran compile programs that were written for the HPF compilers of the 1990s.
#pragma once

#include "driver/recompile.h"

namespace narabi::driver {

/// If the source shows HPF and gfortran rejects it, repairs what it can in the record's text and flags, and
/// adds a warning for each repair. `recompiler` must be that of the record.
void repairOldDialect(Record& record, const Recompiler& recompiler);

/// Makes only the repair that adds interfaces, and says whether there was need.
bool supplyInterfaces(Record& record, const Recompiler& recompiler);

} // namespace narabi::driver
