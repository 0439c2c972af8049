// The meaning of one ALIGN.
#pragma once

#include "fortran/hpf/cursor.h"

namespace narabi::fortran::hpf {

/// `source` is the alignee's list, if it has one, and `target` is what follows WITH.
Align readAlignment(std::string name, const std::optional<Cursor>& source, Cursor target);

} // namespace narabi::fortran::hpf
