#include "driver/hpf_ilen.h"

#include "driver/source_text.h"
#include "ir/line_map.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace narabi::driver {

std::string withIlenImported(llvm::StringRef text, const fortran::Dialect& dialect) {
  const llvm::Regex procedureHeader("^(pure|impure|elemental|recursive|module|(integer|real|complex|logical|"
                                    "character|doubleprecision|type|class)[*0-9]*(\\(.*\\))?)*"
                                    "(subroutine[a-z]|function[a-z][a-z0-9_]*\\()[^=]*$");
  const llvm::Regex unitHeader("^(program|module|blockdata)[a-z0-9_]*$");
  const llvm::Regex ending("^end((subroutine|function|program|module|submodule|blockdata)[a-z0-9_]*)?$");
  const llvm::Regex reference("[^a-z0-9_%]ilen\\(");

  const ir::LineMap lines(text);
  std::string result;
  size_t copied = 0;
  int depth = 0;
  bool awaitsBody = false;
  std::optional<size_t> body; // Of the present unit, until it has its USE.
  for (const Statement& statement : statementsOf(text, dialect)) {
    const llvm::StringRef letters = llvm::StringRef(statement.letters).drop_while(llvm::isDigit);
    if (letters.empty())
      continue;
    const bool isHeader = procedureHeader.match(letters) || (depth == 0 && unitHeader.match(letters));
    if (std::exchange(awaitsBody, depth == 0 && isHeader) || (depth == 0 && !isHeader))
      body = text.rfind('\n', statement.offsets.front()) + 1;
    else if (depth == 0)
      body.reset();
    depth += isHeader || depth == 0 ? 1 : 0;
    depth -= ending.match(letters) ? 1 : 0;
    if (body && *body >= copied && reference.match(letters)) {
      const ir::Location place = lines.locate(*body);
      result += text.slice(copied, *body).str() + "      use hpf_library, only: ilen\n";
      result += lineMarker(place.line, place.file);
      copied = *std::exchange(body, std::nullopt);
    }
  }
  return result + text.substr(copied).str();
}

} // namespace narabi::driver
