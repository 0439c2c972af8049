#include "driver/repairs.h"

#include "driver/declaration.h"
#include "driver/letters.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace narabi::driver {
namespace {

using Kind = Scope::Kind;

std::string quoted(llvm::StringRef name) {
  return "'" + name.str() + "'";
}

std::vector<Declaration> declarationsIn(const Scope& scope) {
  std::vector<Declaration> declarations;
  for (const Statement* statement : scope.statements)
    if (std::optional<Declaration> declaration = readDeclaration(*statement))
      declarations.push_back(std::move(*declaration));
  return declarations;
}

/// Definitions and interface bodies.
std::vector<const Scope*> scopesNamed(const Scopes& scopes, Kind kind, llvm::StringRef name) {
  std::vector<const Scope*> found;
  for (const Scope& scope : scopes.all)
    if (scope.kind == kind && scope.name == name && scope.end)
      found.push_back(&scope);
  return found;
}

bool isExtrinsic(const Scope& scope) {
  return scope.extrinsic || (scope.parent && isExtrinsic(*scope.parent));
}

// ---- Types that are declared twice.

/// Whether `spare` says nothing about the name that `kept` does not.
bool addsNothing(const Declaration& spare, const Declaration& kept, llvm::StringRef name) {
  const llvm::StringRef entity = spare.entityNamed(name), keptEntity = kept.entityNamed(name);
  const bool keptHasOwnLength = keptEntity.substr(findOutsideBrackets(keptEntity, "*=/")).starts_with("*");
  return (entity == keptEntity || (entity == name && !keptHasOwnLength)) &&
         llvm::all_of(spare.attributes, [&](llvm::StringRef attribute) {
           return llvm::is_contained(kept.attributes, attribute);
         });
}

// ---- Derived types.

bool haveSameComponents(const Scope* one, const Scope* other) {
  return std::ranges::equal(one->statements, other->statements, [](const Statement* a, const Statement* b) {
    return lettersOf(*a) == lettersOf(*b);
  });
}

/// The types of its components must be sequence types too. `done` ends the recursion through pointers.
bool makeSequence(const Scopes& scopes, llvm::StringRef name, Edits& edits,
                  std::vector<llvm::StringRef>& done) {
  if (llvm::is_contained(done, name))
    return true;
  done.push_back(name);
  const std::vector<const Scope*> types = scopesNamed(scopes, Kind::Type, name);
  if (types.size() < 2)
    return false;
  for (const Scope* type : types) {
    if (!haveSameComponents(type, types.front()) || lettersOf(*type->header).contains('('))
      return false;
    if (llvm::any_of(type->statements, [](const Statement* each) { return lettersOf(*each) == "contains"; }))
      return false;
    if (llvm::any_of(type->statements, [](const Statement* each) { return lettersOf(*each) == "sequence"; }))
      return done.size() > 1;
    edits.insertAfter(*type->header, {"sequence"});
  }
  return llvm::all_of(declarationsIn(*types.front()), [&](const Declaration& component) {
    llvm::StringRef type = component.type;
    return !type.consume_front("type(") || makeSequence(scopes, type.drop_back(), edits, done);
  });
}

// ---- Interfaces.

void insertAmongDeclarations(const Scope& scope, const Lines& lines, Edits& edits) {
  const Statement* last = scope.header;
  for (const Statement* statement : scope.statements)
    if (matches(lettersOf(*statement), {"use*", "implicit*"}) && belongsInInterface(*statement))
      last = statement;
  if (last)
    edits.insertAfter(*last, lines);
  else
    edits.insertBefore(*scope.statements.front(), lines);
}

// ---- Intents.

struct ActualArgument {
  llvm::StringRef procedure;
  llvm::StringRef keyword;
  size_t position = 0;
};

/// The arguments that hold the letter at `place`, or end there, innermost first.
std::vector<ActualArgument> argumentsAround(llvm::StringRef letters, size_t place) {
  std::vector<ActualArgument> found;
  for (size_t open = letters.rfind('(', place); open != llvm::StringRef::npos;
       open = letters.rfind('(', open)) {
    llvm::StringRef rest = letters.substr(open);
    size_t start = open;
    while (start > 0 && fortran::hpf::isNameCharacter(letters[start - 1]))
      --start;
    const llvm::StringRef name = letters.slice(start, open);
    for (auto [position, actual] : llvm::enumerate(splitAtCommas(takeParenthesised(rest).value_or("")))) {
      if (actual.begin() > letters.begin() + place || actual.end() < letters.begin() + place)
        continue;
      llvm::StringRef value = actual;
      const llvm::StringRef keyword = takeName(value);
      found.push_back({name, value.starts_with("=") && !value.starts_with("==") ? keyword : "", position});
    }
  }
  return found;
}

bool assignsTo(const Statement& statement, llvm::StringRef name) {
  llvm::StringRef rest = lettersOf(statement);
  if (rest.starts_with("if(") && rest.consume_front("if"))
    takeParenthesised(rest);
  return takeName(rest) == name && findOutsideBrackets(rest, "=") != llvm::StringRef::npos &&
         !rest.starts_with(",") && !rest.starts_with(":");
}

/// Takes INTENT(INOUT) from the argument in every description of the procedure.
std::optional<Repair> withoutIntent(const ActualArgument& actual, const Fault& fault) {
  Repair repair{.offset = fault.complaint.offset};
  for (const Scope* procedure : scopesNamed(fault.scopes, Kind::Procedure, actual.procedure)) {
    if (actual.keyword.empty() && actual.position >= procedure->dummies.size())
      return std::nullopt;
    const llvm::StringRef dummy =
        actual.keyword.empty() ? procedure->dummies[actual.position] : actual.keyword;
    if ((!procedure->pure.empty() && !isExtrinsic(*procedure)) ||
        llvm::any_of(procedure->statements, [&](const Statement* each) { return assignsTo(*each, dummy); }))
      return std::nullopt;
    for (Declaration& others : declarationsIn(*procedure)) {
      Declaration alone = others;
      alone.entities = {others.entityNamed(dummy)};
      if (alone.entities.front().empty() || std::erase(alone.attributes, "intent(inout)") == 0)
        continue;
      others.remove(dummy);
      repair.edits.replace(*others.statement, {others.spelling(fault.text), alone.spelling(fault.text)});
      repair.warning = "this is no variable, so INTENT(INOUT) is ignored for argument " + quoted(dummy) +
                       " of " + quoted(procedure->name) + ", which must not change it";
    }
  }
  return repair.warning.empty() ? std::nullopt : std::optional(repair);
}

} // namespace

