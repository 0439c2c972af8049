// The _SCATTER functions.
#pragma once

#include "library/call.h"
#include "library/operations.h"

namespace narabi::library {

/// Combines the element at `from` into the one at `to`.
using Deliver = void (*)(char* to, const char* from, size_t bytes);

template <class Operation> void deliver(char* to, const char* from, size_t bytes) {
  if constexpr (std::is_same_v<Operation, Copier>)
    std::memcpy(to, from, bytes);
  else
    store(to, Operation::combine(load<typename Operation::Value>(to), Operation::term(from)));
}

/// Reads the arguments that follow `array`, and delivers in array element order.
void scatter(Call& call, const Array& array, bool takesMask, Deliver deliver);

template <class Operation> void maskedScatter(Call& call, bool /*isReversed*/) {
  scatter(call, call.source("ARRAY", /*isLogical=*/false), /*takesMask=*/true, deliver<Operation>);
}

template <class Operation> void logicalScatter(Call& call, bool /*isReversed*/) {
  scatter(call, call.source("MASK", /*isLogical=*/true), /*takesMask=*/false, deliver<Operation>);
}

template <class Operation> void countScatter(Call& call, bool isReversed) {
  logicalScatter<Operation>(call, isReversed);
}

} // namespace narabi::library
