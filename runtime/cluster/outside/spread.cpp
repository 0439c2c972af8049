#include "spread.h"

#include "narabi_cluster.h"
#include "pieces.h"

namespace narabi::outside {

bool liesInSpreadArray(const Elements& elements) {
  return elements.count() > 0 && elements.elementBytes() > 0 && cluster::isSpread(elements.first());
}

void collectPiece(const Elements& elements, size_t from, size_t to, char* buffer) {
  elements.forEachRun(from, to, buffer, [](const Elements::Run& run, char* packed) {
    cluster::collect(run.first, run.count, run.elementBytes, run.strideBytes, packed);
  });
}

void keepPiece(const Elements& elements, size_t from, size_t to, char* buffer) {
  elements.forEachRun(from, to, buffer, [](const Elements::Run& run, const char* packed) {
    cluster::keep(run.first, run.count, run.elementBytes, run.strideBytes, packed);
  });
}

void makeWhole(const void* address) {
  const auto word = reinterpret_cast<int64_t>(address);
  if (cluster::isSpread(address))
    narabi_make_whole(&word);
}

} // namespace narabi::outside
