#include "driver/statements.h"

#include "driver/source_text.h"

#include <llvm/ADT/StringExtras.h>

namespace narabi::driver {
namespace {

namespace hpf = fortran::hpf;

constexpr size_t labelWidth = 5;

/// The position in a fixed-form line of the continuation mark, or of the tab that says there is none.
size_t markPosition(llvm::StringRef line) {
  const size_t tab = line.take_front(labelWidth + 1).find('\t');
  if (tab == llvm::StringRef::npos)
    return labelWidth;
  return tab + 1 < line.size() && llvm::isDigit(line[tab + 1]) ? tab + 1 : tab;
}

class Gatherer {
public:
  void addFreeLine(llvm::StringRef line, size_t offset) {
    if (!continues)
      begin();
    const size_t first = line.size() - line.ltrim().size();
    const size_t start = line.substr(first).starts_with("&") ? first + 1 : 0;
    afterBlank = afterBlank || start == 0;
    continues = false;
    add(line.substr(start), offset + start);
    continues = continues || quote != 0;
  }

  void addFixedLine(llvm::StringRef line, size_t offset, size_t columns) {
    const size_t mark = markPosition(line);
    if (line.size() <= mark || hpf::isBlank(line[mark]) || line[mark] == '0')
      begin();
    const size_t width = columns == 0 ? llvm::StringRef::npos : columns - labelWidth - 1;
    afterBlank = true;
    add(line.substr(mark + 1, width), offset + mark + 1);
  }

  std::vector<Statement> all{1};

private:
  void begin() {
    all.emplace_back();
    quote = 0;
  }

  void add(llvm::StringRef code, size_t offset) {
    for (size_t index = 0; index < code.size(); ++index) {
      const char letter = code[index];
      if (quote != 0 || letter == '\'' || letter == '"') {
        quote = quote == 0 ? letter : letter == quote ? '\0' : quote;
        append('\'', offset + index);
      } else if (letter == '!') {
        return;
      } else if (letter == ';') {
        begin();
      } else if (letter == '&') {
        continues = true;
      } else if (llvm::isSpace(letter)) {
        afterBlank = afterBlank || !continues;
      } else {
        append(letter, offset + index);
      }
    }
  }

  void append(char letter, size_t offset) {
    all.back().append(letter, offset, afterBlank);
    afterBlank = continues = false;
  }

  char quote = 0;
  bool continues = false;
  bool afterBlank = false;
};

} // namespace

std::vector<Statement> statementsOf(llvm::StringRef text, const fortran::Dialect& dialect) {
  Gatherer gatherer;
  hpf::forEachLine(text, [&](llvm::StringRef written, size_t offset) {
    const std::string line = withoutSentinel(written, dialect);
    if (hpf::holdsNoCode(hpf::withinColumns(line, dialect), dialect))
      return;
    if (dialect.fixedForm)
      gatherer.addFixedLine(line, offset, dialect.fixedFormColumns);
    else
      gatherer.addFreeLine(line, offset);
  });
  return std::move(gatherer.all);
}

size_t fixedFormColumn(llvm::StringRef line, size_t position) {
  return position + labelWidth - markPosition(line);
}

} // namespace narabi::driver
