// Joins what each procedure does itself into what a call of it does, and finds the arrays to guard.
//
// A file's summary has these facts, in which variables go by their program names:
//   procedure P DUMMIES LINKAGE PATH
//                            P is defined, and treats its dummies as in Effects, apart from passing them on.
//                            LINKAGE is "external", "contained" or "bind LABEL". PATH tells namesakes apart.
//   obstacle P               no rank may run it alone
//   clock P                  it reads a clock
//   calls P Q LINKAGE        LINKAGE is just "bind", or empty, if no more is known
//   passes P V Q POSITION    V is a dummy, outlives the call, or is an array that might be guarded
//   reads P V                V outlives the call
//   writes P V HOW           HOW is "first" (before it reads it), "once" (on its first call), "any", or
//                            "time Q" (with what Q gave it, or an intrinsic clock if Q is empty)
//   steers V ARRAY           V is in ARRAY's subscripts
//   wild V                   it may change without a statement that names it
#pragma once

#include <string>
#include <vector>

namespace narabi::fortran::hpf {

/// The facts that readFacts takes, sorted, from those of all files.
std::vector<std::string> joinFacts(const std::vector<std::string>& facts);

} // namespace narabi::fortran::hpf
