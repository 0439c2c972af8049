#include "library/dummy.h"

#include "library/call.h"

#include <algorithm>

namespace narabi::library {

Processors processorsFor(const char* routine) {
  const Processors processors = processorsOfJob ? processorsOfJob() : Processors();
  if (processors.count > 1 && !processors.runApart)
    fail(routine, "the ranks are not in local code; that takes a CALL of an EXTRINSIC(HPF_LOCAL) subroutine, "
                  "with assumed-shape dummies for mapped arrays");
  return processors;
}

Dummy::Dummy(const char* routine, const Descriptor& argument)
    : routine(routine), local(argument), processors(processorsFor(routine)) {
  const Association association = associationOf ? associationOf(local) : Association();
  if (association.mayBeCopy)
    fail(routine, "ARRAY seems to be a copy of a part; pass the dummy itself, and do not make it CONTIGUOUS");
  global = association.array;
  for (int d = 0; d < local.rank; ++d)
    whole[d] = {.first = 0, .step = 1, .count = local.extents[d], .before = 0};
}

std::span<const Progression> Dummy::subscripts(int processor, int dimension) const {
  return global ? subscriptsOn(*global, processor, dimension) : std::span(&whole[dimension], 1);
}

int64_t Dummy::toGlobal(int dimension, int64_t subscript) const {
  const auto pieces = subscripts(processors.own, dimension);
  const Progression& piece = std::ranges::upper_bound(pieces, subscript, {}, &Progression::before)[-1];
  return piece.first + (subscript - piece.before) * piece.step;
}

std::optional<int64_t> Dummy::toLocal(int processor, int dimension, int64_t subscript) const {
  const auto pieces = subscripts(processor, dimension);
  const auto after = std::ranges::upper_bound(pieces, subscript, {}, &Progression::first);
  if (after == pieces.begin())
    return std::nullopt;
  const Progression& piece = after[-1];
  const int64_t distance = subscript - piece.first;
  if (distance % piece.step != 0 || distance / piece.step >= piece.count)
    return std::nullopt;
  return piece.before + distance / piece.step;
}

} // namespace narabi::library