std::optional<std::string> Fault::find(llvm::StringRef pattern) const {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex(pattern).match(complaint.message, &groups) ? std::optional(groups[1].str())
                                                                : std::nullopt;
}

bool belongsInInterface(const Statement& statement) {
  const llvm::StringRef letters = lettersOf(statement);
  const bool assigns = findOutsideBrackets(letters, "=") != llvm::StringRef::npos;
  if (readDeclaration(statement) || (letters.starts_with("use") && (!assigns || letters.contains(','))))
    return true;
  return !assigns &&
         matches(letters, {"implicit*", "parameter(*", "dimension*", "common*", "optional*", "pointer*",
                           "target*", "allocatable*", "value*", "volatile*", "asynchronous*", "contiguous*",
                           "intrinsic*", "procedure*", "enum*", "endenum"});
}

Lines interfaceBodyOf(const Scope& procedure, const Scopes& scopes, llvm::StringRef text) {
  Lines lines;
  auto copy = [&](const Statement& statement) {
    lines.push_back(spellingOf(lettersOf(statement), statement, text));
  };
  copy(*procedure.header);
  for (const Statement* statement : procedure.statements) {
    const Scope& inner = scopes.scopeOf(*statement);
    if (&inner == &procedure && belongsInInterface(*statement))
      copy(*statement);
    else if (inner.kind == Kind::Type || inner.kind == Kind::InterfaceBlock)
      std::for_each(inner.header, inner.end + 1, copy);
  }
  lines.emplace_back(procedure.isFunction ? "end function" : "end subroutine");
  return lines;
}

std::optional<Repair> dropRepeatedType(const Fault& fault) {
  const std::optional<std::string> name = fault.find("^Symbol '(.*)' at .* already has basic type");
  std::optional<Declaration> later = readDeclaration(fault.statement());
  if (!name || !later)
    return std::nullopt;
  auto agrees = [&](llvm::StringRef type) {
    return !type.empty() && canonicalType(type, fault.dialect) == canonicalType(later->type, fault.dialect);
  };
  Repair repair{.offset = later->statement->offsets.front(),
                .warning = quoted(*name) + " is given the same type twice; one declaration is ignored"};
  auto dropFrom = [&](Declaration& declaration) {
    declaration.remove(*name);
    repair.edits.replace(*declaration.statement, {declaration.spelling(fault.text)});
    return repair;
  };

  const Scope& scope = fault.scopes.scopeOf(*later->statement);
  if (scope.resultName == *name && agrees(scope.resultType) && later->attributes.empty() &&
      later->entityNamed(*name) == *name)
    return dropFrom(*later);
  for (Declaration& earlier : declarationsIn(scope)) {
    if (earlier.statement >= later->statement || earlier.entityNamed(*name).empty() || !agrees(earlier.type))
      continue;
    if (addsNothing(*later, earlier, *name))
      return dropFrom(*later);
    if (addsNothing(earlier, *later, *name))
      return dropFrom(earlier);
  }
  return std::nullopt;
}

