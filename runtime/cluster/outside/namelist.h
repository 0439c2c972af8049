// Namelist I/O. A statement names its objects before it starts, and the library transfers them at its end.
#pragma once

#include "transfers.h"

namespace narabi::outside {

/// Ends the statement by `real`, and shares what it has read.
void transferNamelist(Transfer& transfer, Direction direction, void (*real)(Transfer*));

} // namespace narabi::outside
