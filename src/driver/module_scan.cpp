#include "driver/module_scan.h"

#include "driver/statements.h"

#include <llvm/ADT/StringExtras.h>

namespace narabi::driver {
namespace {

std::string takeName(llvm::StringRef& rest) {
  const llvm::StringRef name =
      rest.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == '$'; });
  rest = rest.drop_front(name.size());
  return name.str();
}

void noteModules(llvm::StringRef rest, ModuleUse& use) {
  rest = rest.drop_while(llvm::isDigit);
  if (rest.consume_front("use")) {
    rest.consume_front(",non_intrinsic");
    rest.consume_front("::");
    const std::string name = takeName(rest);
    if (!name.empty() && (rest.empty() || rest.front() == ','))
      use.read.insert(name + ".mod");
  } else if (rest.consume_front("module")) {
    const std::string name = takeName(rest);
    if (rest.empty())
      use.written.insert({name + ".mod", name + ".smod"});
  } else if (rest.consume_front("submodule(")) {
    const std::string ancestor = takeName(rest);
    const std::string parent = rest.consume_front(":") ? "@" + takeName(rest) : "";
    if (rest.consume_front(")") && !rest.starts_with("=")) {
      use.read.insert(ancestor + parent + ".smod");
      use.written.insert(ancestor + "@" + takeName(rest) + ".smod");
    }
  }
}

} // namespace

ModuleUse scanModules(llvm::StringRef text, const fortran::Dialect& dialect) {
  ModuleUse use;
  for (const Statement& statement : statementsOf(text, dialect))
    noteModules(statement.letters, use);
  return use;
}

} // namespace narabi::driver