std::optional<Repair> addSequence(const Fault& fault) {
  const std::optional<std::string> name = fault.find(R"(TYPE\(([a-z0-9_$]+)\).*TYPE\(\1\))");
  Repair repair;
  std::vector<llvm::StringRef> done;
  if (!name || !makeSequence(fault.scopes, *name, repair.edits, done))
    return std::nullopt;
  repair.offset = scopesNamed(fault.scopes, Kind::Type, *name).front()->header->offsets.front();
  repair.warning = "type " + quoted(*name) + " is defined more than once, so it is taken to have SEQUENCE";
  return repair;
}

std::optional<Repair> supplyInterface(const Fault& fault) {
  const std::optional<std::string> name = fault.find("^Explicit interface required for '([^']*)'");
  if (!name)
    return std::nullopt;
  const Scope* caller = &fault.scopes.scopeOf(fault.statement());
  while (caller->kind == Kind::Block)
    caller = caller->parent;
  for (const Scope* callee : scopesNamed(fault.scopes, Kind::Procedure, *name)) {
    if (callee->parent || callee == caller)
      continue;
    Repair repair{.offset = (caller->header ? caller->header : caller->statements.front())->offsets.front(),
                  .warning =
                      quoted(*name) + " needs an explicit interface here, so its definition supplies one"};
    Lines block = interfaceBodyOf(*callee, fault.scopes, fault.text);
    block.insert(block.begin(), "interface");
    block.emplace_back("end interface");
    insertAmongDeclarations(*caller, block, repair.edits);
    for (Declaration& declaration : declarationsIn(*caller)) {
      if (declaration.statement == caller->header || declaration.entityNamed(*name).empty())
        continue;
      declaration.remove(*name);
      repair.edits.replace(*declaration.statement, {declaration.spelling(fault.text)});
    }
    return repair;
  }
  return std::nullopt;
}

std::optional<Repair> dropIntent(const Fault& fault) {
  if (!fault.find(R"(^(Non-variable expression|Named constant) .*\(actual argument to INTENT)"))
    return std::nullopt;
  const Statement& statement = fault.statement();
  const size_t place =
      llvm::lower_bound(statement.offsets, fault.complaint.offset) - statement.offsets.begin();
  for (ActualArgument actual : argumentsAround(statement.letters, place)) {
    // Without blanks, the keyword and a label are part of the name.
    if (llvm::StringRef name = actual.procedure.drop_while(fortran::hpf::isDigit);
        name.consume_front("call") && !scopesNamed(fault.scopes, Kind::Procedure, name).empty())
      actual.procedure = name;
    if (std::optional<Repair> repair = withoutIntent(actual, fault))
      return repair;
  }
  return std::nullopt;
}

std::optional<Repair> dropPure(const Fault& fault) {
  // HPF's intrinsic ILEN is pure, and is supplied after the repairs.
  if (!fault.find("(PURE|[ (]pure|[iI]mpure)") || fault.find("(FORALL|DO CONCURRENT|function 'ilen')"))
    return std::nullopt;
  std::vector<const Scope*> suspects;
  if (const std::optional<std::string> name = fault.find("^Interface mismatch in global procedure '([^']*)'"))
    suspects = scopesNamed(fault.scopes, Kind::Procedure, *name);
  else
    for (const Scope* scope = &fault.scopes.scopeOf(fault.statement()); scope; scope = scope->parent)
      suspects.push_back(scope);
  for (const Scope* scope : suspects) {
    if (scope->pure.empty())
      continue;
    if (!isExtrinsic(*scope))
      break;
    const Statement& header = *scope->header;
    const llvm::StringRef letters = lettersOf(header);
    const size_t start = scope->pure.begin() - letters.begin();
    Repair repair{.offset = header.offsets.front(),
                  .warning =
                      quoted(scope->name) + " breaks Fortran's rules for PURE, so that prefix is ignored"};
    repair.edits.replace(header,
                         {spellingOf(letters.take_front(start), header, fault.text) + " " +
                          spellingOf(letters.substr(start + scope->pure.size()), header, fault.text)});
    return repair;
  }
  return std::nullopt;
}

} // namespace narabi::driver
