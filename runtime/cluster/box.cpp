#include "box.h"

#include <functional>

namespace narabi::cluster {

int64_t Box::count() const {
  int64_t product = 1;
  for (const Span& span : *this)
    product *= span.count();
  return product;
}

Box Box::within(const Box& other) const {
  Box result(dimensions);
  for (size_t d = 0; d < dimensions; ++d)
    result[d] = (*this)[d].meet(other[d]);
  return result;
}

bool Box::contains(const Box& other) const {
  return std::equal(begin(), end(), other.begin(), std::mem_fn(&Span::contains));
}

void Box::enclose(const Box& other) {
  const bool wasEmpty = empty();
  for (size_t d = 0; d < dimensions && !other.empty(); ++d) {
    const Span& own = wasEmpty ? other[d] : (*this)[d];
    (*this)[d] = {std::min(own.first, other[d].first), std::max(own.last, other[d].last)};
  }
}

void subtract(Boxes& boxes, const Box& removed) {
  for (size_t index = boxes.size(); index-- > 0;) {
    const Box common = boxes[index].within(removed);
    if (common.empty())
      continue;
    Box rest = std::move(boxes[index]);
    boxes.erase(boxes.begin() + static_cast<int64_t>(index));
    const auto keepSlab = [&](size_t d, const Span& span) {
      if (span.empty())
        return;
      boxes.push_back(rest);
      boxes.back()[d] = span;
    };
    // The last dimension goes first, which keeps runs in memory long.
    for (size_t d = rest.rank(); d-- > 0;) {
      keepSlab(d, rest[d].meet({-Unbounded, common[d].first - 1}));
      keepSlab(d, rest[d].meet({common[d].last + 1, Unbounded}));
      if (common[d].hasGaps())
        keepSlab(d, rest[d].meet({common[d].first, common[d].last}).without(common[d]));
      rest[d] = common[d];
    }
  }
}

Patch Geometry::patchOf(int array, const Box& box) const {
  Patch patch(array, 0, elementBytes);
  int64_t contiguousBytes = elementBytes;
  for (size_t d = 0; d < box.rank(); ++d) {
    const int64_t strideBytes = strides.empty() ? contiguousBytes : strides[d];
    contiguousBytes *= bounds[d].count();
    if (box[d].several) {
      std::vector<int64_t> offsets;
      box[d].forEach([&](int64_t subscript) { offsets.push_back(subscript * strideBytes); });
      patch.repeatAt(std::move(offsets));
    } else {
      patch.offset += box[d].first * strideBytes;
      patch.repeat(box[d].count(), box[d].step * strideBytes);
    }
  }
  return patch;
}

Box Geometry::elementAt(int64_t element) const {
  Box result(bounds.rank());
  for (size_t d = 0; d < bounds.rank(); ++d) {
    result[d].first = result[d].last = element % bounds[d].count();
    element /= bounds[d].count();
  }
  return result;
}

} // namespace narabi::cluster
