// Old HPF compilers passed every array with its shape, so programs call procedures with assumed-shape
// arguments without an interface. If the procedure is in another file, only the link can see that.
#pragma once

#include "driver/program.h"

namespace narabi::driver {

/// If the program shows HPF, puts the missing interfaces into its units' texts, with a warning for each.
void supplyInterfacesFromOtherFiles(Program& program, const BackEnd& backEnd,
                                    const std::string& scratchFolder);

} // namespace narabi::driver
