// Makes the record of one compilation from f951's command line.
#pragma once

#include "driver/back_end.h"
#include "driver/module_scan.h"
#include "driver/record.h"

namespace narabi::driver {

struct Compilation {
  Arguments arguments; ///< f951's, with response files expanded. The first names the source.
  std::string input;   ///< A copy of standard input, if that is the source.
};

struct Capture {
  Record record;
  Arguments includedFiles; ///< By #include and INCLUDE.
};

/// Whether f951 runs the C preprocessor.
bool isPreprocessedFirst(const Arguments& arguments);

/// Without the flags that ask f951 to preprocess, or for the preprocessor's output.
Arguments withoutPreprocessing(const Arguments& arguments);

/// Nothing if the source cannot be read or preprocessed, which the compilation itself reports.
std::optional<Capture> captureRecord(const Compilation& compilation, const BackEnd& backEnd,
                                     const std::string& scratchFolder);

/// Called after the compilation. If not empty, a sentence that names a module which the source defines and
/// uses, but of which gfortran read an older file that is earlier on its search path.
std::string findStaleModule(const Compilation& compilation, const Record& record);

} // namespace narabi::driver
