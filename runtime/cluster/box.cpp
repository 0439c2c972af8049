#include "box.h"

namespace narabi::cluster {

void Span::clipImage(int64_t factor, int64_t offset, int64_t least, int64_t greatest) {
  if (factor > 0)
    clip(divideUp(least - offset, factor), divideDown(greatest - offset, factor));
  else if (factor < 0)
    clip(divideUp(offset - greatest, -factor), divideDown(offset - least, -factor));
  else if (offset < least || offset > greatest)
    *this = {};
}

Span Span::part(int64_t index, int64_t parts) const {
  const auto start = [&](int64_t at) { return first + count() / parts * at + std::min(at, count() % parts); };
  return {start(index), start(index + 1) - 1};
}

int64_t Box::count() const {
  int64_t product = 1;
  for (const Span& span : *this)
    product *= span.count();
  return product;
}

Box Box::within(const Box& other) const {
  Box result = *this;
  for (size_t d = 0; d < dimensions; ++d)
    result[d].clip(other[d].first, other[d].last);
  return result;
}

bool Box::contains(const Box& other) const {
  return std::equal(begin(), end(), other.begin(), [](const Span& outer, const Span& inner) {
    if (inner.first < outer.first || inner.last > outer.last)
      return false;
    return outer.step == 1 || ((inner.first - outer.first) % outer.step == 0 &&
                               (inner.first == inner.last || inner.step % outer.step == 0));
  });
}

void subtract(Boxes& boxes, const Box& removed) {
  for (size_t index = boxes.size(); index-- > 0;) {
    const Box common = boxes[index].within(removed);
    if (common.empty() || !removed.contains(common))
      continue;
    Box rest = std::move(boxes[index]);
    boxes.erase(boxes.begin() + static_cast<int64_t>(index));
    const auto keepSlab = [&](size_t d, int64_t least, int64_t greatest) {
      Box slab = rest;
      slab[d].clip(least, greatest);
      if (!slab[d].empty())
        boxes.push_back(std::move(slab));
    };
    // The last dimension goes first, which keeps runs in memory long.
    for (size_t d = rest.rank(); d-- > 0;) {
      keepSlab(d, -Unbounded, common[d].first - 1);
      keepSlab(d, common[d].last + 1, Unbounded);
      rest[d] = common[d];
    }
  }
}

Patch Geometry::patchOf(int array, const Box& box) const {
  Patch patch(array, 0, elementBytes);
  int64_t strideBytes = elementBytes;
  for (size_t d = 0; d < box.rank(); ++d) {
    patch.offset += box[d].first * strideBytes;
    patch.repeat(box[d].count(), box[d].step * strideBytes);
    strideBytes *= bounds[d].count();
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
