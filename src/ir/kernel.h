// What the optimiser hands to the emitter.
#pragma once

#include "ir/stmt.h"

namespace narabi::ir {

/// A generated subroutine. It names nothing of the user's: every variable that is no argument is its own.
struct Routine {
  std::string name;
  std::vector<Var> arguments;
  Block body;
  Location location;
  std::string purpose;
  bool gainsFromWidest = false; ///< A kernel that is worth compiling for 512-bit vectors too.
};

/// One argument of an entry, and what the user's scope passes for it.
struct Binding {
  enum class Mode {
    Value,
    Array,  ///< `actual` is a whole contiguous array.
    Place,  ///< The address of a scalar or of an element.
    Result, ///< A copy of a scalar, which is copied back if the entry succeeds.
  };
  Var dummy;
  Mode mode;
  Expr actual;
  bool isWritten = false;
};

/// A replacement for one statement. The statement itself still runs wherever a guard fails.
struct Outline {
  Extent extent;
  Location location;

  // In the user's scope, tested in this order.
  std::vector<std::string> assumptions;
  Expr runs = nullptr; ///< Where a loop has no iterations, not even its variables need exist.
  std::vector<std::string> availability;
  Expr precondition = nullptr;
  Expr worthwhile = nullptr;

  /// Runs the guards, the threads and the kernels. Its last argument, after `bindings`, reports success.
  Routine entry;
  std::vector<Binding> bindings;
  std::vector<Routine> kernels;

  /// For too little work to be worth a call: statements for the user's scope, on copies of the scalars in
  /// `inlineResults`. They apply if `inlineWorthwhile` holds, and succeed if `inlineSucceeded` then does.
  Block inlineBody;
  VarMap<Var> inlineResults;
  Expr inlineWorthwhile = nullptr;
  Expr inlineSucceeded = nullptr;
};

} // namespace narabi::ir
