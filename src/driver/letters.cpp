#include "driver/letters.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

namespace hpf = fortran::hpf;
constexpr size_t none = llvm::StringRef::npos;

llvm::StringRef take(llvm::StringRef& rest, size_t count) {
  const llvm::StringRef taken = rest.take_front(count);
  rest = rest.substr(count);
  return taken;
}

/// Whether nothing is left of a line of a continued literal but its mark.
bool continuesLiteral(llvm::StringRef text, size_t offset) {
  const size_t lineEnd = text.find('\n', offset);
  const llvm::StringRef upToMark = text.take_front(lineEnd).rtrim(" \t");
  return upToMark.ends_with("&") && offset + 1 >= upToMark.size();
}

} // namespace

llvm::StringRef lettersOf(const Statement& statement) {
  return llvm::StringRef(statement.letters).drop_while(hpf::isDigit);
}

size_t findOutsideBrackets(llvm::StringRef letters, llvm::StringRef wanted) {
  int depth = 0;
  for (const auto [index, letter] : llvm::enumerate(letters)) {
    if (depth == 0 && wanted.contains(letter))
      return index;
    depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
  }
  return none;
}

std::vector<llvm::StringRef> splitAtCommas(llvm::StringRef letters) {
  std::vector<llvm::StringRef> items;
  while (!letters.empty()) {
    if (const llvm::StringRef item = take(letters, findOutsideBrackets(letters, ",")); !item.empty())
      items.push_back(item);
    letters.consume_front(",");
  }
  return items;
}

llvm::StringRef takeName(llvm::StringRef& rest) {
  const bool startsName = !rest.empty() && hpf::isLetter(rest.front());
  return take(rest, startsName ? rest.find_if_not(hpf::isNameCharacter) : 0);
}

llvm::StringRef takeType(llvm::StringRef& rest) {
  llvm::StringRef after = rest;
  const bool isDerived = after.starts_with("type(") || after.starts_with("class(");
  if (isDerived)
    takeName(after);
  else if (llvm::none_of(std::array{"integer", "real", "doubleprecision", "doublecomplex", "complex",
                                    "logical", "character", "byte"},
                         [&](const char* keyword) { return after.consume_front(keyword); }))
    return {};
  if (after.consume_front("*") && !after.starts_with("("))
    after = after.drop_while(hpf::isDigit);
  else
    takeParenthesised(after);
  return take(rest, rest.size() - after.size());
}

std::optional<llvm::StringRef> takeParenthesised(llvm::StringRef& rest) {
  const size_t close = rest.starts_with("(") ? findOutsideBrackets(rest.drop_front(), ")") : none;
  if (close == none)
    return std::nullopt;
  return take(rest, close + 2).drop_front().drop_back();
}

std::string spellingOf(llvm::StringRef slice, const Statement& statement, llvm::StringRef text) {
  std::string spelling;
  const size_t first = slice.empty() ? 0 : slice.data() - statement.letters.data();
  for (size_t index = first; index < first + slice.size(); ++index) {
    const bool isInLiteral = index > first && slice.substr(index - first - 1).starts_with("''");
    if (index > first && statement.followsBlank[index] && !isInLiteral)
      spelling += ' ';
    if (!isInLiteral || !continuesLiteral(text, statement.offsets[index]))
      spelling += text[statement.offsets[index]];
  }
  return spelling;
}

} // namespace narabi::driver
