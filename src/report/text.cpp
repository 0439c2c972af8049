#include "report/report.h"

#include <llvm/ADT/StringExtras.h>

namespace narabi::report {
namespace {

std::string counted(int count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string labelled(const std::string& label, const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences)
    text += "    " + label + ": " + sentence + "\n";
  return text;
}

std::string describe(const ir::Decision& decision) {
  const bool unchanged = decision.techniques.empty();
  return decision.location.file + ":" + std::to_string(decision.location.line) + ": " +
         (unchanged ? "unchanged" : llvm::join(decision.techniques, ", ")) + ": " + decision.subject +
         (decision.procedure.empty() ? "" : " in " + decision.procedure) + "\n" +
         labelled("done", decision.actions) + labelled("guard", decision.guards) +
         labelled(unchanged ? "why" : "limit", decision.obstacles) + labelled("try", decision.advice);
}

} // namespace

std::string asText(const std::vector<ir::Decision>& decisions) {
  std::string text;
  for (const ir::Decision& decision : decisions)
    text += describe(decision);
  const Summary summary = summarise(decisions);
  text += counted(summary.loops, "loop") + ": " + std::to_string(summary.transformed) + " transformed (" +
          std::to_string(summary.threaded) + " with threads), " +
          std::to_string(summary.loops - summary.transformed) + " unchanged";
  if (summary.unchangedFiles != 0)
    text += "; " + counted(summary.unchangedFiles, "whole file") + " unchanged";
  return text + "\n";
}

} // namespace narabi::report
