#include "emit/writer.h"

#include "ir/build.h"
#include "ir/line_map.h"

#include <algorithm>
#include <cassert>

namespace narabi::emit {

using namespace ir;

namespace {

constexpr std::size_t longestStem = 40;
constexpr std::size_t deepestIndent = 24;

std::string runInTeam(const Call& call, const Notation& notation) {
  std::vector<Expr> words;
  std::vector<Expr> sizes;
  for (Expr argument : call.arguments) {
    words.push_back(intrinsic("loc", indexType, {argument}));
    if (argument->op == Op::Element)
      sizes.push_back(integer(argument->type.bytes()));
  }
  const std::string counts = std::to_string(words.size()) + "_8, " + std::to_string(sizes.size()) + "_8";
  words.insert(words.end(), sizes.begin(), sizes.end());
  return "call narabi_run(" + print(call.team, notation) + ", " + call.name + ", " + counts + ", " +
         print(wordList(words), notation) + ")";
}

} // namespace

const std::string& Names::of(Var variable) {
  std::string& name = names[variable];
  if (name.empty()) {
    std::string stem = prefix + variable->name.substr(0, longestStem);
    std::erase(stem, '$');
    if (stem.starts_with("narabi_") && !variable->isRuntimes)
      stem.insert(0, "own_");
    name = stem;
    for (int n = 2; !taken.insert(name).second; ++n)
      name = stem + "_" + std::to_string(n);
  }
  return name;
}

std::string declaration(Var variable, const std::string& name, const std::string& attributes,
                        const std::string& bounds) {
  return typeName(variable->type) + (attributes.empty() ? "" : ", " + attributes) + " :: " + name +
         (bounds.empty() ? "" : "(" + bounds + ")");
}

void Writer::attributeTo(const Location& location) {
  if (location.line > 0)
    marker = lineMarker(location) + "\n";
}

void Writer::line(const std::string& statement, const std::string& label) {
  const std::string indent(
      form.margin + std::min<std::size_t>(2 * static_cast<std::size_t>(depth), deepestIndent), ' ');
  std::string start = label.empty()
                          ? indent
                          : label + std::string(std::max<std::size_t>(indent.size(), 6) - label.size(), ' ');
  lines += marker;
  std::string_view rest = statement;
  while (start.size() + rest.size() > form.columns) {
    const std::size_t room = form.columns - start.size() - 1;
    const std::size_t blank = rest.find_last_of(" ,(", room - 1);
    const std::size_t length = blank == std::string_view::npos || blank < room / 2 ? room : blank + 1;
    lines += start + std::string(rest.substr(0, length)) + (form.fixed ? "\n" : "&\n");
    rest.remove_prefix(length);
    start = form.fixed ? "     &" + indent.substr(6) + "  " : indent + "    &";
  }
  lines += start + std::string(rest) + "\n";
}

void Writer::open(const std::string& statement) {
  line(statement);
  ++depth;
}

void Writer::close(const std::string& statement) {
  --depth;
  line(statement);
}

void Writer::divide(const std::string& statement) {
  close(statement);
  ++depth;
}

void Writer::statements(const Block& block, const Notation& notation) {
  for (const Stmt& one : block) {
    const std::string outer = marker;
    attributeTo(one->location);
    statement(*one, notation);
    marker = outer;
  }
}

void Writer::branch(const If& branch, const Notation& notation) {
  if (branch.condition->op == Op::Constant) {
    statements(isLogical(branch.condition, true) ? branch.whenTrue : branch.whenFalse, notation);
    return;
  }
  const std::string test = "if (" + print(branch.condition, notation) + ")";
  if (branch.whenFalse.empty() && branch.whenTrue.size() == 1 &&
      (branch.whenTrue[0]->as<Return>() || branch.whenTrue[0]->as<Exit>())) {
    line(test + (branch.whenTrue[0]->as<Return>() ? " return" : " exit"));
    return;
  }
  open(test + " then");
  statements(branch.whenTrue, notation);
  if (!branch.whenFalse.empty())
    divide("else");
  statements(branch.whenFalse, notation);
  close("end if");
}

void Writer::loop(const Loop& loop, const Notation& notation) {
  auto bound = [&](Expr value) {
    return integerValue(value) && std::abs(value->integer) < 1000000000 ? std::to_string(value->integer)
                                                                        : print(value, notation);
  };
  open("do " + print(read(loop.index), notation) + " = " + bound(loop.first) + ", " + bound(loop.last) +
       (isNumber(loop.step, 1) ? "" : ", " + bound(loop.step)));
  statements(loop.body, notation);
  if (loop.settled)
    line("if (" + print(loop.settled, notation) + ") exit");
  close("end do");
}

void Writer::statement(const Statement& statement, const Notation& notation) {
  auto list = [&](const std::vector<Expr>& values) {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (Expr value : values)
      texts.push_back(print(value, notation));
    return join(texts);
  };
  if (const auto* assignment = statement.as<Assign>()) {
    line(print(assignment->target, notation) + " = " + print(assignment->value, notation));
  } else if (const auto* choice = statement.as<If>()) {
    branch(*choice, notation);
  } else if (const auto* counted = statement.as<Loop>()) {
    loop(*counted, notation);
  } else if (const auto* called = statement.as<Call>(); called && called->name == "allocate") {
    std::vector<std::string> bounds;
    for (const auto& [lower, upper] : called->arguments[0]->variable->dimensions)
      bounds.push_back(print(lower, notation) + ":" + print(upper, notation));
    line("allocate (" + list(called->arguments) + "(" + join(bounds) + "))");
  } else if (called) {
    line(called->team ? runInTeam(*called, notation)
                      : "call " + called->name + "(" + list(called->arguments) + ")");
  } else if (const auto* version = statement.as<ChooseVersion>()) {
    if (kernelsHaveVersions) {
      line(version->kernel + " => " + version->kernel + avx2Suffix);
      if (!isLogical(version->widest, false))
        line("if (" + print(version->widest, notation) + ") " + version->kernel + " => " + version->kernel +
             avx512Suffix);
    }
  } else if (const auto* forever = statement.as<Forever>()) {
    open("do");
    statements(forever->body, notation);
    close("end do");
  } else {
    assert(statement.as<Exit>() || statement.as<Return>());
    line(statement.as<Exit>() ? "exit" : "return");
  }
}

} // namespace narabi::emit
