#include "fortran/hpf/lines.h"

#include <algorithm>
#include <optional>

namespace narabi::fortran::hpf {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::size_t sentinelLength = 5;

/// Where the line's comment starts, if it holds nothing else.
std::optional<std::size_t> commentStart(std::string_view line, const Dialect& dialect) {
  const std::size_t start = line.find_first_not_of(blanks);
  if (start == std::string_view::npos)
    return std::nullopt;
  if (!dialect.fixedForm)
    return line[start] == '!' ? std::optional(start) : std::nullopt;
  const bool isComment =
      line[start] == '!' ? !line.starts_with("     !") : line[0] == '*' || lowerCase(line[0]) == 'c';
  return isComment ? std::optional(start) : std::nullopt;
}

/// Where the text after the sentinel starts, if the line is a directive.
std::optional<std::size_t> afterSentinel(std::string_view line, const Dialect& dialect) {
  const std::optional<std::size_t> start = commentStart(line, dialect);
  if (!start)
    return std::nullopt;
  const std::string_view mark = line.substr(*start + 1, sentinelLength - 1);
  const std::size_t end = *start + sentinelLength;
  auto is = [&](std::string_view sentinel) { return std::ranges::equal(mark, sentinel, {}, lowerCase); };
  const bool startsLongerWord = end < line.size() && isLetter(line[end]);
  return is("hpf$") || (is("hpfj") && !startsLongerWord) ? std::optional(end) : std::nullopt;
}

/// The length of what marks the text after a fixed-form sentinel as a continuation; 0 if nothing does.
std::size_t fixedContinuationMark(std::string_view rest) {
  if (rest.size() > 1 && rest[0] == '\t')
    return isDigit(rest[1]) && rest[1] != '0' ? 2 : 0;
  if (rest.empty() || isBlank(rest[0]) || rest[0] == '0')
    return 0;
  const bool isKeyword = rest.size() > 3 && std::ranges::all_of(rest.substr(0, 4), isLetter);
  return isKeyword ? 0 : 1;
}

class Scanner {
public:
  explicit Scanner(const Dialect& dialect) : dialect(dialect) {}

  void read(std::string_view line, std::size_t offset) {
    line = withinColumns(line, dialect);
    const std::optional<std::size_t> start = afterSentinel(line, dialect);
    if (!start) {
      mayContinue = mayContinue && holdsNoCode(line, dialect);
      return;
    }

    std::size_t position = *start;
    bool continues = mayContinue && found.back().lacksContinuation;
    bool afterBlank = true;
    if (const std::size_t mark = dialect.fixedForm ? fixedContinuationMark(line.substr(position)) : 0) {
      continues = mayContinue;
      position += mark;
    } else if (dialect.fixedForm && line.substr(position).starts_with('0')) {
      ++position;
    } else if (const std::size_t first = line.find_first_not_of(blanks, position);
               first != std::string_view::npos && line[first] == '&' && mayContinue) {
      continues = true;
      afterBlank = endedInBlank;
      position = first + 1;
    }
    if (!continues)
      found.emplace_back();
    mayContinue = true;
    append(line.substr(0, line.find('!', position)), position, offset, afterBlank);
  }

  std::vector<DirectiveLine> found;

private:
  void append(std::string_view line, std::size_t position, std::size_t offset, bool afterBlank) {
    DirectiveLine& directive = found.back();
    const std::size_t last = line.find_last_not_of(blanks);
    if (last < position)
      return;
    directive.lacksContinuation = line[last] == '&';
    for (; position < last + !directive.lacksContinuation; ++position) {
      if (!isBlank(line[position]))
        directive.append(line[position], offset + position, afterBlank);
      afterBlank = isBlank(line[position]);
    }
    endedInBlank = afterBlank;
  }

  const Dialect& dialect;
  bool mayContinue = false; ///< No code has come since the last directive.
  bool endedInBlank = false;
};

} // namespace

void Squeezed::append(char letter, std::size_t offset, bool afterBlank) {
  letters += lowerCase(letter);
  offsets.push_back(offset);
  followsBlank.push_back(afterBlank);
}

bool holdsNoCode(std::string_view line, const Dialect& dialect) {
  return line.starts_with('#') || std::ranges::all_of(line, isBlank) || commentStart(line, dialect);
}

std::string_view withinColumns(std::string_view line, const Dialect& dialect) {
  return dialect.fixedForm && dialect.fixedFormColumns > 0 ? line.substr(0, dialect.fixedFormColumns) : line;
}

std::vector<DirectiveLine> directiveLines(std::string_view text, const Dialect& dialect) {
  Scanner scanner(dialect);
  forEachLine(text, [&](std::string_view line, std::size_t offset) { scanner.read(line, offset); });
  std::erase_if(scanner.found, [](const DirectiveLine& line) { return line.letters.empty(); });
  return std::move(scanner.found);
}

} // namespace narabi::fortran::hpf
