#include "driver/declaration.h"

#include "driver/letters.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace narabi::driver {

llvm::StringRef Declaration::entityNamed(llvm::StringRef name) const {
  const auto found =
      llvm::find_if(entities, [&](llvm::StringRef entity) { return takeName(entity) == name; });
  return found == entities.end() ? llvm::StringRef() : *found;
}

void Declaration::remove(llvm::StringRef name) {
  std::erase_if(entities, [&](llvm::StringRef entity) { return takeName(entity) == name; });
}

std::string Declaration::spelling(llvm::StringRef text) const {
  auto listOf = [&](const std::vector<llvm::StringRef>& slices) {
    return llvm::join(
        llvm::map_range(slices, [&](llvm::StringRef slice) { return spellingOf(slice, *statement, text); }),
        ", ");
  };
  std::vector<llvm::StringRef> properties = attributes;
  if (!type.empty())
    properties.insert(properties.begin(), type);
  // Initial values between slashes do not go with a double colon.
  const bool hasColons = llvm::StringRef(statement->letters).contains("::");
  return properties.empty() || entities.empty()
             ? ""
             : listOf(properties) + (hasColons ? " :: " : " ") + listOf(entities);
}

std::optional<Declaration> readDeclaration(const Statement& statement) {
  constexpr size_t none = llvm::StringRef::npos;
  const llvm::StringRef letters = lettersOf(statement);
  llvm::StringRef rest = letters;
  Declaration declaration{.statement = &statement, .type = takeType(rest)};
  if (declaration.type.empty()) {
    if (!rest.consume_front("external") && !(rest.consume_front("intent") && takeParenthesised(rest)))
      return std::nullopt;
    declaration.attributes = {letters.drop_back(rest.size())};
  }
  if (const size_t colons = findOutsideBrackets(rest, ":"); colons != none) {
    llvm::append_range(declaration.attributes, splitAtCommas(rest.take_front(colons)));
    rest = rest.substr(colons + 2);
  } else if (findOutsideBrackets(rest, "=") != none) {
    return std::nullopt;
  }
  declaration.entities = splitAtCommas(rest);
  return declaration;
}

std::string canonicalType(llvm::StringRef type, const fortran::Dialect& dialect) {
  const llvm::StringRef keyword = takeName(type);
  if (keyword.starts_with("double"))
    return (keyword.ends_with("complex") ? "complex " : "real ") +
           std::to_string(dialect.doublePrecisionKind);
  const bool countsBytes = type.consume_front("*");
  llvm::StringRef parameter = takeParenthesised(type).value_or(type);
  parameter.consume_front(keyword == "character" ? "len=" : "kind=");

  int size = keyword == "character"                      ? 1
             : keyword == "real" || keyword == "complex" ? dialect.defaultRealKind
                                                         : dialect.defaultIntegerKind;
  if (!parameter.empty() && !llvm::to_integer(parameter, size, 10))
    return (keyword + " " + parameter).str();
  return keyword.str() + " " + std::to_string(countsBytes && keyword == "complex" ? size / 2 : size);
}

} // namespace narabi::driver
