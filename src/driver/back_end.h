// The gfortran that does the compiling.
#pragma once

#include <string>

namespace narabi::driver {

/// The path of NARABI_FC, or else of gfortran. Throws Failure if there is none.
std::string findGfortran();

class BackEnd {
public:
  explicit BackEnd(std::string driver);

  /// The GCC that called this step, whatever its name.
  static BackEnd forCompileStep();
  /// The gfortran that called this step, or findGfortran() if a C compiler did.
  static BackEnd forLinkStep();

  const std::string& driver() const { return driverPath; }
  /// f951, the compiler behind the driver.
  const std::string& compiler() const { return compilerPath; }
  /// Target and version, such as "x86_64-linux-gnu/12". Objects and module files depend on both.
  std::string release() const;
  std::string intrinsicModuleFolder() const;

private:
  std::string driverPath;
  std::string compilerPath;
};

} // namespace narabi::driver
