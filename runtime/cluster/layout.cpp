// What HPF_LIBRARY's inquiries learn from the cluster runtime.
#include "library/layout.h"

#include "mappings.h"

namespace narabi::library {

void addDistributedAxes(const Array& array, Layout& layout) {
  const auto mapping = cluster::mappingAt(reinterpret_cast<int64_t>(array.address));
  // A section may start where its array does.
  if (!mapping || !std::ranges::equal(mapping->geometry.bounds, std::span(array.extents).first(array.rank),
                                      {}, &cluster::Span::count))
    return;
  constexpr const char* formats[] = {"BLOCK", "CYCLIC", "GEN_BLOCK", "INDIRECT"};
  for (const cluster::Axis& axis : mapping->axes)
    layout.axes[layout.rank++] = {.dimension = static_cast<int>(axis.dimension),
                                  .first = axis.firstPosition(),
                                  .stride = axis.stride,
                                  .lower = axis.lower,
                                  .upper = axis.upper,
                                  .format = formats[axis.format],
                                  .blockSize = axis.length,
                                  .processors = axis.places};
}

} // namespace narabi::library
