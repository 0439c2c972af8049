// Finds the directives among a source's lines, and joins their continuations.
#pragma once

#include "fortran/dialect.h"

#include <string>
#include <string_view>
#include <vector>

namespace narabi::fortran::hpf {

/// Text in lower case, without blanks, comments or continuation marks.
struct Squeezed {
  std::string letters;
  std::vector<std::size_t> offsets; ///< Of each letter, in the source.
  std::vector<bool> followsBlank;

  void append(char letter, std::size_t offset, bool afterBlank);
};

struct DirectiveLine : Squeezed {
  bool lacksContinuation = false; ///< It ends in `&`, and no directive line follows.
};

std::vector<DirectiveLine> directiveLines(std::string_view text, const Dialect& dialect);

inline bool isBlank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

inline char lowerCase(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline bool isLetter(char letter) {
  return lowerCase(letter) >= 'a' && lowerCase(letter) <= 'z';
}

inline bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

inline bool isNameCharacter(char letter) {
  return isLetter(letter) || isDigit(letter) || letter == '_' || letter == '$';
}

/// Whether a line is blank, a comment, a directive or a line marker.
bool holdsNoCode(std::string_view line, const Dialect& dialect);

/// The part of a line that gfortran reads.
std::string_view withinColumns(std::string_view line, const Dialect& dialect);

/// Calls `visit` with each line, without its end, and the line's offset.
template <class Visit> void forEachLine(std::string_view text, Visit visit) {
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view line = text.substr(offset, text.find('\n', offset) - offset);
    visit(line, offset);
    offset += line.size() + 1;
  }
}

} // namespace narabi::fortran::hpf
