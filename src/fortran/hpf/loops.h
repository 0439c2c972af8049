// The directives that stand among executable statements, and those that only name arrays.
#pragma once

#include "fortran/hpf/cursor.h"

namespace narabi::fortran::hpf {

// Each gives false, with nothing added, if `directive` is not of its kind.

bool readIndependent(const Cursor& directive, Directives& found);
bool readOn(const Cursor& directive, Directives& found);
bool readIndexReuse(const Cursor& directive, Directives& found);
bool readHint(const Cursor& directive, Directives& found);

} // namespace narabi::fortran::hpf
