#include "optimize/scans.h"

#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/evaluate.h"

#include "narabi.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;
using Kind = Fold::Kind;

namespace {

constexpr std::size_t maxOrder = 4;
constexpr std::size_t maxDistance = 8;

class Planner {
public:
  Planner(const Fold& fold, const analysis::Iteration& iteration, Strip& strip)
      : fold(fold), iteration(iteration), strip(strip) {}

  ScanCall run() {
    const auto order = static_cast<std::int64_t>(fold.state.size());
    if (fold.isMonoid()) {
      static_assert(static_cast<int>(Kind::Xor) == NarabiXor && static_cast<int>(Kind::Min) == NarabiMin);
      call = {"narabi_scan_", 0, {integer(static_cast<int>(fold.kind))}};
      addTerm(fold.term, fold.kind == Kind::Sum);
    } else if (fold.kind == Kind::Affine) {
      call = {"narabi_affine_", 0, {integer(order)}};
      addCoefficient(bare(fold.coefficients[0]));
      addTerm(fold.constants[0], true);
    } else {
      call = fold.kind == Kind::Linear ? ScanCall{"narabi_linear_", 0, {integer(order)}}
                                       : ScanCall{"narabi_pair_"};
      call.operands.push_back(integer(strip.pitch()));
      call.operands.push_back(areConstant(fold.coefficients) ? constants(fold.coefficients)
                                                             : streams(fold.coefficients));
      call.operands.push_back(streams(fold.constants));
    }
    call.name += (fold.type().isReal() ? "r" : "i") + std::to_string(fold.type().kind);
    call.flags |= strip.bufferBytes > 0 ? NarabiStaged : 0;
    call.flags |= strip.backward ? NarabiBackward : 0;
    return call;
  }

private:
  bool areConstant(const std::vector<Expr>& values) const {
    return std::ranges::all_of(values, [&](Expr value) {
      return !mentions(strip.staged(value), strip.counter) && iteration.isInvariant(value);
    });
  }

  Expr constants(const std::vector<Expr>& values) {
    Var array = temporaryArray("coefficients", fold.type(), 0, static_cast<std::int64_t>(values.size()) - 1);
    for (std::size_t i = 0; i < values.size(); ++i)
      append(strip.code, evaluate({always(element(array, {integer(static_cast<int>(i))}), values[i])}));
    call.flags |= NarabiConstant;
    return element(array, {integer(0)});
  }

  Expr streams(const std::vector<Expr>& values) {
    if (values.size() == 1)
      return strip.address(strip.stream(bare(values[0])));
    Var buffer = strip.buffer("staged", fold.type(), static_cast<int>(values.size()));
    for (std::size_t i = 0; i < values.size(); ++i)
      strip.fill(strip.slot(buffer, static_cast<int>(i)), values[i]);
    return strip.address(strip.slot(buffer));
  }

  void addCoefficient(Expr value) {
    const bool negated = !areConstant({value}) && value->op == Op::Negate;
    call.flags |= negated ? NarabiNegated : 0;
    call.operands.push_back(areConstant({value}) ? constants({value})
                                                 : streams({negated ? (*value)[0] : value}));
  }

  /// A product of two arrays needs no staging.
  void addTerm(Expr value, bool mayBeProduct) {
    value = bare(value);
    const bool isProduct =
        mayBeProduct && value->op == Op::Multiply && std::ranges::all_of(value->operands, [&](Expr factor) {
          return strip.isStream(strip.staged(factor));
        });
    call.flags |= isProduct ? NarabiTwoFactors : 0;
    for (const int factor : {0, 1})
      call.operands.push_back(streams({isProduct ? (*value)[factor] : value}));
  }

  const Fold& fold;
  const analysis::Iteration& iteration;
  Strip& strip;
  ScanCall call;
};

void substituteEverywhere(analysis::Dataflow& flow, const Substitution& substitution) {
  auto change = [&](Expr& value) { value = value ? substitute(value, substitution) : nullptr; };
  auto changeAll = [&](VarMap<Expr>& values) {
    for (auto& [variable, value] : values)
      change(value);
  };
  auto changeStore = [&](analysis::Store& store) {
    for (Expr* part : {&store.element, &store.guard, &store.value})
      change(*part);
  };
  std::ranges::for_each(flow.stores, changeStore);
  for (analysis::Compaction& compaction : flow.compactions)
    changeStore(compaction.store);
  changeAll(flow.next);
  changeAll(flow.recurrences.lastValues);
  for (Fold& fold : flow.recurrences.folds) {
    change(fold.term);
    change(fold.mask);
    std::ranges::for_each(fold.coefficients, change);
    std::ranges::for_each(fold.constants, change);
    changeAll(fold.payloads);
  }
}

} // namespace

bool hasLibraryScan(const Fold& fold) {
  const Type type = fold.type();
  if (type.isLogical() || (type.kind != 4 && type.kind != 8) || !fold.payloads.empty())
    return false;
  if (type.isComplex())
    return fold.rounds() && fold.state.size() == 1;
  if (fold.isMonoid() || fold.kind == Kind::Affine)
    return fold.state.size() <= maxDistance;
  return type.isReal() &&
         (fold.kind == Kind::Pair || (fold.kind == Kind::Linear && fold.state.size() <= maxOrder));
}

std::int64_t scanBreakEven(const Fold& fold) {
  // A serial step that waits for no floating-point result takes about a cycle, which leaves little to gain.
  if (!fold.rounds() || (fold.kind == Kind::Affine && fold.state.size() > 1))
    return fold.type().kind == 4 ? 256 : 512;
  const bool quick = fold.isMonoid() || !fold.everyStep || fold.type().isComplex();
  return quick ? 128 : 80;
}

ScanCall planScan(const Fold& fold, const analysis::Iteration& iteration, Strip& strip) {
  return Planner(fold, iteration, strip).run();
}

analysis::Dataflow splitComplexScans(analysis::Dataflow flow, Block& before, Block& after) {
  for (Fold& fold : flow.recurrences.folds) {
    if (!fold.type().isComplex() || !hasLibraryScan(fold))
      continue;
    Var z = fold.state[0];
    Var re = temporary(z->name + "_re", z->type.realPart());
    Var im = temporary(z->name + "_im", z->type.realPart());
    Expr joined = makeComplex(read(re), read(im));
    append(before, {assign(re, realPart(read(z))), assign(im, imaginaryPart(read(z)))});
    after.push_back(assign(z, joined));

    Expr a = fold.kind == Kind::Sum       ? number(1, z->type)
             : fold.kind == Kind::Product ? fold.term
                                          : fold.coefficients[0];
    Expr b = fold.kind == Kind::Sum       ? fold.term
             : fold.kind == Kind::Product ? number(0, z->type)
                                          : fold.constants[0];
    fold = {.kind = Kind::Pair, .state = {re, im}, .everyStep = fold.everyStep};
    fold.coefficients = {realPart(a), negate(imaginaryPart(a)), imaginaryPart(a), realPart(a)};
    fold.constants = {realPart(b), imaginaryPart(b)};
    Expr original = flow.next.at(z);
    Expr next = substitute(original, z, joined);
    substituteEverywhere(flow,
                         {{read(z), joined}, {original, makeComplex(realPart(next), imaginaryPart(next))}});
    flow.next[re] = realPart(next);
    flow.next[im] = imaginaryPart(next);
  }
  return flow;
}

} // namespace narabi::optimize
