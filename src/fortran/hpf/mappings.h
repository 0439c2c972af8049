// The directives that declare and map data, alone or combined with `::`.
#pragma once

#include "fortran/hpf/cursor.h"

namespace narabi::fortran::hpf {

/// False, with nothing added, if `directive` is not of this kind.
bool readMapping(const Cursor& directive, Directives& found);

} // namespace narabi::fortran::hpf
