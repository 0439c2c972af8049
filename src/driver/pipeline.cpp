#include "driver/pipeline.h"

#include "driver/cluster_passes.h"
#include "emit/routines.h"
#include "emit/splice.h"
#include "emit/writer.h"
#include "fortran/front_end.h"
#include "fortran/hpf/directives.h"
#include "ir/build.h"
#include "optimize/assertions.h"
#include "optimize/planner.h"

namespace narabi::driver {

namespace {

PipelineOutput makeKernels(const fortran::Source& source, const PipelineInput& input) {
  const ir::Program program = fortran::readFortran(source);
  optimize::Settings settings = input.settings;
  if (!settings.mayReorder())
    settings.floatingPoint = optimize::FloatingPoint::Strict;
  optimize::Plan plan = optimize::plan(program, settings, "narabi_" + input.tag + "_");

  PipelineOutput output{.decisions = std::move(plan.decisions)};
  for (const ir::Warning& warning : optimize::falseAssertions(program))
    output.diagnostics += fortran::hpf::render({warning.offset, false, warning.message}, program.text);
  if (plan.outlines.empty())
    return output;
  output.splicedText = emit::splice(program, plan.outlines, input.dialect.fixedForm);

  // An outline that only ever runs in the user's own text needs no routines.
  std::erase_if(plan.outlines,
                [](const ir::Outline& outline) { return ir::isLogical(outline.worthwhile, false); });
  if (plan.outlines.empty())
    return output;
  using Role = GeneratedFile::Role;
  const bool versions = !input.settings.userNamedCpu;
  const bool exactProducts = versions || !settings.mayReorder();
  auto addKernels = [&](Role role, const char* suffix) {
    if (std::string text = emit::kernelsFile(plan.outlines, suffix, exactProducts); !text.empty())
      output.files.push_back({role, std::move(text)});
  };
  output.files.push_back(
      {Role::Entries, emit::entriesFile(plan.outlines, input.dialect.externalSuffix, versions)});
  if (versions) {
    addKernels(Role::KernelsAvx2, emit::avx2Suffix);
    addKernels(Role::KernelsAvx512, emit::avx512Suffix);
  } else {
    addKernels(Role::Kernels, "");
  }
  return output;
}

} // namespace

PipelineOutput runPipeline(const PipelineInput& input) {
  fortran::Source source{input.text, input.dialect, input.modules, input.scratchFolder,
                         input.intrinsicModuleDir};
  const bool fixesOrder = input.settings.floatingPoint == optimize::FloatingPoint::Reproducible &&
                          input.settings.disabledBecause.empty();
  if (input.stage == PipelineInput::Stage::Threads && !fixesOrder)
    return makeKernels(source, input);
  if (PipelineInput::summarises(input.stage))
    return summarise(source);

  // These write Fortran, whose loops are each rank's own, and become kernels as any others do.
  PipelineOutput spread =
      input.stage == PipelineInput::Stage::Cluster ? spreadOverRanks(source, input) : fixOrder(source, input);
  if (spread.hasErrors || !spread.whyNotDistributable.empty())
    return spread;
  if (!spread.splicedText.empty())
    source.text = spread.splicedText;
  PipelineOutput output = makeKernels(source, input);
  if (output.splicedText.empty())
    output.splicedText = spread.splicedText;
  output.decisions = mergeDecisions(std::move(spread.decisions), output.decisions);
  return output;
}

} // namespace narabi::driver
