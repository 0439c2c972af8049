// What one file's directives mean for the program's other files. Things are known by name alone, so a
// namesake of a mapped array or dummy is also taken to be spread at times, which costs time but is never
// wrong.
#pragma once

#include "ir/placement.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace narabi::fortran::hpf {

/// One line of text, which starts with a kind.
std::string fact(const std::vector<std::string>& words);
std::vector<std::string> wordsOf(const std::string& fact);

/// What a call of a procedure does, if one rank alone may make it.
struct Effects {
  /// A letter for each dummy: r if it is only read, o if it is set before it is read, and otherwise w. Arrays
  /// have capitals.
  std::string dummies;
  std::vector<std::string> unseen; ///< The program names of what else it reads.
  /// It keeps time, or sets itself up on its first call, which ranks may do apart only under INDEPENDENT.
  bool needsAssertion = false;
};

struct Facts {
  /// By name and rank.
  std::map<std::pair<std::string, int>, ir::Placement> moduleArrays;
  std::set<std::string> commonBlocks;
  /// By the procedure's name and the dummy's position.
  std::set<std::pair<std::string, int>> dummies;
  std::map<std::string, Effects> procedures;
  std::map<std::string, std::string> obstacles; ///< Why others are not among those: words to follow "which".
  std::set<std::string> localProcedures;        ///< EXTRINSIC(HPF_LOCAL)
  std::set<std::string> guarded;                ///< Program names.
  std::set<std::string> onlyRead; ///< Those of dummies that are given guarded arrays, and leave them be.
};

/// `isOther` says that the axes are not those that it is declared with.
std::string moduleArrayFact(const std::string& name, int rank, const std::vector<ir::Placement::Axis>& axes,
                            bool isOther);

/// The program name of a dummy argument.
std::string dummyName(const std::string& procedure, int position);

/// Whether any of the facts is of a mapped array.
bool mapsArrays(const std::vector<std::string>& facts);

Facts readFacts(const std::vector<std::string>& facts);

} // namespace narabi::fortran::hpf
