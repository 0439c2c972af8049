// Reductions and recurrences, found in the data flow from one iteration to the next.
#pragma once

#include "ir/expr.h"

namespace narabi::analysis {

/// Scalars whose next values depend on one another's, and how.
struct Fold {
  enum class Kind {
    Sum, ///< This and the next six are `x = combine(x, term)`.
    Product,
    Min,
    Max,
    And, ///< This and the next two are logical or bitwise.
    Or,
    Xor,
    Last,   ///< `x` is replaced where `mask` holds.
    Affine, ///< `x = coefficients[0] * (x of state.size() iterations ago) + constants[0]`.
    Linear, ///< `x = coefficients[0] * state[0] + coefficients[1] * state[1] + ... + constants[0]`.
    Pair,   ///< `state = coefficients (2 by 2, by rows) * state + constants`.
    Delay,  ///< `x` is a value of the previous iteration that does not depend on `x`.
    Serial, ///< None of these.
  };
  /// What a minimum or maximum does with a NaN.
  enum class OnNaN { Skips, Unspecified, Takes };

  Kind kind = Kind::Serial;
  /// For Affine and Linear, newest first: each variable after the first takes the value of the one before it.
  std::vector<ir::Var> state;
  bool everyStep = false; ///< Something else reads the state, so this is a scan.

  ir::Expr term = nullptr;
  std::vector<ir::Expr> coefficients;
  std::vector<ir::Expr> constants;

  // Min, Max and Last. Where `mask` is false, `term` is the identity and the iteration cannot win.
  ir::Expr mask = nullptr;
  bool lastWins = false;
  OnNaN onNaN = OnNaN::Skips;
  bool zerosAreAlike = false;    ///< Nothing looks at the sign of a zero result.
  ir::VarMap<ir::Expr> payloads; ///< What the winning iteration assigns besides.

  std::string whySerial;

  bool isMonoid() const { return kind <= Kind::Xor; }
  bool isExtremum() const { return kind == Kind::Min || kind == Kind::Max; }
  /// Only the final state matters, and parts of the loop can be folded apart and then merged.
  bool isReduction() const { return kind <= Kind::Last && !everyStep; }
  /// Its terms may be taken in any order, apart from rounding.
  bool commutes() const { return isMonoid() && payloads.empty() && !lastWins; }
  /// Regrouping it changes the rounding.
  bool rounds() const;
  ir::Type type() const { return state[0]->type; }

  ir::Expr identity() const;
  ir::Expr combine(ir::Expr soFar, ir::Expr term) const;
  /// Whether `candidate` replaces `best` in a minimum or maximum.
  ir::Expr beats(ir::Expr candidate, ir::Expr best) const;
};

struct Recurrences {
  std::vector<Fold> folds;         ///< Each comes after those whose state it reads.
  ir::VarMap<ir::Expr> lastValues; ///< Live scalars that each iteration assigns before reading.
};

/// `next` and `observed` are as in Iteration; `live` says which scalars are read after the loop.
Recurrences findRecurrences(const ir::VarMap<ir::Expr>& next, const std::vector<ir::Expr>& observed,
                            const ir::VarSet& live);

} // namespace narabi::analysis
