#include "driver/cluster_passes.h"

#include "distribute/planner.h"
#include "emit/splice.h"
#include "fortran/hpf/directives.h"
#include "ir/print.h"

#include <algorithm>

namespace narabi::driver {

namespace {

PipelineOutput planAndSplice(const ir::Program& program, const ir::ClusterView& view,
                             const PipelineInput& input) {
  distribute::Plan plan = distribute::plan(program, view, input.settings);
  plan.decisions.insert(plan.decisions.begin(), view.mappings.begin(), view.mappings.end());
  return {.splicedText =
              plan.preambles.empty() ? "" : emit::splice(program, plan.preambles, input.dialect.fixedForm),
          .decisions = std::move(plan.decisions)};
}

} // namespace

PipelineOutput summarise(const fortran::Source& source) {
  ir::ClusterView view;
  const ir::Program program = fortran::readForCluster(source, {}, view);
  PipelineOutput output{.facts = view.facts, .whyNotDistributable = view.whyNotDistributable};
  std::ranges::sort(view.warnings, {}, [](const ir::Warning& w) { return std::tie(w.offset, w.message); });
  for (const auto& [offset, message, isError] : view.warnings) {
    output.diagnostics += fortran::hpf::render({offset, isError, message}, program.text);
    output.hasErrors = output.hasErrors || isError;
  }
  return output;
}

PipelineOutput spreadOverRanks(fortran::Source source, const PipelineInput& input) {
  ir::ClusterView view;
  ir::Program program = fortran::readForCluster(source, input.programFacts, view);
  if (!view.unfoldings.empty() && view.whyNotDistributable.empty()) {
    source.text = emit::unfold(program, view.unfoldings, input.dialect.fixedForm);
    program = fortran::readForCluster(source, input.programFacts, view = {});
  }
  // Some errors show only once the facts of the whole program are known.
  std::string errors;
  for (const auto& [offset, message, isError] : view.warnings)
    errors += isError ? fortran::hpf::render({offset, true, message}, program.text) : "";
  if (!errors.empty())
    return {.diagnostics = errors, .hasErrors = true};
  if (source.dialect.openmp && !view.touches.empty())
    view.whyNotDistributable = "it names mapped arrays, and is compiled with -fopenmp";
  if (!view.whyNotDistributable.empty())
    return {.whyNotDistributable = view.whyNotDistributable};

  return planAndSplice(program, view, input);
}

PipelineOutput fixOrder(const fortran::Source& source, const PipelineInput& input) {
  return planAndSplice(fortran::readFortran(source), {}, input);
}

std::vector<ir::Decision> mergeDecisions(std::vector<ir::Decision> all,
                                         const std::vector<ir::Decision>& ofLoops) {
  const auto shared = static_cast<std::ptrdiff_t>(all.size());
  std::set<std::tuple<std::string, int, std::string>> seen;
  for (const ir::Decision& loop : ofLoops) {
    const auto onSameLine = [&](const ir::Decision& other) {
      return other.location.line == loop.location.line && other.location.file == loop.location.file &&
             other.subject != "statement";
    };
    // Each rank's own loops come first, and the statement as it was, for when a guard fails, after them.
    if (!seen.emplace(loop.location.file, loop.location.line, loop.subject).second)
      continue;
    const auto statement = std::find_if(all.begin(), all.begin() + shared, onSameLine);
    if (statement == all.begin() + shared) {
      if (!loop.subject.starts_with("do nb"))
        all.push_back(loop);
    } else if (loop.subject.starts_with("do")) {
      for (const std::string& technique : loop.techniques)
        ir::addOnce(statement->techniques, technique);
    }
  }
  std::multimap<std::pair<std::string, int>, ir::Decision> ordered;
  for (ir::Decision& decision : all)
    ordered.emplace(std::pair(decision.location.file, decision.location.line), std::move(decision));
  all.clear();
  for (auto& [place, decision] : ordered)
    all.push_back(std::move(decision));
  return all;
}

} // namespace narabi::driver
