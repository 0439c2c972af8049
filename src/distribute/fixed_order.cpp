#include "distribute/fixed_order.h"

#include "analysis/dependences.h"
#include "distribute/partition.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/scratch.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/eligibility.h"
#include "optimize/prepare.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;

namespace {

constexpr std::int64_t blockLength = 256, laneCount = 8;
/// A loop whose length is known to be less than this keeps the source's order.
constexpr std::int64_t shortest = 32;

Expr zeroOf(Var sum) {
  return Fold{.kind = Fold::Kind::Sum, .state = {sum}}.identity();
}

VarSet sumsOf(const Stmt& loop) {
  const analysis::Iteration& iteration = analysis::iterationOf(loop);
  VarSet sums;
  for (const Fold& fold :
       analysis::findRecurrences(iteration.next, iteration.observed, iteration.varying).folds)
    if (fold.kind == Fold::Kind::Sum && fold.rounds() && fold.isReduction() &&
        fold.state[0]->sharing <= Variable::Sharing::Argument)
      sums.insert(fold.state[0]);
  return sums;
}

VarSet among(VarSet sums, const Stmt& loop) {
  std::erase_if(sums, [written = writtenBy({loop})](Var sum) { return !written.contains(sum); });
  return sums;
}

bool stepsThroughData(const Stmt& loop) {
  const analysis::Iteration& iteration = analysis::iterationOf(loop);
  return std::ranges::any_of(iteration.accesses, [&](const analysis::Access& access) {
    return mentions(access.element, iteration.counter.variable);
  });
}

bool suitsLanes(const Stmt& loop) {
  const analysis::Iteration& iteration = analysis::iterationOf(loop);
  const auto& carried = analysis::dependencesOf(loop).carried;
  return integerValue(iteration.counter.trips).value_or(shortest) >= shortest && carried.empty() &&
         (iteration.accesses.empty() ||
          std::ranges::any_of(iteration.accesses, [&](const analysis::Access& access) {
            return optimize::isContiguousAlong(access.element, iteration.counter.variable);
          }));
}

/// `inner` for totals of its own, which start from zero and are then added to the sums.
Block apart(const VarSet& sums, const std::function<Block(const Substitution&, const VarSet&)>& inner) {
  Substitution renamed;
  VarSet totals;
  Block start, finish;
  for (Var sum : sums) {
    Var total = temporary(sum->name + "_part", sum->type);
    renamed[read(sum)] = read(total);
    totals.insert(total);
    start.push_back(assign(total, zeroOf(sum)));
    finish.push_back(assign(sum, add(read(sum), read(total))));
  }
  return joined({start, inner(renamed, totals), finish});
}

Block inBlocks(const Stmt& statement, const VarSet& sums) {
  const Loop& loop = *statement->as<Loop>();
  Var block = temporary("block", indexType);
  Var offset = temporary("offset", indexType);
  Expr start = multiply(read(block), integer(blockLength));
  Expr trips = tripCount(loop);
  const Block body = apart(sums, [&](Substitution renamed, const VarSet& totals) {
    renamed[read(loop.index)] = indexAt(loop, add(start, read(offset)));
    Loop lanes{offset,
               integer(0),
               integer(blockLength - 1),
               integer(1),
               {makeStmt(If{less(read(offset), subtract(trips, start)), substitute(loop.body, renamed)})}};
    lanes.inLanes = totals;
    return Block{makeStmt(std::move(lanes), statement->location)};
  });
  Loop blocks = loop;
  blocks.index = block;
  blocks.first = integer(0);
  blocks.last = add(divide(add(trips, blockLength - 1), integer(blockLength)), -1);
  blocks.step = integer(1);
  blocks.body = body;
  return {assign(loop.index, indexAt(loop, maximum(trips, integer(0)))),
          makeStmt(std::move(blocks), statement->location)};
}

/// Cuts the innermost loops that add to `sums` into blocks.
Block withBlocks(const Block& code, const VarSet& sums) {
  return rewriteStmts(code, [&](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    const bool isCut = loop && !loop->cold && !containsLoop(loop->body) && !among(sums, statement).empty() &&
                       suitsLanes(statement);
    return isCut ? inBlocks(statement, among(sums, statement)) : Block{statement};
  });
}

/// Gives each iteration of the outer loops in `code` its own totals.
Block withTotals(const Block& code, const VarSet& sums) {
  Block result;
  for (const Stmt& statement : code)
    result.push_back(mapChildren(statement, [&](const Block& child) {
      if (!statement->as<Loop>() || !containsLoop(child))
        return withTotals(child, sums);
      return apart(among(sums, statement), [&](const Substitution& renamed, const VarSet&) {
        return substitute(withTotals(child, sums), renamed);
      });
    }));
  return result;
}

/// The innermost level that needs totals of its own, if ranks are to share it.
int deepestShared(const Nest& nest, const VarSet& sums) {
  int wanted = 0;
  for (const Reference& reference : nest.references)
    if (const auto levels = isMapped(reference.array()) ? levelsOf(nest, reference) : std::nullopt;
        levels && !levels->empty())
      wanted = std::max(wanted, *levels->rbegin());
  int depth = 0;
  for (; depth < wanted; ++depth) {
    const Level& inner = nest.levels[depth + 1];
    const VarSet before = writtenBy(nest.before(depth + 1));
    if (!inner.indices || !containsLoop(inner.loop().body) ||
        std::ranges::any_of(sums, [&](Var sum) { return before.contains(sum); }))
      break;
  }
  return depth;
}

/// Splits a nest into one that puts totals in arrays, and one that adds those up.
class Deferrer {
public:
  Deferrer(const Nest& nest, const VarSet& sums) : nest(nest), sums(sums), depth(deepestShared(nest, sums)) {}

