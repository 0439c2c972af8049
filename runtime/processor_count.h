// How compiled code asks for the number of ranks.
#pragma once

namespace narabi {

/// NUMBER_OF_PROCESSORS() becomes SELECTED_INT_KIND of this range or a lower one. That needs no declaration,
/// is pure, may size an automatic array, and is answered with 1 by libgfortran, so an object needs no
/// runtime. A cluster program's link redirects the call.
inline constexpr int processorCountRange = -987654321;

} // namespace narabi
