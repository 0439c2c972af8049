// What each of the user's flags means to narabi. Flags are in the canonical form that gfortran gives f951.
#pragma once

#include "driver/record.h"

namespace narabi::driver {

/// The flags that shape the object, without those that name the user's files or only ask for messages.
Arguments replayableFlags(const Arguments& flags);

/// "-ffixed-form" or "-ffree-form".
std::string sourceFormFlag(const Arguments& flags, llvm::StringRef sourceName);

fortran::Dialect dialectOf(const Arguments& flags);

/// What the flags of one unit decide. `record.floatingPoint` and `record.force` are taken as they are.
optimize::Settings settingsOf(const Record& record);

/// If not empty, a sentence on why the unit cannot be compiled again at all.
std::string whyIrreproducible(const Record& record);

/// If not empty, a sentence on why this unit's flags keep its program from being distributed.
std::string whyFlagsForbidDistribution(const Record& record);

/// If not empty, a sentence on why this unit's flags keep every unit of its program serial.
std::string whyProgramStaysSerial(const Record& record);

/// What keeps the back end to the source's floating-point operations.
inline const Arguments strictFlags = {"-ffp-contract=off", "-fno-unsafe-math-optimizations"};

/// Whether gfortran calls libmvec, whose results differ from libm's.
bool usesVectorMath(const Record& record, bool strict);

/// For compiling the user's text again, quietly.
Arguments userTextFlags(const Record& record, bool strict);

Arguments splicedTextFlags(const Record& record, bool strict, PipelineInput::Stage stage);

Arguments generatedFileFlags(const Record& record, bool strict, GeneratedFile::Role role);

} // namespace narabi::driver
