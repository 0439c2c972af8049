// Reads part of a directive from left to right.
#pragma once

#include "fortran/hpf/directives.h"
#include "fortran/hpf/lines.h"

namespace narabi::fortran::hpf {

/// Thrown to abandon a directive.
struct Malformed {
  std::size_t offset;
  std::string message;
};

class Cursor {
public:
  Cursor(const Squeezed& line, bool fixedForm)
      : line(&line), fixedForm(fixedForm), end(line.letters.size()) {}

  bool atEnd() const { return position == end; }
  std::string_view rest() const { return std::string_view(line->letters).substr(position, end - position); }
  /// In the source, of the next character, or just after the last.
  std::size_t offset() const;
  /// Some of the rest, counted as in `rest`.
  Cursor slice(std::size_t start, std::size_t length = std::string_view::npos) const;

  [[noreturn]] void fail(const std::string& message) const;
  void expectEnd() const;

  bool accept(std::string_view punctuation);
  /// Blanks within a keyword are ignored, and in fixed form a name may follow directly.
  bool acceptKeyword(std::string_view keyword);
  /// `what` is for the message if there is none.
  std::string name(const char* what = "a name");
  /// What stands between the parentheses that come next, if any do.
  std::optional<Cursor> parenthesised();
  /// All the rest, which must look like an expression.
  std::string expression();

  /// Where `punctuation` stands outside all parentheses, counted as in `rest`.
  std::vector<std::size_t> find(std::string_view punctuation) const;
  /// The rest, cut at each `separator` outside parentheses.
  std::vector<Cursor> split(std::string_view separator = ",") const;
  /// Ends this cursor before `keyword`, and gives what follows that. Nothing if it does not occur.
  std::optional<Cursor> cutAt(std::string_view keyword);

private:
  /// Whether a blank or punctuation separates the character at `index` from the one before.
  bool isBoundary(std::size_t index) const;

  const Squeezed* line;
  bool fixedForm;
  std::size_t position = 0;
  std::size_t end;
};

/// Fails at the first parenthesis that has no partner.
void checkParentheses(const Cursor& cursor);

} // namespace narabi::fortran::hpf
