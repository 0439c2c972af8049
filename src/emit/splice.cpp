#include "emit/splice.h"

#include "emit/call_site.h"
#include "ir/line_map.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace narabi::emit {

using namespace ir;

namespace {

class Splicer {
public:
  Splicer(const Program& program, bool fixedForm)
      : program(program), text(program.text), lines(program.text), form{fixedForm, 72, 6} {}

  void add(const Outline& outline) {
    const Extent& extent = outline.extent;
    const int ordinal = ++sitesAt[extent.begin];
    Writer before(form);
    Writer after(form);
    before.attributeTo(outline.location);
    after.attributeTo(outline.location);
    // Jumps to the statement should pass through the call site. A label that ends a loop must stay.
    if (ordinal == 1 && !extent.endsEnclosingLoop && std::isdigit(text[extent.begin]))
      before.line("continue", takeLabel(extent.begin));
    declareImplicit(extent.implicitNames, before);

    const std::string label = extent.endsEnclosingLoop ? "" : freshLabel();
    const SiteNames names{program.freePrefix, program.freePrefix + "try" + std::to_string(++count),
                          program.freePrefix + std::to_string(ordinal),
                          label.empty() ? "cycle" : "go to " + label};
    if (extent.result) {
      before.line("block");
      before.line(declaration(extent.result, names.result, "", ""));
    }
    writeCallSite(outline, names, before);
    if (extent.result) {
      before.line(names.result + " = " + takePart(extent, names.result));
      before.line("continue", label);
      after.line("end block");
    } else if (!label.empty()) {
      after.line("continue", label);
    }
    insertBefore(extent.begin, before.text());
    if (!after.text().empty())
      insertAfter(extent.end, after.text());
  }

  std::string finish() const {
    std::string result;
    std::size_t copied = 0;
    for (const auto& [offset, insertion] : insertions) {
      result.append(text, copied, offset - copied);
      const bool midLine = text[offset - 1] != '\n';
      result += (midLine ? "\n" : "") + insertion.closing + insertion.opening +
                lineMarker(lines.locate(offset)) + "\n";
      // What follows keeps its columns, on which fixed form depends.
      for (std::size_t i = lineStart(offset); i < offset; ++i)
        result += text[i] == '\t' ? '\t' : ' ';
      copied = offset;
    }
    return result.append(text, copied);
  }

private:
  struct Insertion {
    std::string closing; ///< What ends earlier statements.
    std::string opening;
  };

  std::size_t lineStart(std::size_t offset) const { return text.rfind('\n', offset - 1) + 1; }

  std::string freshLabel() {
    while (program.labels.contains(--lastLabel)) {
    }
    return std::to_string(lastLabel);
  }

  std::string takeLabel(std::size_t offset) {
    std::string label;
    const std::size_t end = form.fixed ? lineStart(offset) + 5 : text.size();
    for (; offset < end && (std::isdigit(text[offset]) || (form.fixed && text[offset] == ' ')); ++offset)
      if (text[offset] != ' ')
        label += std::exchange(text[offset], ' ');
    return label;
  }

  std::string takePart(const Extent& extent, std::string name) {
    const std::size_t length = extent.partEnd - extent.partBegin;
    if (name.size() > length)
      throw std::length_error("no room for a generated name");
    const std::string part = text.substr(extent.partBegin, length);
    name.resize(length, ' ');
    text.replace(extent.partBegin, length, name);
    return part;
  }

  void declareImplicit(const std::set<std::string>& implicit, Writer& out) const {
    std::vector<std::string> associations;
    associations.reserve(implicit.size());
    for (const std::string& name : implicit)
      associations.push_back(program.freePrefix + std::to_string(associations.size() + 1) + " => " + name);
    if (associations.empty())
      return;
    out.line("associate (" + join(associations) + ")");
    out.line("end associate");
  }

  /// A `!GCC$` or `!DIR$` line belongs to the loop after it.
  bool isLoopDirective(std::size_t line) const {
    const std::size_t start = text.find_first_not_of(" \t", line);
    std::string sentinel = text.substr(start + 1, 4);
    std::ranges::transform(sentinel, sentinel.begin(), [](unsigned char c) { return std::tolower(c); });
    return text[start] != '\n' && (sentinel == "gcc$" || sentinel == "dir$");
  }

  void insertBefore(std::size_t offset, const std::string& code) {
    if (text.find_first_not_of(" \t", lineStart(offset)) >= offset) {
      offset = lineStart(offset);
      while (isLoopDirective(lineStart(offset - 1)))
        offset = lineStart(offset - 1);
    }
    insertions[offset].opening += code;
  }

  void insertAfter(std::size_t offset, const std::string& code) {
    const std::size_t next = program.text.find_first_not_of(" \t", offset);
    if (program.text[next] == ';')
      text[offset = next] = ' ';
    else
      offset = text.find('\n', offset) + 1;
    insertions[offset].closing.insert(0, code);
  }

  const Program& program;
  std::string text; ///< Edited in place, without moving anything.
  LineMap lines;
  Form form;
  std::map<std::size_t, Insertion> insertions;
  std::map<std::size_t, int> sitesAt;
  std::int64_t lastLabel = 100000;
  int count = 0;
};

} // namespace

std::string splice(const Program& program, const std::vector<Outline>& outlines, bool fixedForm) {
  Splicer splicer(program, fixedForm);
  for (const Outline& outline : outlines)
    splicer.add(outline);
  return splicer.finish();
}

} // namespace narabi::emit
