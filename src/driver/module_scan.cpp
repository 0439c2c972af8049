#include "driver/module_scan.h"

#include "driver/source_text.h"

#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace narabi::driver {
namespace {

/// Gathers statements in lower case, without comments, blanks or the contents of character literals.
class Statements {
public:
  void addFreeLine(llvm::StringRef line) {
    line = line.ltrim();
    if (line.empty() || line.front() == '!')
      return;
    if (!continues)
      begin();
    line.consume_front("&");
    add(line);
    continues = quote != 0 || all.back().ends_with('&');
    if (all.back().ends_with('&'))
      all.back().pop_back();
  }

  void addFixedLine(llvm::StringRef line, int columns) {
    constexpr size_t labelWidth = 5;
    std::string card = line.str();
    if (const size_t tab = line.take_front(labelWidth + 1).find('\t'); tab != llvm::StringRef::npos) {
      const llvm::StringRef rest = line.drop_front(tab + 1);
      card = line.take_front(tab);
      card.resize(!rest.empty() && llvm::isDigit(rest.front()) ? labelWidth : labelWidth + 1, ' ');
      card += rest;
    }
    line = columns == 0 ? card : llvm::StringRef(card).take_front(columns);
    const size_t first = line.find_first_not_of(" \t");
    if (first == llvm::StringRef::npos || llvm::StringRef("cC*").contains(line.front()) ||
        (line[first] == '!' && first != labelWidth))
      return;
    if (line.size() <= labelWidth || line[labelWidth] == ' ' || line[labelWidth] == '0')
      begin();
    add(line.substr(labelWidth + 1));
  }

  std::vector<std::string> all{""};

private:
  void begin() {
    all.emplace_back();
    quote = 0;
  }

  void add(llvm::StringRef code) {
    for (char letter : code) {
      if (quote != 0)
        quote = letter == quote ? '\0' : quote;
      else if (letter == '!')
        return;
      else if (letter == '\'' || letter == '"')
        quote = letter;
      else if (letter == ';')
        begin();
      else if (!llvm::isSpace(letter))
        all.back() += llvm::toLower(letter);
    }
  }

  char quote = 0;
  bool continues = false;
};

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
  Statements statements;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("#"))
      continue;
    if (dialect.fixedForm)
      statements.addFixedLine(withoutSentinel(line, dialect), dialect.fixedFormColumns);
    else
      statements.addFreeLine(withoutSentinel(line, dialect));
  }
  ModuleUse use;
  for (const std::string& statement : statements.all)
    noteModules(statement, use);
  return use;
}

} // namespace narabi::driver
