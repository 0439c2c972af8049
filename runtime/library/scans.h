// The _PREFIX and _SUFFIX functions.
#pragma once

#include "library/call.h"
#include "library/operations.h"

namespace narabi::library {

/// A call's arrays, turned so that it is a prefix scan along the first dimension.
class Scan {
public:
  Scan(Call& call, bool isSuffix, bool takesMask, bool takesExclusive);

  /// Calls `step(result, element, isSelected, startsSegment)` for each element in turn.
  template <class Step> void run(Step step) const {
    const std::array<ptrdiff_t, 4> strides = {arrays[0].strides[0], arrays[1].strides[0],
                                              arrays[2].strides[0], arrays[3].strides[0]};
    const ptrdiff_t length = arrays[0].extents[0];
    constexpr int noSegment = -1;
    int previous = noSegment;
    forEachColumn(arrays, [&](const std::array<char*, 4>& starts) {
      const auto [result, array, mask, segment] = starts;
      if (restartsEachColumn)
        previous = noSegment;
      for (ptrdiff_t i = 0; i < length; ++i) {
        const int current = isTrue(segment + i * strides[3]) ? 1 : 0;
        step(result + i * strides[0], array + i * strides[1], isTrue(mask + i * strides[2]),
             current != previous);
        previous = current;
      }
    });
  }

  template <class Operation> void fold() const {
    typename Operation::Value soFar = Operation::identity;
    run([&, isExclusive = isExclusive](char* result, const char* element, bool isSelected, bool starts) {
      const auto before = starts ? Operation::identity : soFar;
      soFar = isSelected ? Operation::combine(before, Operation::term(element)) : before;
      store(result, isExclusive ? before : soFar);
    });
  }

  void copy() const;

private:
  std::array<Array, 4> arrays; ///< The result, ARRAY, MASK and SEGMENT.
  bool restartsEachColumn;
  bool isExclusive;
};

template <class Operation> void maskedScan(Call& call, bool isSuffix) {
  Scan(call, isSuffix, /*takesMask=*/true, /*takesExclusive=*/true).fold<Operation>();
}

template <class Operation> void logicalScan(Call& call, bool isSuffix) {
  Scan(call, isSuffix, /*takesMask=*/false, /*takesExclusive=*/true).fold<Operation>();
}

/// The result is a default integer, whatever the kind of MASK.
template <class Operation> void countScan(Call& call, bool isSuffix) {
  if (call.result.bytes == sizeof(int64_t))
    logicalScan<Count<int64_t>>(call, isSuffix);
  else
    logicalScan<Count<int32_t>>(call, isSuffix);
}

template <class Operation> void copyScan(Call& call, bool isSuffix) {
  Scan(call, isSuffix, /*takesMask=*/false, /*takesExclusive=*/false).copy();
}

} // namespace narabi::library
