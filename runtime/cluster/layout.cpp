#include "layout.h"

#include "library/global_array.h"
#include "mappings.h"
#include "world.h"

#include <list>
#include <mutex>

namespace narabi::cluster {
namespace {

using library::Array;
using library::Progression;

/// Adds none for a section, which may start where its array does.
void addAxes(const Ownership* mapping, const Array& array, library::Layout& layout) {
  if (!mapping || !std::ranges::equal(mapping->geometry.bounds, std::span(array.extents).first(array.rank),
                                      {}, &Span::count))
    return;
  constexpr const char* formats[] = {"BLOCK", "CYCLIC", "GEN_BLOCK", "INDIRECT"};
  for (const Axis& axis : mapping->axes)
    layout.axes[layout.rank++] = {.dimension = static_cast<int>(axis.dimension),
                                  .first = axis.firstPosition(),
                                  .stride = axis.stride,
                                  .lower = axis.lower,
                                  .upper = axis.upper,
                                  .format = formats[axis.format],
                                  .blockSize = axis.length,
                                  .processors = axis.places};
}

class LocalArgument : public library::GlobalArray {
public:
  LocalArgument(const ArrayWords& array, const Sharing& sharing)
      : arrayAddress(array.header->address), sharing(sharing) {
    const Box& own = sharing.partOn(rank());
    shape.rank = part.rank = static_cast<int>(array.rank());
    part.address = pointerTo(arrayAddress);
    part.bytes = array.header->elementBytes;
    for (int d = 0; d < shape.rank; ++d) {
      shape.extents[d] = array.extent(d);
      lowerBounds[d] = array.dimensions[d].lower;
      part.extents[d] = own[d].count();
      part.address += own[d].empty() ? 0 : own[d].first * array.stride(d);
    }
    addAxes(sharing.mapping.get(), shape, layout);
    isScattered = !own.empty() && !array.geometry().patchOf(0, own).levels.empty();
  }

  std::span<const Progression> subscriptsOn(int owner, int dimension) const {
    std::call_once(tabulated, [this] { tabulate(); });
    return subscripts[owner * shape.rank + dimension];
  }

  int64_t arrayAddress;
  Array part;       ///< As the procedure receives it, but for the strides.
  bool isScattered; ///< Then gfortran copies it for a CONTIGUOUS dummy.

private:
  void tabulate() const {
    for (int owner = 0; owner < jobSize(); ++owner)
      for (const Span& span : sharing.partOn(owner)) {
        std::vector<Progression>& progressions = subscripts.emplace_back();
        int64_t before = 0;
        for (const Span& piece : span.pieces()) {
          progressions.push_back({piece.first, piece.step, piece.count(), before});
          before += piece.count();
        }
      }
  }

  Sharing sharing;
  mutable std::once_flag tabulated;
  mutable std::vector<std::vector<Progression>> subscripts;
};

std::list<LocalArgument> localArguments;

} // namespace

void addLocalArgument(const ArrayWords& array, const Sharing& sharing) {
  localArguments.emplace_back(array, sharing);
}

void setCopyOfLocalArgument(const ArrayWords& array, int64_t copy) {
  for (LocalArgument& argument : localArguments)
    if (argument.arrayAddress == array.header->address) {
      argument.part.address = pointerTo(copy);
      argument.isScattered = false;
    }
}

void forgetLocalArguments() {
  localArguments.clear();
}

} // namespace narabi::cluster

namespace narabi::library {

void addDistributedAxes(const Array& array, Layout& layout) {
  cluster::addAxes(cluster::mappingAt(reinterpret_cast<int64_t>(array.address)).get(), array, layout);
}

Processors processorsOfJob() {
  return {cluster::jobRank(), cluster::jobSize(), cluster::localDepth() > 0};
}

Association associationOf(const Array& dummy) {
  Association result;
  for (const cluster::LocalArgument& argument : cluster::localArguments) {
    const Array& part = argument.part;
    if (part.rank != dummy.rank || part.extents != dummy.extents || part.bytes != dummy.bytes)
      continue;
    if (part.address == dummy.address)
      return {&argument};
    result.mayBeCopy = result.mayBeCopy || argument.isScattered;
  }
  return result;
}

std::span<const Progression> subscriptsOn(const GlobalArray& array, int processor, int dimension) {
  return static_cast<const cluster::LocalArgument&>(array).subscriptsOn(processor, dimension);
}

} // namespace narabi::library
