// Asynchronous I/O is done at once, as the standard allows: the library's thread could share no results.
#pragma once

#include "gfortran.h"

namespace narabi::outside {

/// Returns whether the statement asked for an asynchronous unit.
bool makeSynchronous(Open& open);
void makeSynchronous(Transfer& transfer);

/// All ranks keep track of the units that count as asynchronous.
void noteAsynchronous(int32_t unit);
void noteClosed(int32_t unit);
bool isAsynchronous(int32_t unit);

} // namespace narabi::outside
