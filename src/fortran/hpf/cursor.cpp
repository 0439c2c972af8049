#include "fortran/hpf/cursor.h"

#include <algorithm>

namespace narabi::fortran::hpf {
namespace {

int nesting(char letter) {
  return (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
}

} // namespace

std::size_t Cursor::offset() const {
  return position < line->offsets.size() ? line->offsets[position] : line->offsets.back() + 1;
}

Cursor Cursor::slice(std::size_t start, std::size_t length) const {
  Cursor part = *this;
  part.position += start;
  part.end = part.position + std::min(length, end - part.position);
  return part;
}

void Cursor::fail(const std::string& message) const {
  throw Malformed{offset(), message};
}

void Cursor::expectEnd() const {
  if (!atEnd())
    fail("unexpected '" + std::string(rest()) + "'");
}

bool Cursor::isBoundary(std::size_t index) const {
  return index == 0 || index == line->letters.size() || line->followsBlank[index] ||
         !isNameCharacter(line->letters[index - 1]) || !isNameCharacter(line->letters[index]);
}

bool Cursor::accept(std::string_view punctuation) {
  if (!rest().starts_with(punctuation))
    return false;
  position += punctuation.size();
  return true;
}

bool Cursor::acceptKeyword(std::string_view keyword) {
  return rest().starts_with(keyword) && (fixedForm || isBoundary(position + keyword.size())) &&
         accept(keyword);
}

std::string Cursor::name(const char* what) {
  if (atEnd() || !isLetter(rest().front()))
    fail(std::string("expected ") + what);
  std::string name;
  auto goesOn = [&] {
    const char next = rest().front();
    return next == '%' ||
           (isNameCharacter(next) && (fixedForm || name.back() == '%' || !isBoundary(position)));
  };
  do
    name += line->letters[position++];
  while (!atEnd() && goesOn());
  return name;
}

std::optional<Cursor> Cursor::parenthesised() {
  if (!rest().starts_with('('))
    return std::nullopt;
  std::size_t length = 1;
  for (int depth = 1; depth > 0; ++length)
    depth += nesting(rest()[length]);
  const Cursor inside = slice(1, length - 2);
  position += length;
  return inside;
}

std::string Cursor::expression() {
  const std::string_view text = rest();
  if (text.empty() || !(isNameCharacter(text[0]) || nesting(text[0]) > 0 || text[0] == '+' || text[0] == '-'))
    fail("expected an expression");
  if (!isNameCharacter(text.back()) && nesting(text.back()) == 0)
    slice(text.size() - 1).fail("the expression is incomplete");
  for (const char* separator : {",", ":"})
    if (const std::vector<std::size_t> places = find(separator); !places.empty())
      slice(places.front()).expectEnd();
  for (std::size_t index = 1; index < text.size() && !fixedForm; ++index)
    if (isNameCharacter(text[index - 1]) && isNameCharacter(text[index]) && isBoundary(position + index))
      slice(index).expectEnd();
  position = end;
  return std::string(text);
}

std::vector<std::size_t> Cursor::find(std::string_view punctuation) const {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t index = 0; index < rest().size(); ++index) {
    if (depth == 0 && rest().substr(index).starts_with(punctuation)) {
      places.push_back(index);
      index += punctuation.size() - 1;
    } else {
      depth += nesting(rest()[index]);
    }
  }
  return places;
}

std::vector<Cursor> Cursor::split(std::string_view separator) const {
  std::vector<Cursor> parts;
  std::size_t start = 0;
  for (const std::size_t place : find(separator)) {
    parts.push_back(slice(start, place - start));
    start = place + separator.size();
  }
  parts.push_back(slice(start));
  return parts;
}

std::optional<Cursor> Cursor::cutAt(std::string_view keyword) {
  // In fixed form the keyword may run into the names around it, or be part of one. Blanks settle the doubt.
  std::optional<std::size_t> best;
  int bestScore = fixedForm ? -1 : 2;
  for (const std::size_t place : find(keyword)) {
    const std::size_t after = place + keyword.size();
    const int score = 2 * isBoundary(position + place) + isBoundary(position + after);
    const bool endsName = after < rest().size() && (rest()[after] == '(' || rest()[after] == ',');
    if (score > bestScore && !endsName && (score > 1 || after < rest().size())) {
      best = place;
      bestScore = score;
    }
  }
  if (!best)
    return std::nullopt;
  const Cursor after = slice(*best + keyword.size());
  end = position + *best;
  return after;
}

void checkParentheses(const Cursor& cursor) {
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < cursor.rest().size(); ++index) {
    const int change = nesting(cursor.rest()[index]);
    if (change > 0)
      open.push_back(index);
    else if (change < 0 && open.empty())
      cursor.slice(index).fail("this parenthesis closes nothing");
    else if (change < 0)
      open.pop_back();
  }
  if (!open.empty())
    cursor.slice(open.back()).fail("this parenthesis is never closed");
}

} // namespace narabi::fortran::hpf
