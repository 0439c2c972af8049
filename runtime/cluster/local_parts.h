// Lets the wrappers of libgfortran act around local code.
#pragma once

namespace narabi::cluster {

/// Called as a rank leaves global code, and as it comes back.
inline void (*beforeLocalCode)() = [] {};
inline void (*afterLocalCode)() = [] {};

} // namespace narabi::cluster
