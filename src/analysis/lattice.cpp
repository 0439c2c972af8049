// Updates that choose among values or set bits, and so never round.
#include "analysis/algebra.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::analysis {

using namespace ir;
using Kind = Fold::Kind;

namespace {

struct Test {
  Expr condition;
  bool truth;
};

void addTest(std::vector<Test>& tests, Expr condition, bool truth) {
  if (condition->op == Op::Not) {
    addTest(tests, (*condition)[0], !truth);
  } else if (condition->op == (truth ? Op::And : Op::Or)) {
    addTest(tests, (*condition)[0], truth);
    addTest(tests, (*condition)[1], truth);
  } else {
    tests.push_back({condition, truth});
  }
}

/// `candidate` compared with `best`, as a minimum or maximum does it.
struct Contest {
  Expr candidate;
  Kind kind;
  bool lastWins;
  bool negated; ///< Written as the failure of the opposite test, so that a NaN passes it.
};

std::optional<Contest> contest(const Test& test, Expr best) {
  const Op op = test.condition->op;
  if (op < Op::Less || op > Op::GreaterEqual)
    return std::nullopt;
  const bool bestOnRight = bare((*test.condition)[1]) == best;
  if (!bestOnRight && bare((*test.condition)[0]) != best)
    return std::nullopt;
  const bool larger = ((op == Op::Greater || op == Op::GreaterEqual) == bestOnRight) == test.truth;
  return Contest{bare((*test.condition)[bestOnRight ? 0 : 1]), larger ? Kind::Max : Kind::Min,
                 (op == Op::LessEqual || op == Op::GreaterEqual) == test.truth,
                 !test.truth && best->type.isReal()};
}

/// `if (mask) then; if (decisive) x = value`, where only the decisive test reads `subject`.
struct Replacement {
  Expr mask = logical(true);
  std::optional<Test> decisive;
  Expr value = nullptr;
};

std::optional<Replacement> replacement(Expr next, Expr unchanged, Var subject) {
  Replacement result;
  while (next->op == Op::Select && ((*next)[1] == unchanged || (*next)[2] == unchanged)) {
    // What the program only evaluates for a winner must not be evaluated for all.
    const bool nested = result.decisive.has_value();
    std::vector<Test> tests;
    addTest(tests, (*next)[0], (*next)[2] == unchanged);
    for (const Test& test : tests) {
      if (nested || (result.decisive && mentions(test.condition, subject)))
        return std::nullopt;
      if (mentions(test.condition, subject))
        result.decisive = test;
      else
        result.mask = andThen(result.mask, test.truth ? test.condition : logicalNot(test.condition));
    }
    next = (*next)[(*next)[2] == unchanged ? 1 : 2];
  }
  result.value = bare(next);
  return result;
}

/// The one IF that keeps the best value so far.
bool matchSearch(Expr next, Fold& fold) {
  Var best = fold.state[0];
  const auto found = replacement(next, read(best), best);
  const auto won = found && found->decisive ? contest(*found->decisive, read(best)) : std::nullopt;
  if (!won || won->candidate != found->value || mentions(found->value, best))
    return false;
  fold.kind = won->kind;
  fold.mask = found->mask;
  fold.term = select(fold.mask, won->candidate, fold.identity());
  fold.lastWins = won->lastWins;
  fold.onNaN = won->negated ? Fold::OnNaN::Takes : Fold::OnNaN::Skips;
  return true;
}

/// Finds `t` such that an update is `combine(x, t)`, through any number of conditions and steps.
class TermFinder {
public:
  explicit TermFinder(Fold& fold) : fold(fold), x(fold.state[0]) {}

  Expr of(Expr value) {
    if (const auto found = known.find(value); found != known.end())
      return found->second;
    return known[value] = compute(bare(value));
  }

private:
  Expr join(Expr a, Expr b) const {
    if (!a || a == fold.identity())
      return a ? b : nullptr;
    return fold.isExtremum() ? intrinsic(fold.kind == Kind::Max ? "max" : "min", x->type, {a, b})
                             : fold.combine(a, b);
  }

  bool isOperation(Expr value) const {
    switch (fold.kind) {
    case Kind::Min: return isIntrinsic(value, "min");
    case Kind::Max: return isIntrinsic(value, "max");
    case Kind::And: return value->op == Op::And || isIntrinsic(value, "iand");
    case Kind::Or: return value->op == Op::Or || isIntrinsic(value, "ior");
    default: return value->op == Op::Neqv || value->op == Op::Eqv || isIntrinsic(value, "ieor");
    }
  }

