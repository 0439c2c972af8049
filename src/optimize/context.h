// What the transformations of one kernel share.
#pragma once

#include "ir/stmt.h"
#include "optimize/settings.h"

namespace narabi::optimize {

/// A sentence for the report on a loop.
struct Note {
  enum class Kind { Action, Guard, Obstacle, Advice };
  ir::Stmt loop;
  Kind kind;
  std::string sentence;
  std::string technique;
};

struct Context {
  const Settings& settings;
  std::vector<Note> notes;
  /// Set where the kernel changes no array. It can then give up on doubtful arithmetic by setting this flag,
  /// and the original statement runs.
  ir::Var doubt = nullptr;
  /// The fewest iterations for which a transformation beats the back end's own code; 0 if none was made.
  std::int64_t breakEven = 0;
  std::int64_t granule = 1; ///< Chunks should be multiples of this.

  bool mayReorder() const { return settings.mayReorder(); }
  void did(const ir::Stmt& loop, std::string technique, std::string sentence) {
    notes.push_back({loop, Note::Kind::Action, std::move(sentence), std::move(technique)});
  }
  void note(const ir::Stmt& loop, Note::Kind kind, std::string sentence) {
    notes.push_back({loop, kind, std::move(sentence)});
  }
  void gainsFrom(std::int64_t iterations) {
    breakEven = breakEven == 0 ? iterations : std::min(breakEven, iterations);
  }
};

} // namespace narabi::optimize
