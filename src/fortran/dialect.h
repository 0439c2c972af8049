// How gfortran was told to read a source file.
#pragma once

#include <string>

namespace narabi::fortran {

struct Dialect {
  bool fixedForm = false;
  int fixedFormColumns = 72; ///< 0 means no limit.
  int defaultIntegerKind = 4;
  int defaultRealKind = 4;
  int doublePrecisionKind = 8;
  bool openmp = false;
  bool backslashEscapes = false;
  /// What gfortran appends to an external name that holds an underscore: "", "_" or "__".
  std::string externalSuffix = "_";
};

} // namespace narabi::fortran
