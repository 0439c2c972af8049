#include "driver/source_text.h"

#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace narabi::driver {
namespace {

constexpr llvm::StringRef blanks = " \t";

struct Marker {
  int line = 0;
  std::string file;
};

std::optional<Marker> parseMarker(llvm::StringRef line) {
  Marker marker;
  if (!line.consume_front("#"))
    return std::nullopt;
  line = line.ltrim(blanks);
  if (line.consumeInteger(10, marker.line))
    return std::nullopt;
  line = line.ltrim(blanks);
  if (!line.consume_front("\""))
    return std::nullopt;
  for (; !line.empty() && line.front() != '"'; line = line.drop_front()) {
    if (line.front() == '\\' && line.size() > 1)
      line = line.drop_front();
    marker.file += line.front();
  }
  return marker;
}

/// The file that the line names, if it is an INCLUDE line.
std::optional<llvm::StringRef> includedName(llvm::StringRef line, const fortran::Dialect& dialect) {
  constexpr size_t continuationColumn = 5;
  if (dialect.fixedForm && dialect.fixedFormColumns != 0)
    line = line.take_front(dialect.fixedFormColumns);
  llvm::StringRef rest = line.ltrim(blanks);
  if (dialect.fixedForm && line.find_first_not_of(' ') == continuationColumn &&
      line[continuationColumn] != '\t')
    return std::nullopt;

  for (char letter : llvm::StringRef("include")) {
    if (rest.empty() || llvm::toLower(rest.front()) != letter)
      return std::nullopt;
    rest = dialect.fixedForm ? rest.drop_front().ltrim(blanks) : rest.drop_front();
  }
  rest = rest.ltrim(blanks);
  if (!rest.starts_with("'") && !rest.starts_with("\""))
    return std::nullopt;
  const size_t closingQuote = rest.find(rest.front(), 1);
  if (closingQuote == llvm::StringRef::npos)
    return std::nullopt;
  const llvm::StringRef after = rest.drop_front(closingQuote + 1).ltrim(blanks);
  if (!after.empty() && after.front() != '!')
    return std::nullopt;
  return rest.slice(1, closingQuote);
}

class Expander {
public:
  explicit Expander(const IncludeRules& rules) : rules(rules) {}

  void expand(llvm::StringRef bytes, const std::string& name) {
    bytes.consume_front("\xEF\xBB\xBF");
    bytes.consume_back("\n");
    std::string cleaned = bytes.str();
    std::erase_if(cleaned, [](char byte) { return byte == '\r' || byte == '\0'; });

    open.push_back(name);
    Marker place{1, name};
    bool placeIsKnown = false;
    for (llvm::StringRef line : llvm::split(cleaned, '\n')) {
      if (std::optional<Marker> marker = parseMarker(line)) {
        place = *marker;
        placeIsKnown = false;
        continue;
      }
      if (line.starts_with("#") || expandInclude(line)) {
        placeIsKnown = false;
      } else if (placeIsKnown || !line.empty()) {
        text += (placeIsKnown ? "" : lineMarker(place.line, place.file)) + line.str() + "\n";
        placeIsKnown = true;
      }
      ++place.line;
    }
    open.pop_back();
  }

  std::string text;

private:
  bool expandInclude(llvm::StringRef line) {
    const std::string code = withoutSentinel(line, rules.dialect);
    const std::optional<llvm::StringRef> name = includedName(code, rules.dialect);
    if (!name)
      return false;
    for (const std::string& folder : rules.folders) {
      const std::string path = joinPath(folder, *name);
      if (llvm::is_contained(open, path))
        return false; // gfortran reports the recursion.
      if (std::optional<std::string> bytes = readFile(path)) {
        expand(*bytes, path);
        return true;
      }
    }
    return false;
  }

  const IncludeRules& rules;
  std::vector<std::string> open;
};

} // namespace

std::string withoutSentinel(llvm::StringRef line, const fortran::Dialect& dialect) {
  std::string code = line.str();
  const size_t start = dialect.fixedForm ? 0 : line.find_first_not_of(" \t");
  const llvm::StringRef sentinel = line.substr(start, 3);
  if (dialect.openmp && sentinel.size() == 3 && sentinel[1] == '$' && !llvm::isAlpha(sentinel[2]) &&
      llvm::StringRef(dialect.fixedForm ? "!cC*" : "!").contains(sentinel[0]))
    code.replace(start, 2, "  ");
  return code;
}

std::string lineMarker(int line, llvm::StringRef file) {
  std::string marker = "# " + std::to_string(line) + " \"";
  for (char letter : file) {
    if (letter == '"' || letter == '\\')
      marker += '\\';
    marker += letter == '\n' ? '?' : letter;
  }
  return marker + "\"\n";
}

std::optional<std::string> originalName(llvm::StringRef preprocessed) {
  const std::optional<Marker> marker = parseMarker(preprocessed.split('\n').first);
  return marker ? std::optional(marker->file) : std::nullopt;
}

std::vector<std::string> markedFiles(llvm::StringRef text) {
  std::vector<std::string> files;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (std::optional<Marker> marker = parseMarker(line))
      files.push_back(std::move(marker->file));
  return files;
}

std::string expandSource(llvm::StringRef bytes, llvm::StringRef name, const IncludeRules& rules) {
  Expander expander(rules);
  expander.expand(bytes, name.str());
  const std::string first = lineMarker(1, name);
  return expander.text.starts_with(first) ? expander.text : first + expander.text;
}

std::string withNestedMarkers(llvm::StringRef text) {
  std::string result;
  std::vector<std::string> open;
  auto mark = [&](int line, llvm::StringRef flag) {
    result += lineMarker(line, open.back());
    result.insert(result.size() - 1, flag);
  };
  text.consume_back("\n");
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    const std::optional<Marker> marker = parseMarker(line);
    if (!marker) {
      result += line.str() + "\n";
    } else if (!llvm::is_contained(open, marker->file)) {
      open.push_back(marker->file);
      mark(marker->line, open.size() == 1 ? "" : " 1");
    } else if (open.back() == marker->file) {
      mark(marker->line, "");
    } else {
      while (open.back() != marker->file) {
        open.pop_back();
        mark(marker->line, " 2");
      }
    }
  }
  return result;
}

} // namespace narabi::driver
