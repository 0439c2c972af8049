#include "fortran/hpf/facts.h"

#include <iomanip>
#include <sstream>

namespace narabi::fortran::hpf {

std::string moduleArrayFact(const std::string& name, int rank, const std::vector<ir::Placement::Axis>& axes) {
  std::ostringstream fact;
  fact << "array " << std::quoted(name) << ' ' << rank;
  for (const auto& [dimension, stride, offset, lower, upper, blockSize, ranks] : axes) {
    fact << ' ' << dimension;
    for (const std::string& text : {stride, offset, lower, upper, blockSize, ranks})
      fact << ' ' << std::quoted(text);
  }
  return fact.str();
}

std::string commonBlockFact(const std::string& name) {
  return "common \"" + name + "\"";
}

std::string dummyFact(const std::string& procedure, int position) {
  return "dummy " + procedure + " " + std::to_string(position);
}

Facts readFacts(const std::vector<std::string>& lines) {
  Facts facts;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string kind;
    std::string name;
    int number = 0;
    words >> kind >> std::quoted(name) >> number;
    std::vector<ir::Placement::Axis> axes;
    for (ir::Placement::Axis axis; words >> axis.dimension; axes.push_back(axis))
      for (std::string* text :
           {&axis.stride, &axis.offset, &axis.lower, &axis.upper, &axis.blockSize, &axis.ranks})
        words >> std::quoted(*text);
    if (kind == "array")
      facts.moduleArrays.emplace(std::pair(name, number), axes);
    else if (kind == "common")
      facts.commonBlocks.insert(name);
    else if (kind == "dummy")
      facts.dummies.emplace(name, number);
  }
  return facts;
}

} // namespace narabi::fortran::hpf
