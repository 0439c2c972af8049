// Where narabi's own files are. The build tree has the layout of an installation.
#pragma once

#include <string>

namespace narabi::driver {

/// A path under lib/narabi. Throws Failure if nothing is there.
std::string supportFile(const std::string& name);

std::string analyserProgram();

/// Differs between any two builds of narabi.
std::string buildIdentity();

/// Finds a program in a list like PATH, passing over links to narabi itself. Empty if there is none.
std::string findOtherProgram(const std::string& name, const std::string& searchPath);

/// Makes every GCC or Clang that this process starts call narabi for f951 and for the linker.
void interceptSteps();

/// Undoes that, in a step, so that the step can use the real tools.
void stopInterceptingSteps();

/// Puts a folder first in a variable like PATH.
void prependToSearchPath(const char* variable, const std::string& folder);

} // namespace narabi::driver
