#include "fortran/hpf/directives.h"

#include "fortran/hpf/loops.h"
#include "fortran/hpf/mappings.h"
#include "ir/line_map.h"

#include <algorithm>

namespace narabi::fortran::hpf {
namespace {

/// What began the construct has been honoured or warned about.
bool endsConstruct(const Cursor& directive) {
  const std::string_view text = directive.rest();
  return text == "endon" || text == "endresident" || text == "endlocal" || text == "endtask_region" ||
         text == "endasync" || text == "endasynchronous";
}

std::string whyIgnored(Cursor directive) {
  if (directive.acceptKeyword("task_region"))
    return "TASK_REGION is ignored, so the tasks run one after another";
  return "this HPF directive is unknown and is ignored";
}

Directives readOne(const DirectiveLine& line, const Dialect& dialect) {
  const Cursor directive(line, dialect.fixedForm);
  Directives found;
  try {
    if (line.lacksContinuation)
      directive.slice(line.letters.size()).fail("the directive ends in '&', but no directive line follows");
    if (!readMapping(directive, found) && !readIndependent(directive, found) && !readOn(directive, found) &&
        !readIndexReuse(directive, found) && !readHint(directive, found) && !endsConstruct(directive))
      found.diagnostics.push_back(
          {directive.offset(), false, whyIgnored(directive) + "; results are unaffected"});
  } catch (const Malformed& error) {
    return {.diagnostics = {{error.offset, true, error.message}}};
  }
  return found;
}

} // namespace

Directives readDirectives(const std::string& text, const Dialect& dialect) {
  Directives all;
  for (const DirectiveLine& line : directiveLines(text, dialect)) {
    Directives found = readOne(line, dialect);
    std::ranges::move(found.directives, std::back_inserter(all.directives));
    std::ranges::move(found.diagnostics, std::back_inserter(all.diagnostics));
  }
  return all;
}

bool hasDirectives(const std::string& text, const Dialect& dialect) {
  return !directiveLines(text, dialect).empty();
}

std::string render(const Diagnostic& diagnostic, const std::string& text) {
  const std::size_t offset = std::min(diagnostic.offset, text.size());
  const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const std::string line = text.substr(start, text.find('\n', start) - start);
  // Tabs stay, so that the caret lines up.
  std::string indent = line.substr(0, offset - start);
  std::ranges::replace_if(indent, [](char letter) { return letter != '\t'; }, ' ');

  const ir::Location place = ir::LineMap(text).locate(offset);
  return place.file + ":" + std::to_string(place.line) + ":" + std::to_string(offset - start + 1) +
         (diagnostic.isError ? ": error: " : ": warning: ") + diagnostic.message + "\n" + line + "\n" +
         indent + "^\n";
}

} // namespace narabi::fortran::hpf
