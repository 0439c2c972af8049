#include "driver/edits.h"

#include "driver/source_text.h"
#include "ir/line_map.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

constexpr size_t none = llvm::StringRef::npos;

size_t lineStart(llvm::StringRef text, size_t offset) {
  return text.rfind('\n', offset) + 1;
}

/// The start of the statement's first line, or of its share of that line.
size_t startOf(const Statement& statement, llvm::StringRef text) {
  const size_t first = statement.offsets.front();
  return text.find_last_of(";\n", first) + 1;
}

/// Just past the statement's last line, or past the semicolon that ends it.
size_t endOf(const Statement& statement, llvm::StringRef text) {
  const size_t next = text.find_first_not_of(" \t", statement.offsets.back() + 1);
  const size_t last = next != none && text[next] == ';' ? next : text.find('\n', statement.offsets.back());
  return last == none ? text.size() : last + 1;
}

class Writer {
public:
  Writer(llvm::StringRef text, const fortran::Dialect& dialect)
      : text(text), dialect(dialect), places(text) {}

  /// Puts `lines` in place of the text from `start` to `end`. They all get the line number of `statement`.
  void splice(size_t start, size_t end, const Lines& lines, const Statement& statement) {
    result += text.slice(copied, start);
    if (!result.empty() && result.back() != '\n')
      result += '\n';
    const ir::Location place = places.locate(statement.offsets.front());
    for (const std::string& line : lines)
      write(line, lineMarker(place.line, place.file));

    const ir::Location next = places.locate(end);
    result += lineMarker(next.line, next.file);
    if (const size_t first = lineStart(text, end); first != end)
      result.append(dialect.fixedForm ? fixedFormColumn(text.substr(first), end - first) : end - first, ' ');
    copied = end;
  }

  std::string finish() const { return result + text.substr(copied).str(); }

private:
  /// A fixed-form line is filled to its last column, so that a literal may be cut anywhere.
  void write(llvm::StringRef line, const std::string& marker) {
    constexpr size_t margin = 6, freeWidth = 64;
    const size_t width = !dialect.fixedForm              ? freeWidth
                         : dialect.fixedFormColumns == 0 ? none
                                                         : dialect.fixedFormColumns - margin;
    std::string lead(line.starts_with("!") ? 0 : margin, ' ');
    for (; !line.empty(); line = line.substr(width), lead = "     &")
      result += marker + lead + line.take_front(width).str() +
                (line.size() > width && !dialect.fixedForm ? "&\n" : "\n");
  }

  const llvm::StringRef text;
  const fortran::Dialect& dialect;
  const ir::LineMap places;
  std::string result;
  size_t copied = 0;
};

} // namespace

void Edits::insertBefore(const Statement& statement, const Lines& lines) {
  llvm::append_range(edits[&statement].before, lines);
}

void Edits::insertAfter(const Statement& statement, const Lines& lines) {
  llvm::append_range(edits[&statement].after, lines);
}

void Edits::replace(const Statement& statement, Lines lines) {
  edits[&statement].replacement = std::move(lines);
}

bool Edits::merge(const Edits& other) {
  for (const auto& [statement, edit] : other.edits)
    if (const auto ours = edits.find(statement);
        edit.replacement && ours != edits.end() && ours->second.replacement)
      return false;
  for (const auto& [statement, edit] : other.edits) {
    insertBefore(*statement, edit.before);
    insertAfter(*statement, edit.after);
    if (edit.replacement)
      replace(*statement, *edit.replacement);
  }
  return true;
}

std::string Edits::appliedTo(llvm::StringRef text, const fortran::Dialect& dialect) const {
  Writer writer(text, dialect);
  for (const auto& [statement, edit] : edits) {
    const size_t start = startOf(*statement, text), end = endOf(*statement, text);
    if (!edit.before.empty())
      writer.splice(start, start, edit.before, *statement);
    if (edit.replacement)
      writer.splice(start, end, *edit.replacement, *statement);
    if (!edit.after.empty())
      writer.splice(end, end, edit.after, *statement);
  }
  return writer.finish();
}

} // namespace narabi::driver
