#include "optimize/search.h"

#include "ir/build.h"
#include "ir/polynomial.h"

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;

namespace {

constexpr std::int64_t bytesInPart = 1024;
constexpr std::int64_t tinyPart = 35;

bool isPlainSearch(const LaneJob& job) {
  const Fold& fold = job.folds[0];
  // The first pass could not tell a part that ties from one that is all masked.
  const bool tiesShow = !fold.lastWins || (fold.type().isInteger() && isLogical(fold.mask, true));
  return job.folds.size() == 1 && job.stores.empty() && !fold.payloads.empty() && tiesShow &&
         (fold.onNaN == Fold::OnNaN::Skips || job.doubt);
}

} // namespace

Block emitSearch(const LaneJob& job, bool tinyParts) {
  if (!isPlainSearch(job))
    return emitLanes(job);
  const Fold& fold = job.folds[0];
  const std::int64_t size = tinyParts ? tinyPart : bytesInPart / fold.type().kind;
  Var part = temporary("part", indexType);
  Var winner = temporary("winner", indexType);
  Var winnerEnd = temporary("winner_end", indexType);
  Var best = temporary("best_so_far", fold.type());
  Var inPart = temporary("best_in_part", fold.type());

  Fold values{
      .kind = fold.kind, .state = {inPart}, .term = fold.term, .mask = fold.mask, .onNaN = fold.onNaN};
  values.zerosAreAlike = true;
  Expr partEnd = minimum(add(read(part), size), job.to);
  Block each = {assign(inPart, fold.identity())};
  append(each, emitLanes({job.counter,
                          read(part),
                          partEnd,
                          {values},
                          {{inPart, values.combine(read(inPart), fold.term)}},
                          {},
                          job.safeLoads,
                          job.doubt}));
  each.push_back(
      ifThen(fold.beats(read(inPart), read(best)),
             {assign(best, read(inPart)), assign(winner, read(part)), assign(winnerEnd, partEnd)}));

  Expr isLong = greater(normalized(subtract(job.to, job.from)), integer(2 * size));
  Block code = {assign(winner, job.from), assign(winnerEnd, job.to),
                ifThen(isLong, {assign(best, read(fold.state[0])), assign(winnerEnd, job.from),
                                doLoop(part, job.from, add(job.to, -1), each, size)})};
  LaneJob second = job;
  second.from = read(winner);
  second.to = read(winnerEnd);
  append(code, emitLanes(second));
  return code;
}

} // namespace narabi::optimize
