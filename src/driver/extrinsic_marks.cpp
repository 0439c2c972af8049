#include "driver/extrinsic_marks.h"

#include "driver/edits.h"
#include "driver/letters.h"
#include "driver/scopes.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

/// In capitals, from any of `(HPF_LOCAL)`, `('HPF', 'LOCAL')` and `(LANGUAGE='HPF', MODEL='LOCAL')`.
std::string modelOf(const Scope& scope, llvm::StringRef text) {
  for (auto [position, item] : llvm::enumerate(splitAtCommas(*scope.extrinsic))) {
    if (item.consume_front("model=") || (position == 1 && !item.contains('=')))
      return llvm::StringRef(spellingOf(item, *scope.header, text)).trim("'\" ").upper();
    if (!item.contains('\''))
      return item.rsplit('_').second.upper();
  }
  return "";
}

} // namespace

std::string withExtrinsicMarks(llvm::StringRef text, const fortran::Dialect& dialect) {
  const Scopes scopes(text, dialect);
  Edits edits;
  for (const Scope& scope : scopes.all)
    if (const std::string model = scope.extrinsic ? modelOf(scope, text) : "";
        model == "LOCAL" || model == "SERIAL")
      edits.insertAfter(*scope.header, {"!HPF$ EXTRINSIC(HPF_" + model + ")"});
  return edits.appliedTo(text, dialect);
}

} // namespace narabi::driver