  Expr operation(Expr value) {
    const auto hasState = [&](Expr operand) { return mentions(operand, x); };
    if (std::ranges::count_if(value->operands, hasState) != 1)
      return nullptr;
    Expr term = of(*std::ranges::find_if(value->operands, hasState));
    for (Expr operand : value->operands)
      if (!hasState(operand))
        term = join(term, convert(value->op == Op::Eqv ? logicalNot(operand) : operand, x->type));
    return term;
  }

  /// `if (y > m) m = y`, where `m` may already have been updated.
  Expr comparison(Expr value) {
    const int kept = mentions((*value)[1], x) ? 1 : 2;
    Expr candidate = bare((*value)[3 - kept]);
    const auto won = contest({(*value)[0], kept == 2}, bare((*value)[kept]));
    if (!won || won->kind != fold.kind || won->candidate != candidate || won->negated ||
        mentions(candidate, x))
      return nullptr;
    return join(of((*value)[kept]), candidate);
  }

  Expr compute(Expr value) {
    if (value == read(x))
      return fold.identity();
    if (!mentions(value, x))
      return x->type.isLogical() && fold.kind != Kind::Xor && isLogical(value, fold.kind == Kind::Or)
                 ? value
                 : nullptr;
    if (value->op == Op::Convert && x->type.isLogical())
      return of((*value)[0]);
    if (value->op == Op::Not && fold.kind == Kind::Xor)
      return join(of((*value)[0]), logical(true, x->type));
    if (value->op != Op::Select)
      return isOperation(value) ? operation(value) : nullptr;
    if (mentions((*value)[0], x))
      return fold.isExtremum() ? comparison(value) : nullptr;
    Expr yes = of((*value)[1]);
    Expr no = of((*value)[2]);
    return yes && no ? select((*value)[0], convert(yes, x->type), no) : nullptr;
  }

  Fold& fold;
  Var x;
  ExprMap<Expr> known;
};

} // namespace

bool matchLattice(Expr next, Fold& fold) {
  const Type type = fold.type();
  if (type.isComplex())
    return false;
  if (!type.isLogical() && matchSearch(next, fold))
    return true;
  for (const Kind kind : {Kind::Min, Kind::Max, Kind::And, Kind::Or, Kind::Xor}) {
    fold.kind = kind;
    if (fold.isExtremum() ? type.isLogical() : type.isReal())
      continue;
    if (Expr term = TermFinder(fold).of(next)) {
      fold.term = convert(term, type);
      fold.mask = logical(true);
      fold.onNaN = type.isReal() ? Fold::OnNaN::Unspecified : Fold::OnNaN::Skips;
      return true;
    }
  }
  fold.kind = Kind::Serial;
  return false;
}

Expr replacementCondition(Expr next, Var variable) {
  ExprMap<Expr> known;
  const std::function<Expr(Expr)> replaced = [&](Expr value) -> Expr {
    if (!mentions(value, variable) || value == read(variable))
      return logical(value != read(variable));
    if (value->op != Op::Select || mentions((*value)[0], variable))
      return nullptr;
    if (!known.contains(value)) {
      Expr yes = replaced((*value)[1]);
      Expr no = replaced((*value)[2]);
      known[value] = yes && no ? select((*value)[0], yes, no) : nullptr;
    }
    return known[value];
  };
  return replaced(next);
}

Expr payloadValue(Expr next, Var variable, const Fold& extremum, Expr extremumNext, bool& lastWins) {
  Var best = extremum.state[0];
  const auto found = replacement(next, read(variable), best);
  if (!found || !found->decisive || mentions(found->value, variable) || mentions(found->value, best))
    return nullptr;
  auto won = contest(*found->decisive, read(best));
  // After `m = max(m, y)`, both `y == m` and `y >= m` say that y has at least tied.
  if (Expr test = found->decisive->condition; !won && found->decisive->truth) {
    const Op ties = extremum.kind == Kind::Max ? Op::GreaterEqual : Op::LessEqual;
    for (Expr form : {equal(extremum.term, extremumNext), equal(extremumNext, extremum.term),
                      binary(ties, extremum.term, extremumNext)})
      if (test == form)
        won = Contest{extremum.term, extremum.kind, true, false};
  }
  if (!won || won->kind != extremum.kind || won->negated != (extremum.onNaN == Fold::OnNaN::Takes) ||
      found->mask != extremum.mask ||
      select(found->mask, won->candidate, extremum.identity()) != extremum.term)
    return nullptr;
  lastWins = won->lastWins;
  return found->value;
}

} // namespace narabi::analysis
