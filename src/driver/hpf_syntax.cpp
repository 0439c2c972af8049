#include "driver/hpf_syntax.h"

#include "driver/arguments.h"
#include "driver/source_text.h"
#include "ir/line_map.h"
#include "processor_count.h"

#include <llvm/ADT/STLExtras.h>

namespace narabi::driver {
namespace {

namespace hpf = fortran::hpf;
constexpr size_t none = llvm::StringRef::npos;

/// The letters, with blanks for all that stands in parentheses.
std::string outlineOf(const Statement& statement) {
  std::string outline = statement.letters;
  int depth = 0;
  for (char& letter : outline) {
    depth -= letter == ')';
    const bool isInside = depth > 0;
    depth += letter == '(';
    letter = isInside ? ' ' : letter;
  }
  return outline;
}

/// Where `name` stands as a whole name.
std::vector<size_t> occurrences(const Statement& statement, llvm::StringRef name) {
  const llvm::StringRef letters = statement.letters;
  auto isBoundary = [&](size_t index) {
    return index == 0 || index == letters.size() || statement.followsBlank[index] ||
           !hpf::isNameCharacter(letters[index - 1]) || !hpf::isNameCharacter(letters[index]);
  };
  std::vector<size_t> places;
  for (size_t place = letters.find(name); place != none; place = letters.find(name, place + 1))
    if (isBoundary(place) && isBoundary(place + name.size()) && !letters.take_front(place).ends_with("%"))
      places.push_back(place);
  return places;
}

/// The length of the arguments at the start of `rest`, if they are those of an inquiry. Processors have one
/// dimension here.
size_t argumentsLength(llvm::StringRef rest, bool isShape) {
  if (rest.starts_with("()") || (!isShape && (rest.starts_with("(1)") || rest.starts_with("(dim="))))
    return outlineOf({rest.str()}).find(')') + 1;
  return 0;
}

size_t lineStart(llvm::StringRef text, size_t offset) {
  return text.rfind('\n', offset) + 1;
}

/// Whether a USE statement stands in a module's own declarations, and those do not start with PRIVATE.
bool isInPublicModule(const std::vector<Statement>& statements, size_t use) {
  const auto isPreamble = [](const Statement& statement) {
    return statement.letters.empty() || matches(statement.letters, {"use*", "implicit*", "save"});
  };
  const auto here = statements.begin() + static_cast<ptrdiff_t>(use);
  const auto header = std::find_if_not(std::reverse_iterator(here), statements.rend(), isPreamble);
  const auto next = std::find_if_not(here, statements.end(), isPreamble);
  return header != statements.rend() && matches(header->letters, {"module*", "extrinsic*"}) &&
         header->letters.back() != ')' && (next == statements.end() || next->letters != "private");
}

} // namespace

bool mayHaveHpfSyntax(llvm::StringRef text) {
  const std::string lower = text.lower();
  return llvm::any_of(Arguments{"extrinsic", "number_of_processors", "processors_shape", "hpf_l"},
                      [&](const std::string& word) { return llvm::StringRef(lower).contains(word); });
}

HpfSyntax::HpfSyntax(llvm::StringRef text, const fortran::Dialect& dialect)
    : text(text), dialect(dialect), all(statementsOf(text, dialect)) {
  for (size_t index = 0; index < all.size(); ++index) {
    blankExtrinsic(all[index]);
    findLibraryUse(index);
  }
  blankInquiries("number_of_processors", /*isShape=*/false);
  blankInquiries("processors_shape", /*isShape=*/true);
  std::ranges::sort(found, {}, &Inquiry::offset);
}

void HpfSyntax::blank(const Statement& statement, size_t start, size_t end) {
  for (size_t index = start; index < end; ++index)
    text[statement.offsets[index]] = ' ';
  // Free form forbids a line of nothing but continuation marks.
  for (size_t index = start; index < end && !dialect.fixedForm; ++index) {
    const size_t first = lineStart(text, statement.offsets[index]);
    const size_t last = std::min(text.find_first_not_of(" \t&", first), text.size());
    if (last == text.size() || text[last] == '\n' || text[last] == '!')
      text.replace(first, last - first, last - first, ' ');
  }
}

void HpfSyntax::blankExtrinsic(const Statement& statement) {
  const std::string outline = outlineOf(statement);
  const size_t start = outline.find("extrinsic(");
  const size_t close = outline.find(')', start);
  if (close == none || outline.find_first_of("=,:") != none ||
      llvm::none_of(Arguments{"subroutine", "function", "program", "module", "blockdata"},
                    [&](const std::string& unit) { return outline.find(unit, close) != none; }))
    return;
  extrinsics = true;
  blank(statement, start, close + 1);
  if (start > 0)
    return;
  // The statement now starts later, perhaps on what was a continuation line.
  const size_t first = lineStart(text, statement.offsets.front());
  const llvm::StringRef prefix = llvm::StringRef(text).slice(first, statement.offsets[close + 1]);
  hpf::forEachLine(prefix, [&](llvm::StringRef line, size_t offset) {
    if (hpf::holdsNoCode(line, dialect))
      return;
    for (size_t place = std::max(first + offset, statement.offsets.front());
         place < first + offset + line.size(); ++place)
      text[place] = text[place] == '\t' ? '\t' : ' ';
  });
}

void HpfSyntax::blankInquiries(llvm::StringRef name, bool isShape) {
  struct Mention {
    const Statement* statement;
    size_t start;
    size_t arguments;
  };
  std::vector<Mention> mentions;
  for (const Statement& statement : all) {
    const llvm::StringRef letters = statement.letters;
    for (const size_t start : occurrences(statement, name)) {
      const llvm::StringRef before = letters.take_front(start);
      const llvm::StringRef after = letters.substr(start + name.size());
      const size_t arguments = argumentsLength(after, isShape);
      const bool isUsersOwn = before.ends_with("function") || before.ends_with("subroutine") ||
                              before.ends_with("call") || (arguments == 0 && after.starts_with("("));
      if (isUsersOwn || (arguments == 0 && before.contains("external")))
        return;
      if (arguments > 0 || before.starts_with("intrinsic"))
        mentions.push_back({&statement, start, arguments});
    }
  }
  for (const auto& [statement, start, arguments] : mentions) {
    const size_t offset = statement->offsets[start];
    if (!llvm::StringRef(text).substr(offset).starts_with_insensitive(name))
      continue;
    text.replace(offset, name.size(), name.size(), ' ');
    if (arguments == 0) { // An INTRINSIC statement must name some intrinsic.
      const llvm::StringRef standIn = isShape ? "dprod" : "selected_int_kind";
      text.replace(offset, standIn.size(), standIn);
      continue;
    }
    text[offset] = '(';
    blank(*statement, start + name.size(), start + name.size() + arguments - 1);
    found.push_back({offset, isShape});
  }
}

void HpfSyntax::findLibraryUse(size_t index) {
  const Statement& statement = all[index];
  for (const llvm::StringRef module : {"hpf_library", "hpf_local_library"}) {
    const auto [before, after] = llvm::StringRef(statement.letters).split(module);
    if (before.size() == statement.letters.size() || !(after.empty() || after.starts_with(",")) ||
        !matches(before, {"use", "use::", "use,intrinsic::", "use,non_intrinsic::"}))
      continue;
    uses.push_back({module.str(), !after.starts_with(",only:") && isInPublicModule(all, index)});
    // To gfortran it is an ordinary module.
    if (before == "use,intrinsic::")
      blank(statement, before.find(','), before.find(':'));
  }
}

std::string HpfSyntax::loweredInPlace() const {
  std::string result = text;
  for (const Inquiry& inquiry : found) {
    const llvm::StringRef value = inquiry.isShape ? "(/1/)" : "1";
    result.replace(inquiry.offset + 1, value.size(), value);
  }
  return result;
}

std::string HpfSyntax::lowered(size_t variable) const {
  const std::string ranks =
      "selected_int_kind(" + std::to_string(processorCountRange) + "-command_argument_count())";
  const ir::LineMap lines(text);
  std::string result;
  size_t copied = 0;
  for (const auto& [index, inquiry] : llvm::enumerate(found)) {
    std::string value = index < variable ? ranks : "1";
    if (inquiry.isShape)
      value = "(/" + value + "/)";

    // The value gets a continuation line of its own, and the rest of the line goes on in its old columns.
    const size_t cut = inquiry.offset + 1;
    const size_t start = lineStart(text, cut);
    const ir::Location place = lines.locate(cut);
    const std::string lineBreak = (dialect.fixedForm ? "\n" : "&\n") + lineMarker(place.line, place.file);
    std::string resumption = dialect.fixedForm ? "     &" : "&";
    result += text.substr(copied, cut - copied) + lineBreak + resumption + value + lineBreak;
    resumption.resize(dialect.fixedForm ? fixedFormColumn(llvm::StringRef(text).substr(start), cut - start)
                                        : cut - start,
                      ' ');
    result += resumption;
    copied = cut;
  }
  return result + text.substr(copied);
}

} // namespace narabi::driver
