#include "report/report.h"

#include <llvm/Support/JSON.h>

namespace narabi::report {
namespace {

namespace json = llvm::json;

/// Changes when a key is removed or changes its meaning.
constexpr int formatVersion = 1;

std::string asUtf8(const std::string& text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

void writeList(json::OStream& out, llvm::StringRef key, const std::vector<std::string>& items) {
  out.attributeArray(key, [&] {
    for (const std::string& item : items)
      out.value(asUtf8(item));
  });
}

void writeDecision(json::OStream& out, const ir::Decision& decision) {
  out.attribute("file", asUtf8(decision.location.file));
  out.attribute("line", decision.location.line);
  out.attribute("procedure", asUtf8(decision.procedure));
  out.attribute("subject", asUtf8(decision.subject));
  out.attribute("depth", decision.depth);
  out.attribute("transformed", !decision.techniques.empty());
  writeList(out, "techniques", decision.techniques);
  writeList(out, "actions", decision.actions);
  writeList(out, "guards", decision.guards);
  writeList(out, "obstacles", decision.obstacles);
  writeList(out, "advice", decision.advice);
}

} // namespace

std::string asJson(const std::vector<ir::Decision>& decisions) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("version", formatVersion);
    out.attributeArray("decisions", [&] {
      for (const ir::Decision& decision : decisions)
        out.object([&] { writeDecision(out, decision); });
    });
    out.attributeObject("summary", [&] {
      const Summary summary = summarise(decisions);
      out.attribute("loops", summary.loops);
      out.attribute("transformed", summary.transformed);
      out.attribute("threaded", summary.threaded);
      out.attribute("unchangedFiles", summary.unchangedFiles);
    });
  });
  return text + "\n";
}

} // namespace narabi::report
