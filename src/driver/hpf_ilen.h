// ILEN is an intrinsic in HPF, and so needs no USE there. To gfortran it is a part of HPF_LIBRARY.
#pragma once

#include "driver/statements.h"

namespace narabi::driver {

/// `text` with a USE of ILEN at the top of each program unit that seems to call it, and every line where it
/// was. Where the name is the user's own, gfortran either rejects the result, or lets the inner meaning win.
std::string withIlenImported(llvm::StringRef text, const fortran::Dialect& dialect);

} // namespace narabi::driver
