// The one kind of error that the driver reports. `main` prints it as a single line.
#pragma once

#include <cstdio>
#include <functional>
#include <stdexcept>

namespace narabi::driver {

class Failure : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Runs the body of a process and gives its exit status.
inline int reportingFailure(const std::function<int()>& body) {
  try {
    return body();
  } catch (const Failure& failure) {
    std::fprintf(stderr, "narabi: error: %s\n", failure.what());
    return 1;
  }
}

} // namespace narabi::driver
