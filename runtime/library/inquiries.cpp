// HPF_ALIGNMENT, HPF_TEMPLATE and HPF_DISTRIBUTION.
#include "library/call.h"
#include "library/catalogue.h"
#include "library/layout.h"

#include <algorithm>

namespace narabi::library {
namespace {

/// Only the distributed axes of a template are known at run time. Each other dimension of the array gets a
/// collapsed axis of its own, before the first distributed axis that holds a later dimension.
Layout layoutOf(const Array& array) {
  Layout layout;
  if (addDistributedAxes)
    addDistributedAxes(array, layout);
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

/// An optional argument that receives an answer.
class Answer {
public:
  Answer(const char* routine, const char* name, const Descriptor* argument)
      : routine(routine), name(name), array(argument ? Array(*argument) : Array()) {}

  void set(int place, int64_t value) const {
    if (char* element = at(place))
      array.setInteger(element, value);
  }

  void setText(int place, const char* text) const {
    if (char* element = at(place)) {
      std::fill_n(element, array.bytes, ' ');
      std::copy_n(text, std::min(array.bytes, std::strlen(text)), element);
    }
  }

private:
  char* at(int place) const {
    if (array.address && place >= array.size())
      fail(routine, "%s has %td elements, but needs at least %d", name, array.size(), place + 1);
    return array.address ? array.address + place * array.strides[0] : nullptr;
  }

  const char* routine;
  const char* name;
  Array array;
};

} // namespace

using Argument = const Descriptor*;

void alignment(Argument alignee, Argument lb, Argument ub, Argument stride, Argument axisMap,
               Argument identityMap, Argument copies) asm(NARABI_MODULE_PREFIX "narabi_hpf_alignment");
void alignment(Argument alignee, Argument lb, Argument ub, Argument stride, Argument axisMap,
               Argument identityMap, Argument copies) {
  const char* routine = "hpf_alignment";
  const Array array(*alignee);
  const Layout layout = layoutOf(array);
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

void templateOf(Argument alignee, Argument rank, Argument lb, Argument ub, Argument axisType,
                Argument axisInfo, Argument numberAligned) asm(NARABI_MODULE_PREFIX "narabi_hpf_template");
void templateOf(Argument alignee, Argument rank, Argument lb, Argument ub, Argument axisType,
                Argument axisInfo, Argument numberAligned) {
  const char* routine = "hpf_template";
  const Layout layout = layoutOf(Array(*alignee));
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

void distribution(Argument distributee, Argument axisType, Argument axisInfo, Argument gridRank,
                  Argument gridShape) asm(NARABI_MODULE_PREFIX "narabi_hpf_distribution");
void distribution(Argument distributee, Argument axisType, Argument axisInfo, Argument gridRank,
                  Argument gridShape) {
  const char* routine = "hpf_distribution";
  const Layout layout = layoutOf(Array(*distributee));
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

} // namespace narabi::library
