#include "optimize/triangular.h"

#include "analysis/dataflow.h"
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/evaluate.h"
#include "optimize/fences.h"

#include <algorithm>
#include <array>

namespace narabi::optimize {

using namespace ir;

namespace {

/// Rows in a block, level by level. Wide blocks read long runs of memory; narrow ones leave little to each
/// row.
constexpr std::array<std::int64_t, 3> blockSizes = {256, 32, 8};

bool isUnit(Expr step) {
  return isNumber(step, 1) || isNumber(step, -1);
}

/// The values `least` to `greatest` of the inner index.
struct Span {
  Expr least;
  Expr greatest;
};

class RowBlocker {
public:
  RowBlocker(const Stmt& outer, const VarSet& liveAfter)
      : outer(outer), rows(*outer->as<Loop>()), written(writtenBy(rows.body)), liveAfter(liveAfter) {}

  bool applies() {
    const auto hasLoop = [](const Stmt& statement) { return containsLoop({statement}); };
    place = std::ranges::find_if(rows.body, hasLoop) - rows.body.begin();
    if (std::ranges::count_if(rows.body, hasLoop) != 1 || !rows.body[place]->as<Loop>() ||
        !isUnit(rows.step) || rows.settled)
      return false;
    const Loop& inner = *rows.body[place]->as<Loop>();
    const VarSet live =
        analysis::liveAfterEach(rows.body, analysis::liveAtEndOfChildren(outer, liveAfter))[place];
    const auto flow = analysis::dataflowOf(rows.body[place], live);
    if (!flow || !isUnit(inner.step) || !flow->stores.empty() || !flow->recurrences.lastValues.empty() ||
        !flow->iteration->inductions.empty() || flow->recurrences.folds.size() != 1)
      return false;
    const analysis::Fold& fold = flow->recurrences.folds[0];
    if (fold.kind != analysis::Fold::Kind::Sum || !fold.rounds() || !isVectorType(fold.type()))
      return false;
    sum = fold.state[0];
    indexIsLive = live.contains(inner.index);
    Expr counter =
        multiply(subtract(read(column), convert(inner.first, indexType)), convert(inner.step, indexType));
    term = withNormalSubscripts(substitute(fold.term, flow->iteration->counter.variable, counter));
    const bool upwards = isNumber(inner.step, 1);
    all = {normalized(upwards ? inner.first : inner.last), normalized(upwards ? inner.last : inner.first)};
    return isLinearInRow(all.least) && isLinearInRow(all.greatest) && examineLoads();
  }

  Block write() { return level(0, integer(0), tripCount(rows), {integer(1), integer(0)}, nullptr, nullptr); }

private:
  bool isLinearInRow(Expr value) const {
    return !mentionsAny(value, written) && arraysOf(variablesOf(value)).empty() &&
           Polynomial(value).constantSlope(rows.index);
  }

  bool examineLoads() {
    bool suits =
        std::ranges::none_of(variablesOf(term), [&](Var v) { return !v->isArray() && written.contains(v); });
    bool gains = false;
    forEachNode({term}, [&](Expr load) {
      if (load->op != Op::Element)
        return;
      suits = suits && (!mentions(load, rows.index) || isContiguousAlong(load, rows.index));
      gains = gains || (mentions(load, column) && !isContiguousAlong(load, column));
      if (written.contains(load->variable))
        suits = suits && limitByStores(load);
    });
    return suits && gains;
  }

  /// Records, for each store to the array of `load`, the row that writes what `load` reads.
  bool limitByStores(Expr load) {
    bool understood = true;
    forEachStmt(rows.body, [&](const Stmt& statement) {
      const auto* assignment = statement->as<Assign>();
      if (!assignment || assignment->target->variable != load->variable)
        return;
      Expr stored = (*assignment->target)[0];
      const Polynomial loaded((*load)[0]);
      const auto slope = isLinearInRow(stored) ? Polynomial(stored).constantSlope(rows.index) : std::nullopt;
      if (std::abs(slope.value_or(0)) != 1 || std::abs(loaded.constantSlope(column).value_or(0)) != 1 ||
          !isLinearInRow((*load)[0])) {
        understood = false;
        return;
      }
      const Polynomial writer = (loaded - Polynomial(substitute(stored, rows.index, integer(0)))) * *slope;
      writers.push_back((writer - Polynomial(rows.first)) * rows.step->integer);
    });
    return understood;
  }

  Expr inRow(Expr value, Expr row) const { return substitute(value, rows.index, indexAt(rows, row)); }

  /// The terms that all rows from `first` to `last` have, and that read nothing which those rows write.
  Span commonTo(Expr first, Expr last) {
    auto tightest = [&](Expr bound, bool greatest) {
      const bool grows = *Polynomial(bound).constantSlope(rows.index) * rows.step->integer > 0;
      return normalized(inRow(bound, grows == greatest ? last : first));
    };
    Span span{tightest(all.least, true), tightest(all.greatest, false)};
    for (const Polynomial& writer : writers) {
      // writer(row, column) < first
      const std::int64_t slope = *writer.constantSlope(column);
      Expr excess = (writer - Polynomial(read(column)) * slope + 1).expr();
      Expr worst = normalized(subtract(tightest(excess, true), first));
      if (slope > 0)
        span.greatest = minimum(span.greatest, normalized(negate(worst)));
      else
        span.least = maximum(span.least, worst);
      newestIsLeast = slope < 0;
    }
    return span;
  }

