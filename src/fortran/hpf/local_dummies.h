// What the facts say of the dummies of HPF_LOCAL procedures. In their axes, `@n` is the dummy at position n.
// One that follows an inherited mapping has a BLOCK axis for each dimension of that dummy, with its `@n` as
// the table.
#pragma once

#include "fortran/hpf/facts.h"

namespace narabi::fortran::hpf {

/// Whether it is a local procedure with a mapping directive for some dummy.
inline bool mapsDummies(const Facts& facts, const std::string& procedure) {
  const auto next = facts.moduleArrays.lower_bound({procedure + "#", 0});
  return next != facts.moduleArrays.end() && next->first.first.rfind(procedure + "#", 0) == 0;
}

} // namespace narabi::fortran::hpf
