// What `narabi inspect` writes and `--plan` reads.
#pragma once

#include "driver/record.h"

namespace narabi::driver {

struct Plan {
  std::vector<std::string> program; ///< From identityOf.
  std::vector<std::string> ranks;   ///< What each rank wrote: 8-byte words, which only the runtime reads.
};

inline auto fieldsOf(Plan& value) {
  auto& [program, ranks] = value;
  return std::tie(program, ranks);
}

/// The digests of the units' texts. It does not depend on their order, or on the paths of their files.
std::vector<std::string> identityOf(const std::vector<Record>& units);

/// If this variable names a file, the link step writes the program's identity there.
inline constexpr const char* identityFileVariable = "NARABI_IDENTITY_FILE";

// All of these throw Failure.

void writePlan(const std::string& path, const Plan& plan);

Plan readPlan(const std::string& path);

void requirePlanOf(const std::vector<Record>& units, const Plan& plan, const std::string& path);

/// The path of a new object that defines `narabi_stored_plan`.
std::string assemblePlan(const Plan& plan, const std::string& gfortran, const std::string& scratchFolder);

} // namespace narabi::driver