  /// Runs `body` for the columns of `span` that are not in `done`, ending with those that read the newest
  /// rows.
  Block outside(const Span& span, const Span& done, const Block& body) const {
    const Span low{span.least, minimum(span.greatest, add(done.least, -1))};
    const Span high{maximum(span.least, add(done.greatest, 1)), span.greatest};
    if (newestIsLeast)
      return {doLoop(column, high.greatest, high.least, body, -1),
              doLoop(column, low.greatest, low.least, body, -1)};
    return {doLoop(column, low.least, low.greatest, body), doLoop(column, high.least, high.greatest, body)};
  }

  /// Rows `from` to `to` - 1, whose terms in `done` are already in `partial`, which starts at row `origin`.
  Block level(std::size_t depth, Expr from, Expr to, const Span& done, Var partial, Expr origin) {
    if (depth == blockSizes.size())
      return eachRow(from, to, done, partial, origin);
    const std::int64_t size = blockSizes[depth];
    Var first = temporary("first", indexType);
    Var lane = temporary("lane", indexType);
    Var least = temporary("least", indexType);
    Var greatest = temporary("greatest", indexType);
    Var sums = temporaryArray(sum->name + "_lanes", sum->type, 0, size - 1);
    Expr mine = element(sums, {read(lane)});
    // The widest block may be cut short. The others stay in registers, so they must be whole.
    Expr end = minimum(add(read(first), size), to);
    Expr lastLane = origin ? integer(size - 1) : add(subtract(end, read(first)), -1);
    auto eachLane = [&](const Block& body) { return doLoop(lane, integer(0), integer(size - 1), body); };
    Expr inherited = origin ? element(partial, {add(subtract(read(first), origin), read(lane))})
                            : negate(number(0, sum->type));

    const Span common = commonTo(read(first), add(read(first), lastLane));
    const Span span{read(least), read(greatest)};
    Block sweep = {assign(least, common.least), assign(greatest, common.greatest)};
    const Stmt terms = doLoop(lane, integer(0), lastLane,
                              evaluate({always(mine, add(mine, inRow(term, add(read(first), read(lane)))))}));
    append(sweep, origin ? outside(span, done, {terms, fence()})
                         : jamByFour(doLoop(column, span.least, span.greatest, {terms})));
    sweep.push_back(assign(least, minimum(span.least, add(span.greatest, 1))));
    Block body = {eachLane({assign(mine, inherited)}), assign(least, done.least),
                  assign(greatest, done.greatest),
                  ifThen(origin ? binary(Op::LessEqual, add(read(first), size), to) : logical(true), sweep)};
    append(body, level(depth + 1, read(first), end, span, sums, read(first)));
    return {doLoop(first, from, add(to, -1), body, size)};
  }

  Block eachRow(Expr from, Expr to, const Span& done, Var partial, Expr origin) const {
    const Loop& inner = *rows.body[place]->as<Loop>();
    Var row = temporary("row", indexType);
    Var start = temporary(sum->name + "_start", sum->type);
    Block body = {assign(rows.index, indexAt(rows, read(row)))};
    body.insert(body.end(), rows.body.begin(), rows.body.begin() + place);
    append(body, {assign(start, read(sum)),
                  assign(sum, add(read(sum), element(partial, {subtract(read(row), origin)})))});
    Block oneTerm = evaluate({always(read(sum), add(read(sum), term))});
    oneTerm.push_back(fence());
    append(body, outside(all, done, oneTerm));
    body.push_back(ifThen(notFinite(read(sum)), {assign(sum, read(start)), rows.body[place]}));
    if (indexIsLive)
      body.push_back(assign(inner.index, indexAt(inner, maximum(tripCount(inner), integer(0)))));
    body.insert(body.end(), rows.body.begin() + place + 1, rows.body.end());
    return {doLoop(row, from, add(to, -1), body)};
  }

  const Stmt& outer;
  const Loop& rows;
  const VarSet written;
  const VarSet& liveAfter;
  std::ptrdiff_t place = 0; ///< Of the inner loop in the body.
  Var sum = nullptr;
  Var column = temporary("column", indexType);
  Expr term = nullptr; ///< In terms of the outer index and `column`.
  Span all{};
  std::vector<Polynomial> writers; ///< Iteration numbers, in the same terms.
  bool indexIsLive = false;
  bool newestIsLeast = false;
};

} // namespace

std::optional<Block> blockRows(const Stmt& outer, const VarSet& liveAfter, Context& context) {
  RowBlocker blocker(outer, liveAfter);
  if (!context.mayReorder() || !blocker.applies())
    return std::nullopt;
  context.did(outer, "across",
              "For blocks of its iterations, the inner sums run with those iterations as vector lanes; "
              "each then adds the few terms that had to wait.");
  context.did(outer, "vector", "");
  context.gainsFrom(1000);
  context.granule = std::max(context.granule, blockSizes[1]);
  return blocker.write();
}

} // namespace narabi::optimize
