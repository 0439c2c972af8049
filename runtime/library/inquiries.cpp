// HPF_ALIGNMENT, HPF_TEMPLATE and HPF_DISTRIBUTION, and their GLOBAL_ forms.
#include "library/answer.h"
#include "library/catalogue.h"
#include "library/dummy.h"

#include <algorithm>

namespace narabi::library {
namespace {

/// Only the distributed axes of a template are known at run time. Each other dimension of the array gets a
/// collapsed axis of its own, before the first distributed axis that holds a later dimension.
Layout withCollapsedAxes(const Array& array, Layout layout) {
  for (int d = 0; d < array.rank; ++d) {
    TemplateAxis* const begin = layout.axes.data();
    TemplateAxis* const end = begin + layout.rank;
    if (std::any_of(begin, end, [&](const auto& axis) { return axis.dimension == d; }))
      continue;
    TemplateAxis* const place =
        std::find_if(begin, end, [&](const auto& axis) { return axis.dimension > d; });
    std::copy_backward(place, end, end + 1);
    *place = {.dimension = d, .upper = array.extents[d], .blockSize = array.extents[d]};
    ++layout.rank;
  }
  return layout;
}

struct Subject {
  const char* routine;
  Array array;
  Layout layout;
};

Subject itself(const char* routine, Argument argument) {
  const Array array(*argument);
  Layout layout;
  if (addDistributedAxes)
    addDistributedAxes(array, layout);
  return {routine, array, withCollapsedAxes(array, layout)};
}

Subject actualOf(const char* routine, Argument argument) {
  const Dummy dummy(routine, *argument);
  return {routine, dummy.globalShape(), withCollapsedAxes(dummy.globalShape(), dummy.distributedAxes())};
}

void alignment(const Subject& subject, Argument lb, Argument ub, Argument stride, Argument axisMap,
               Argument identityMap, Argument copies) {
  const auto& [routine, array, layout] = subject;
  bool isIdentity = layout.rank == array.rank;
  for (int a = 0; a < layout.rank; ++a) {
    const TemplateAxis& axis = layout.axes[a];
    if (axis.dimension < 0)
      continue;
    const int d = axis.dimension;
    const int64_t last = axis.first + (array.extents[d] - 1) * axis.stride;
    isIdentity = isIdentity && d == a && axis.stride == 1 && axis.first == axis.lower && last == axis.upper;
    Answer(routine, "LB", lb).set(d, axis.first);
    Answer(routine, "UB", ub).set(d, last);
    Answer(routine, "STRIDE", stride).set(d, axis.stride);
    Answer(routine, "AXIS_MAP", axisMap).set(d, a + 1);
  }
  Answer(routine, "IDENTITY_MAP", identityMap).set(0, isIdentity ? 1 : 0);
  Answer(routine, "NCOPIES", copies).set(0, 1); // Each element has one owner.
}

void templateOf(const Subject& subject, Argument rank, Argument lb, Argument ub, Argument axisType,
                Argument axisInfo, Argument numberAligned) {
  const auto& [routine, array, layout] = subject;
  for (int a = 0; a < layout.rank; ++a) {
    const TemplateAxis& axis = layout.axes[a];
    const bool isNormal = axis.dimension >= 0;
    Answer(routine, "LB", lb).set(a, axis.lower);
    Answer(routine, "UB", ub).set(a, axis.upper);
    Answer(routine, "AXIS_TYPE", axisType).setText(a, isNormal ? "NORMAL" : "SINGLE");
    Answer(routine, "AXIS_INFO", axisInfo).set(a, isNormal ? axis.dimension + 1 : axis.first);
  }
  Answer(routine, "TEMPLATE_RANK", rank).set(0, layout.rank);
  Answer(routine, "NUMBER_ALIGNED", numberAligned).set(0, 1); // Arrays keep their templates to themselves.
}

void distribution(const Subject& subject, Argument axisType, Argument axisInfo, Argument gridRank,
                  Argument gridShape) {
  const auto& [routine, array, layout] = subject;
  int distributed = 0;
  for (int a = 0; a < layout.rank; ++a) {
    const TemplateAxis& axis = layout.axes[a];
    Answer(routine, "AXIS_TYPE", axisType).setText(a, axis.format);
    Answer(routine, "AXIS_INFO", axisInfo).set(a, axis.blockSize);
    if (axis.processors != 0)
      Answer(routine, "PROCESSORS_SHAPE", gridShape).set(distributed++, axis.processors);
  }
  Answer(routine, "PROCESSORS_RANK", gridRank).set(0, distributed);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists.
#define NARABI_ENTRY(prefix, routine, subjectOf, inquiry, parameters, ...)                                   \
  void routine parameters asm(prefix "narabi_" #routine);                                                    \
  void routine parameters {                                                                                  \
    inquiry(subjectOf(#routine, array), __VA_ARGS__);                                                        \
  }
#define NARABI_INQUIRY(name, ...)                                                                            \
  NARABI_ENTRY(NARABI_MODULE_PREFIX, hpf_##name, itself, __VA_ARGS__)                                        \
  NARABI_ENTRY(NARABI_LOCAL_MODULE_PREFIX, global_##name, actualOf, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

NARABI_INQUIRY(alignment, alignment,
               (Argument array, Argument a, Argument b, Argument c, Argument d, Argument e, Argument f), a, b,
               c, d, e, f)
NARABI_INQUIRY(template, templateOf,
               (Argument array, Argument a, Argument b, Argument c, Argument d, Argument e, Argument f), a, b,
               c, d, e, f)
NARABI_INQUIRY(distribution, distribution, (Argument array, Argument a, Argument b, Argument c, Argument d),
               a, b, c, d)

} // namespace narabi::library
