// What one file's directives mean for the program's other files. Things are known by name alone, so a
// namesake of a mapped array or dummy is also taken to be spread at times, which costs time but is never
// wrong.
#pragma once

#include "ir/placement.h"

#include <map>
#include <set>

namespace narabi::fortran::hpf {

struct Facts {
  /// By name and rank.
  std::map<std::pair<std::string, int>, std::vector<ir::Placement::Axis>> moduleArrays;
  std::set<std::string> commonBlocks;
  /// By the procedure's name and the dummy's position.
  std::set<std::pair<std::string, int>> dummies;
};

std::string moduleArrayFact(const std::string& name, int rank, const std::vector<ir::Placement::Axis>& axes);
std::string commonBlockFact(const std::string& name);
std::string dummyFact(const std::string& procedure, int position);
/// Says only that the program has mappings.
inline const char* const localArrayFact = "local";

Facts readFacts(const std::vector<std::string>& facts);

} // namespace narabi::fortran::hpf
