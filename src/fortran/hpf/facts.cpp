#include "fortran/hpf/facts.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace narabi::fortran::hpf {

using Axis = ir::Placement::Axis;

std::string fact(const std::vector<std::string>& words) {
  std::ostringstream line;
  for (const std::string& word : words)
    line << std::quoted(word) << ' ';
  return line.str();
}

std::vector<std::string> wordsOf(const std::string& fact) {
  std::istringstream line(fact);
  std::vector<std::string> words;
  for (std::string word; line >> std::quoted(word);)
    words.push_back(word);
  return words;
}

std::string moduleArrayFact(const std::string& name, int rank, const std::vector<Axis>& axes, bool isOther) {
  std::vector<std::string> words = {isOther ? "other axes" : "axes", name, std::to_string(rank)};
  for (const auto& [dimension, stride, offset, lower, upper, blockSize, ranks, format, table] : axes)
    words.push_back(fact({std::to_string(dimension), stride, offset, lower, upper, blockSize, ranks,
                          std::to_string(static_cast<int>(format)), table}));
  return fact(words);
}

std::string dummyName(const std::string& procedure, int position) {
  return procedure + "#" + std::to_string(position);
}

bool mapsArrays(const std::vector<std::string>& facts) {
  return std::ranges::any_of(facts,
                             [](const std::string& line) { return line.starts_with(fact({"mapped"})); });
}

namespace {

std::vector<Axis> axesIn(const std::vector<std::string>& words) {
  std::vector<Axis> axes;
  for (auto word = words.begin() + 3; word != words.end(); ++word) {
    const std::vector<std::string> parts = wordsOf(*word);
    axes.push_back({std::stoi(parts[0]), parts[1], parts[2], parts[3], parts[4], parts[5], parts[6],
                    static_cast<Axis::Format>(std::stoi(parts[7])), parts[8]});
  }
  return axes;
}

} // namespace

Facts readFacts(const std::vector<std::string>& lines) {
  Facts facts;
  for (const std::string& line : lines) {
    const std::vector<std::string> words = wordsOf(line);
    const std::string& kind = words[0];
    const std::string& name = words[1];
    if (kind == "axes") {
      facts.moduleArrays.emplace(std::pair(name, std::stoi(words[2])), ir::Placement{.axes = axesIn(words)});
    } else if (kind == "other axes") {
      // The lines are sorted, so the declared ones have come.
      if (const auto array = facts.moduleArrays.find({name, std::stoi(words[2])});
          array != facts.moduleArrays.end())
        std::ranges::copy(axesIn(words), std::back_inserter(array->second.otherAxes));
    } else if (kind == "mapped" && name.starts_with('/')) {
      facts.commonBlocks.insert(name);
    } else if (const std::size_t mark = name.find('#'); kind == "mapped" && mark != std::string::npos) {
      facts.dummies.emplace(name.substr(0, mark), std::stoi(name.substr(mark + 1)));
    } else if (kind == "effects") {
      facts.procedures[name] = {words[2], {words.begin() + 4, words.end()}, !words[3].empty()};
    } else if (kind == "barred") {
      facts.obstacles[name] = words[2];
    } else if (kind == "local") {
      facts.localProcedures.insert(name);
    } else if (kind == "guarded") {
      facts.guarded.insert(name);
    } else if (kind == "only read") {
      facts.onlyRead.insert(name);
    }
  }
  return facts;
}

} // namespace narabi::fortran::hpf
