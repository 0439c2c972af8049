#include "fortran/hpf/loops.h"

#include <algorithm>

namespace narabi::fortran::hpf {
namespace {

Cursor expectParentheses(Cursor& cursor) {
  const std::optional<Cursor> inside = cursor.parenthesised();
  if (!inside)
    cursor.fail("expected '('");
  return *inside;
}

/// A variable's name, without its subscripts.
std::string readVariable(Cursor& item) {
  std::string name = item.name();
  item.parenthesised();
  return name;
}

void readNew(const Cursor& list, Independent& loop) {
  for (Cursor item : list.split()) {
    const Cursor start = item;
    loop.fresh.push_back(readVariable(item));
    item.expectEnd();
    if (std::ranges::count(loop.reductions, loop.fresh.back()))
      start.fail("'" + loop.fresh.back() + "' cannot be both NEW and a REDUCTION");
  }
}

/// HPF/JA adds an operator and the variables that locate an extreme: `FIRSTMAX: top/i,j/`.
void readReduction(const Cursor& list, Independent& loop) {
  Cursor rest = list.split(":").back();
  do {
    const Cursor start = rest;
    loop.reductions.push_back(readVariable(rest));
    if (std::ranges::count(loop.fresh, loop.reductions.back()))
      start.fail("'" + loop.reductions.back() + "' cannot be both NEW and a REDUCTION");
  } while (rest.accept("/,") || rest.accept(",") || (rest.accept("/") && !rest.atEnd()));
  rest.expectEnd();
}

bool acceptOn(Cursor& cursor) {
  return std::ranges::any_of(std::initializer_list<const char*>{"onhome", "on_home", "onext_home"},
                             [&](const char* keyword) { return cursor.acceptKeyword(keyword); });
}

Home readHome(Cursor& cursor) {
  std::optional<Cursor> inside = cursor.parenthesised();
  // EXT_HOME may give a shadow width after the variable.
  if (inside)
    inside = inside->split().front();
  Cursor& variable = inside ? *inside : cursor;
  Home home{variable.name("an array or template")};
  if (const std::optional<Cursor> subscripts = variable.parenthesised())
    for (Cursor subscript : subscripts->split()) {
      const bool isRange = subscript.rest() == "*" || !subscript.find(":").empty();
      home.subscripts.push_back(isRange ? std::string(subscript.rest()) : subscript.expression());
    }
  if (inside)
    inside->expectEnd();
  return home;
}

/// The clauses that may follow INDEPENDENT or ON, with or without commas.
void readClauses(Cursor rest, Independent& loop) {
  while (!rest.atEnd()) {
    rest.accept(",");
    if (rest.acceptKeyword("new"))
      readNew(expectParentheses(rest), loop);
    else if (rest.acceptKeyword("reduction"))
      readReduction(expectParentheses(rest), loop);
    else if (acceptOn(rest))
      loop.home = readHome(rest);
    else if (rest.acceptKeyword("resident") || rest.acceptKeyword("local"))
      rest.parenthesised();
    else if (!rest.acceptKeyword("begin"))
      rest.fail("expected NEW, REDUCTION, ON HOME, RESIDENT or LOCAL");
  }
}

} // namespace

bool readIndependent(const Cursor& directive, Directives& found) {
  Cursor rest = directive;
  if (!rest.acceptKeyword("independent"))
    return false;
  checkParentheses(rest);
  rest.parenthesised(); // The indices of the loops that follow.
  Independent loop;
  readClauses(rest, loop);
  found.directives.push_back({std::move(loop), directive.offset()});
  return true;
}

bool readOn(const Cursor& directive, Directives& found) {
  Cursor rest = directive;
  if (rest.rest().starts_with("on(")) {
    found.diagnostics.push_back(
        {directive.offset(), false, "ON with processors is ignored; results are unaffected"});
    return true;
  }
  if (!acceptOn(rest))
    return false;
  checkParentheses(rest);
  OnHome on{readHome(rest)};
  Independent clauses; // Analysis finds what they assert.
  readClauses(rest, clauses);
  found.directives.push_back({std::move(on), directive.offset()});
  return true;
}

bool readIndexReuse(const Cursor& directive, Directives& found) {
  Cursor rest = directive;
  if (!rest.acceptKeyword("index_reuse"))
    return false;
  checkParentheses(rest);
  std::optional<Cursor> condition = rest.parenthesised();
  IndexReuse reuse{condition ? condition->expression() : ".true."};
  rest.accept("::");
  for (Cursor item : rest.split()) {
    reuse.names.push_back(readVariable(item));
    item.expectEnd();
  }
  found.directives.push_back({std::move(reuse), directive.offset()});
  return true;
}

bool readHint(const Cursor& directive, Directives& found) {
  for (const char* keyword : {"reflect", "local", "resident", "sequence", "nosequence", "execute",
                              "extrinsic", "asyncid", "asyncwait", "asynchronous", "async"}) {
    Cursor rest = directive;
    if (!rest.acceptKeyword(keyword))
      continue;
    checkParentheses(rest);
    Hint hint{keyword};
    rest.accept("::");
    Cursor names = rest;
    if (const std::optional<Cursor> inside = rest.parenthesised())
      names = rest.atEnd() || rest.rest() == "begin" ? *inside : rest;
    if (names.rest() != "begin")
      for (Cursor item : names.split())
        if (!item.atEnd() && isLetter(item.rest().front()))
          hint.names.push_back(item.name());
    found.directives.push_back({std::move(hint), directive.offset()});
    return true;
  }
  return false;
}

} // namespace narabi::fortran::hpf
