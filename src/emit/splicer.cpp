#include "emit/splicer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace narabi::emit {

using namespace ir;

Splicer::Splicer(const Program& program, bool fixedForm)
    : program(program), text(program.text), lines(program.text), form{fixedForm, 72, 6} {}

void Splicer::precede(const Extent& extent, const Location& location, bool maySkip, bool takesLabel,
                      const std::function<void(const SiteNames&, Writer&)>& write) {
  Writer before = writerAt(location);
  Writer after = writerAt(location);
  // Jumps to the statement should pass through the block. A label that ends a loop must stay.
  if (takesLabel && !extent.endsEnclosingLoop)
    moveLabel(extent.begin, before);
  declareImplicit(extent.implicitNames, before);

  const std::string label = !maySkip || extent.endsEnclosingLoop ? "" : freshLabel();
  const SiteNames names{program.freePrefix, program.freePrefix + "try" + std::to_string(++count),
                        extent.result ? program.freePrefix + std::to_string(++partsAt[extent.begin]) : "",
                        label.empty() ? "cycle" : "go to " + label};
  if (extent.result) {
    before.line("block");
    before.line(declaration(extent.result, names.result, "", ""));
  }
  write(names, before);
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

void Splicer::follow(const Extent& extent, const Location& location,
                     const std::function<void(const SiteNames&, Writer&)>& write) {
  Writer after = writerAt(location);
  write({program.freePrefix, program.freePrefix + "try" + std::to_string(++count)}, after);
  insertAfter(extent.end, after.text());
}

void Splicer::unfold(const Unfolding& unfolding) {
  Writer before = writerAt(unfolding.location);
  Writer after = writerAt(unfolding.location);
  moveLabel(unfolding.begin, before);
  if (unfolding.kind == Unfolding::Kind::LogicalIf) {
    insertions[unfolding.middle].sameLine = form.fixed ? "\n     &then" : "then";
    after.line("end if");
  } else {
    for (const std::string& line : unfolding.header)
      before.line(line);
    for (std::size_t at = unfolding.begin; at < unfolding.middle; ++at)
      if (text[at] != '\n' && program.text[lineStart(at)] != '#')
        text[at] = ' ';
    if (const std::size_t next = text.find_first_not_of(" \t", unfolding.middle); text[next] == ';')
      text[next] = ' ';
    if (unfolding.lacksEndDo)
      after.line("end do");
  }
  if (!before.text().empty())
    insertBefore(unfolding.begin, before.text());
  if (!after.text().empty())
    insertAfter(unfolding.end, after.text());
}

void Splicer::prepend(const std::function<void(Writer&)>& write) {
  Writer out(form);
  write(out);
  insertions[text.find('\n') + 1].opening.insert(0, out.text());
}

std::string Splicer::finish() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [offset, insertion] : insertions) {
    result.append(text, copied, offset - copied);
    const bool midLine = text[offset - 1] != '\n';
    result += insertion.sameLine + (midLine ? "\n" : "") + insertion.closing + insertion.opening +
              lineMarker(lines.locate(offset)) + "\n";
    // What follows keeps its columns, on which fixed form depends.
    for (std::size_t i = lineStart(offset); i < offset; ++i)
      result += text[i] == '\t' ? '\t' : ' ';
    copied = offset;
  }
  return result.append(text, copied);
}

Writer Splicer::writerAt(const Location& location) const {
  Writer out(form);
  out.attributeTo(location);
  return out;
}

std::size_t Splicer::lineStart(std::size_t offset) const {
  return text.rfind('\n', offset - 1) + 1;
}

std::string Splicer::freshLabel() {
  while (program.labels.contains(--lastLabel)) {
  }
  return std::to_string(lastLabel);
}

void Splicer::moveLabel(std::size_t offset, Writer& out) {
  if (!std::isdigit(text[offset]))
    return;
  std::string label;
  const std::size_t end = form.fixed ? lineStart(offset) + 5 : text.size();
  for (; offset < end && (std::isdigit(text[offset]) || (form.fixed && text[offset] == ' ')); ++offset)
    if (text[offset] != ' ')
      label += std::exchange(text[offset], ' ');
  out.line("continue", label);
}

std::string Splicer::takePart(const Extent& extent, std::string name) {
  const std::size_t length = extent.partEnd - extent.partBegin;
  if (name.size() > length)
    throw std::length_error("no room for a generated name");
  const std::string part = text.substr(extent.partBegin, length);
  name.resize(length, ' ');
  text.replace(extent.partBegin, length, name);
  return part;
}

void Splicer::declareImplicit(const std::set<std::string>& implicit, Writer& out) const {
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
bool Splicer::isLoopDirective(std::size_t line) const {
  const std::size_t start = text.find_first_not_of(" \t", line);
  std::string sentinel = text.substr(start + 1, 4);
  std::ranges::transform(sentinel, sentinel.begin(), [](unsigned char c) { return std::tolower(c); });
  return text[start] != '\n' && (sentinel == "gcc$" || sentinel == "dir$");
}

void Splicer::insertBefore(std::size_t offset, const std::string& code) {
  if (program.text.find_first_not_of(" \t", lineStart(offset)) >= offset) {
    offset = lineStart(offset);
    while (isLoopDirective(lineStart(offset - 1)))
      offset = lineStart(offset - 1);
  }
  insertions[offset].opening += code;
}

void Splicer::insertAfter(std::size_t offset, const std::string& code) {
  std::size_t next = program.text.find_first_not_of(" \t", offset);
  // A statement may be continued onto a line that holds only its semicolon.
  if (!form.fixed && program.text[next] == '&') {
    text[next] = ' ';
    next = program.text.find_first_not_of(" \t\n", program.text.find('\n', next));
  }
  if (program.text[next] == ';')
    text[offset = next] = ' ';
  else
    offset = text.find('\n', offset) + 1;
  insertions[offset].closing.insert(0, code);
}

} // namespace narabi::emit
