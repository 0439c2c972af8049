#include "fortran/hpf/axis_text.h"

#include "ir/print.h"

#include <algorithm>

namespace narabi::fortran::hpf {

using Axis = ir::Placement::Axis;

std::string withNames(const std::string& text,
                      const std::function<std::string(const std::string&, bool)>& change) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && (std::isalnum(text[end]) || text[end] == '_' || text[end] == '$'))
      ++end;
    end = std::max(end, at + 1);
    const std::string word = text.substr(at, end - at);
    const std::string changed =
        std::isalpha(word[0]) ? change(word, end < text.size() && text[end] == '(') : word;
    if (changed.empty())
      return "";
    result += changed;
    at = end;
  }
  return result;
}

std::string times(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == "1" ? b : b == "1" ? a : "(" + a + ")*(" + b + ")";
}

std::string plus(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == "0" ? b : b == "0" ? a : a + "+(" + b + ")";
}

std::string minus(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == b ? "0" : a + "-(" + b + ")";
}

Axes restricted(Axes axes, const std::function<bool(const std::string&)>& usable) {
  const auto isUsable = [&](const std::string& text) { return !text.empty() && usable(text); };
  for (Axis& axis : axes) {
    for (std::string* hint : {&axis.blockSize, &axis.ranks})
      *hint = isUsable(*hint) ? *hint : "0";
    if (isUsable(axis.stride) && isUsable(axis.offset) && isUsable(axis.lower) && isUsable(axis.upper))
      continue;
    const std::string bound = axis.dimension < 0 ? "0" : "";
    axis = {axis.dimension, "1", "0", bound, bound, axis.blockSize, axis.ranks, axis.format, axis.table};
  }
  return axes;
}

Axes withoutNames(Axes axes) {
  return restricted(std::move(axes), [](const std::string& text) {
    return std::ranges::none_of(text, [](unsigned char letter) { return std::isalpha(letter); });
  });
}

bool spreads(const Axes& axes) {
  return std::ranges::any_of(axes, [](const Axis& axis) { return axis.dimension >= 0; });
}

Axes blocksOfEach(int rank) {
  Axes axes;
  while (std::ssize(axes) < rank)
    axes.push_back({static_cast<int>(axes.size())});
  return axes;
}

std::string describe(const Axes& axes) {
  std::vector<std::string> parts;
  for (const Axis& axis : axes) {
    const std::string cut = axis.lower.empty() ? "its own bounds" : "`" + axis.lower + ":" + axis.upper + "`";
    const std::string position = plus(times(axis.stride, "i"), axis.offset);
    const std::string how = axis.format == Axis::Format::Block    ? " in blocks of "
                            : axis.format == Axis::Format::Cyclic ? " in turns over "
                                                                  : " as `" + axis.table + "` cuts ";
    if (axis.dimension >= 0)
      parts.push_back("dimension " + std::to_string(axis.dimension + 1) + how + cut +
                      (position == "i" ? "" : ", at `" + position + "`"));
  }
  return "It is spread by " + ir::join(parts, ", and ") + ".";
}

} // namespace narabi::fortran::hpf