  Block run() {
    std::vector<Dimension> dimensions;
    std::vector<Expr> subscripts;
    for (int level = depth; level >= 0; --level) {
      dimensions.push_back({nest.levels[level].indices->least, nest.levels[level].indices->greatest});
      subscripts.push_back(read(nest.levels[level].loop().index));
    }
    Block code, clear;
    for (Var sum : sums) {
      totals[read(sum)] =
          element(scratchArray(sum->name + "_totals", sum->type, dimensions, code), subscripts);
      clear.push_back(assign(totals[read(sum)], zeroOf(sum)));
    }
    for (int level = depth; level >= 0; --level)
      clear = {headerAround(level, clear)};
    return joined({code, clear, {compute(0), addUp(0)}});
  }

private:
  Stmt headerAround(int level, const Block& body) const {
    const Loop& loop = nest.levels[level].loop();
    return makeStmt(Loop{loop.index, loop.first, loop.last, loop.step, body});
  }

  Stmt compute(int level) const {
    Loop loop = nest.levels[level].loop();
    if (level == depth)
      loop.body = substitute(withTotals(loop.body, sums), totals);
    else
      loop.body.back() = compute(level + 1);
    return makeStmt(std::move(loop), nest.levels[level].statement->location);
  }

  Stmt addUp(int level) const {
    Block body;
    for (const auto& [sum, total] : level == depth ? totals : Substitution{})
      body.push_back(assign(sum, add(sum, total)));
    return headerAround(level,
                        level == depth ? body : apart(sums, [&](const Substitution& renamed, const VarSet&) {
                          return substitute({addUp(level + 1)}, renamed);
                        }));
  }

  const Nest& nest;
  const VarSet& sums;
  const int depth;
  Substitution totals;
};

/// Empty if it keeps the source's order.
Block inFixedOrder(const Block& flat) {
  const VarSet sums = sumsOf(flat.back());
  if (sums.empty())
    return {};
  Block code = withBlocks(flat, sums);
  const Nest nest(code.back());
  if (!containsLoop(nest.levels[0].loop().body) || !nest.levels[0].indices)
    return {};
  code.pop_back();
  return joined({code, Deferrer(nest, sums).run()});
}

Stmt rewritten(const Stmt& statement) {
  const auto* loop = statement->as<Loop>();
  if (loop && (loop->cold || loop->requirement != Loop::Requirement::None))
    return statement;
  const bool isUnderstood =
      loop && !optimize::obstacleToAnalysis(statement, {}) && !optimize::needsTemporary(statement);
  if (const Block flat = isUnderstood ? optimize::flatten({statement}) : Block{};
      isUnderstood && (stepsThroughData(flat.back()) || !containsLoop(loop->body))) {
    if (Block body = inFixedOrder(flat); !body.empty())
      return std::make_shared<Statement>(
          Statement{Group{loop->subject, std::move(body), optimize::preconditionsOf(statement), false, true},
                    statement->location, statement->extent, optimize::assumptionsOf(statement)});
    // Sums inside a parallel loop run side by side.
    if (analysis::dependencesOf(flat.back()).carried.empty())
      return statement;
  }
  return mapChildren(statement, withFixedOrder);
}

} // namespace

Block withFixedOrder(const Block& body) {
  Block result;
  std::ranges::transform(body, std::back_inserter(result), rewritten);
  return result;
}

bool holdsRewritten(const Stmt& statement) {
  bool found = false;
  forEachStmt({statement}, [&](const Stmt& part) {
    found = found || (part->as<Group>() && part->as<Group>()->isRewritten);
  });
  return found;
}

Block withLanes(const Block& code) {
  return rewriteStmts(code, [](const Stmt& statement) {
    const auto* loop = statement->as<Loop>();
    if (!loop || loop->inLanes.empty())
      return Block{statement};
    const If& guarded = *loop->body[0]->as<If>();
    Expr count = read(temporary("count", indexType));
    Block result = {assign(count, minimum((*guarded.condition)[1], integer(blockLength)))};
    std::vector<Substitution> lanes(laneCount);
    Block copies;
    for (std::int64_t lane = 0; lane < laneCount; ++lane) {
      for (Var sum : loop->inLanes) {
        lanes[lane][read(sum)] = read(temporary(sum->name + "_lane", sum->type));
        result.push_back(assign(lanes[lane][read(sum)], zeroOf(sum)));
      }
      lanes[lane][read(loop->index)] = add(read(loop->index), lane);
      append(copies, substitute(guarded.whenTrue, lanes[lane]));
    }
    Expr steps = divide(count, integer(laneCount));
    result.push_back(
        makeStmt(Loop{loop->index, integer(0), add(count, -laneCount), integer(laneCount), copies},
                 statement->location));
    for (Var sum : loop->inLanes) {
      for (std::int64_t half = laneCount / 2; half > 0; half /= 2)
        for (std::int64_t lane = 0; lane < half; ++lane)
          result.push_back(
              assign(lanes[lane][read(sum)], add(lanes[lane][read(sum)], lanes[lane + half][read(sum)])));
      result.push_back(assign(sum, lanes[0][read(sum)]));
    }
    result.push_back(
        doLoop(loop->index, multiply(steps, integer(laneCount)), add(count, -1), guarded.whenTrue));
    return result;
  });
}

} // namespace narabi::distribute
