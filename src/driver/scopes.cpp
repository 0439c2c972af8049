#include "driver/scopes.h"

#include "driver/arguments.h"
#include "driver/letters.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

using Kind = Scope::Kind;

void takePrefixes(llvm::StringRef& rest, Scope& scope) {
  for (size_t before = 0; before != rest.size();) {
    before = rest.size();
    if (rest.starts_with("pure"))
      scope.pure = rest.take_front(4);
    for (const llvm::StringRef keyword : {"pure", "impure", "elemental", "recursive", "non_recursive"})
      rest.consume_front(keyword);
    if (scope.parent && !rest.starts_with("moduleprocedure"))
      rest.consume_front("module");
    if (rest.consume_front("extrinsic"))
      scope.extrinsic = takeParenthesised(rest);
    if (scope.resultType.empty())
      scope.resultType = takeType(rest);
  }
}

/// Without blanks, `real functional(3)` differs from a header only in what the parentheses hold.
bool takeProcedureHeader(llvm::StringRef rest, Scope& scope) {
  scope.isFunction = rest.consume_front("function");
  if (!scope.isFunction && !rest.consume_front("subroutine") &&
      (!scope.parent || scope.isInterfaceBody() || !rest.consume_front("moduleprocedure")))
    return false;
  scope.resultName = scope.name = takeName(rest);
  if (rest.consume_front("*"))
    rest = rest.drop_while(fortran::hpf::isDigit);
  const std::optional<llvm::StringRef> list = takeParenthesised(rest);
  scope.dummies = splitAtCommas(list.value_or(""));
  if (const size_t result = rest.find("result("); result != llvm::StringRef::npos)
    scope.resultName = rest.substr(result).split('(').second.split(')').first;
  auto isName = [](llvm::StringRef dummy) { return !takeName(dummy).empty() && dummy.empty(); };
  return !scope.name.empty() && !rest.starts_with(",") &&
         (!scope.isFunction || (list && llvm::all_of(scope.dummies, isName)));
}

std::optional<Scope> unitOpenedBy(llvm::StringRef rest, const Scope* parent) {
  Scope scope{.kind = Kind::Procedure, .parent = parent};
  takePrefixes(rest, scope);
  if (takeProcedureHeader(rest, scope))
    return scope;
  if (!parent && scope.resultType.empty() &&
      matches(rest, {"program*", "module*", "submodule(*", "blockdata*"}))
    return Scope{.extrinsic = scope.extrinsic};
  return std::nullopt;
}

std::optional<Scope> blockOpenedBy(llvm::StringRef rest, const Scope* parent) {
  if (matches(rest, {"interface*", "abstractinterface"}))
    return Scope{.kind = Kind::InterfaceBlock, .parent = parent};
  if (rest == "block" || (rest.ends_with(":block") && !rest.contains("::")))
    return Scope{.kind = Kind::Block, .parent = parent};
  if (!rest.consume_front("type") || matches(rest, {"(*", "is(*"}))
    return std::nullopt;
  if (rest.contains("::"))
    rest = rest.split("::").second;
  const llvm::StringRef name = takeName(rest);
  return name.empty() ? std::nullopt
                      : std::optional(Scope{.kind = Kind::Type, .parent = parent, .name = name});
}

bool closes(llvm::StringRef letters, const Scope& scope) {
  switch (scope.kind) {
  case Kind::Procedure: return matches(letters, {"end", "endsubroutine*", "endfunction*", "endprocedure*"});
  case Kind::OtherUnit:
    return matches(letters, {"end", "endprogram*", "endmodule*", "endsubmodule*", "endblockdata*"});
  case Kind::InterfaceBlock: return letters.starts_with("endinterface");
  case Kind::Type: return letters.starts_with("endtype");
  case Kind::Block: return letters.starts_with("endblock");
  }
  llvm_unreachable("every kind has an end");
}

} // namespace

Scopes::Scopes(llvm::StringRef text, const fortran::Dialect& dialect)
    : statements(statementsOf(text, dialect)) {
  std::erase_if(statements, [](const Statement& statement) { return statement.letters.empty(); });
  struct Open {
    Scope* scope;
    bool holdsProcedures;
  };
  std::vector<Open> open;
  auto enter = [&](Scope scope, const Statement* header) {
    if (!open.empty())
      open.back().scope->statements.push_back(header);
    scope.header = header;
    const bool holdsProcedures = scope.kind == Kind::InterfaceBlock;
    open.push_back({&all.emplace_back(std::move(scope)), holdsProcedures});
  };

  for (const Statement& statement : statements) {
    const llvm::StringRef whole = lettersOf(statement);
    // An assignment may start with any keyword.
    const llvm::StringRef letters = findOutsideBrackets(whole, "=") == llvm::StringRef::npos ? whole : "";
    std::optional<Scope> opened;
    if (open.empty() || open.back().holdsProcedures)
      opened = unitOpenedBy(letters, open.empty() ? nullptr : open.back().scope);
    if (!opened && open.empty())
      enter({}, nullptr);
    if (!opened)
      opened = blockOpenedBy(letters, open.back().scope);
    if (opened)
      enter(std::move(*opened), &statement);

    Scope& scope = *open.back().scope;
    owners.push_back(&scope);
    if (closes(letters, scope)) {
      scope.end = &statement;
      open.pop_back();
    } else if (!opened) {
      scope.statements.push_back(&statement);
      open.back().holdsProcedures |= letters == "contains";
    }
  }
}

const Statement& Scopes::statementAt(size_t offset) const {
  const auto later = llvm::partition_point(
      statements, [&](const Statement& statement) { return statement.offsets.front() <= offset; });
  return later == statements.begin() ? *later : later[-1];
}

} // namespace narabi::driver
