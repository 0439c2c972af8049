// Links HPF programs whose static arrays are too large for gfortran's defaults, or for the machine's memory.
// They were written for compilers that gave each processor only its part.
#pragma once

#include "driver/program.h"

namespace narabi::driver {

class LargeData {
public:
  /// Gives -mcmodel=medium, with a warning, to those of the program's units that need it.
  explicit LargeData(Program& program);

  explicit operator bool() const { return isLarge; }

  /// For the linker: gives the large arrays a segment, and the program the code that maps it.
  Arguments linkerWords(const Arguments& line) const;

  /// Keeps the kernel from loading that segment of the linked program.
  void unloadSegment(const std::string& path) const;

private:
  bool isLarge = false;
};

} // namespace narabi::driver
