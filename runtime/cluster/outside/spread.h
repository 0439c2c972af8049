// Moves parts of spread arrays through a buffer, so that no rank touches more than it owns.
#pragma once

#include "elements.h"

namespace narabi::outside {

bool liesInSpreadArray(const Elements& elements);

/// Fills the leader's `buffer` with the elements numbered `from` up to `to`.
void collectPiece(const Elements& elements, size_t from, size_t to, char* buffer);
/// Stores those that the rank owns, from a `buffer` that is the same on all ranks.
void keepPiece(const Elements& elements, size_t from, size_t to, char* buffer);

/// For objects that the library or the user's procedures must see in place.
void makeWhole(const void* address);

} // namespace narabi::outside
