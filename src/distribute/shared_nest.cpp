#include "distribute/shared_nest.h"

#include "distribute/inspector_code.h"
#include "distribute/rank_scans.h"
#include "distribute/request.h"
#include "ir/build.h"
#include "ir/traverse.h"
#include "optimize/evaluate.h"
#include "optimize/partials.h"

namespace narabi::distribute {

using namespace ir;

namespace {

/// Each rank folds its own iterations into a share.
class Shares {
public:
  explicit Shares(const Partition& partition)
      : partition(partition), partials(partition.scalars, nullptr, 1) {
    for (Var scalar : partials.results())
      places.push_back(partials.share(scalar, integer(0)));
  }

  Block compute(const OwnPart& own) const {
    // The loop works on the scalars themselves, while the shares keep the incoming values.
    Block swap;
    for (Var scalar : partials.results()) {
      Expr held = read(temporary(scalar->name + "_held", scalar->type));
      Expr share = partials.share(scalar, integer(0));
      append(swap, {assign(held, read(scalar)), assign(scalar, share), assign(share, held)});
    }
    const Block strip = own.strip();
    const Block work = OwnPart::locally(partials.noteAssignments(strip));
    return joined({partials.clearFlags(), partials.start(integer(0)), swap,
                   partition.scans.empty() ? own.eachStrip(work)
                                           : scanAcrossRanks(own, strip[0], work, partition.scans),
                   swap});
  }

  Stmt offer() const { return callWithScalars("narabi_offer_share", places); }

  Block collect() const {
    Var shares = temporary("shares", indexType);
    Var share = temporary("share", indexType);
    return {call("narabi_collect_shares", {read(shares)}),
            doLoop(share, integer(0), add(read(shares), -1),
                   joined({{callWithScalars("narabi_take_share", places, read(share))},
                           partials.merge(integer(0))}))};
  }

  Block alongWavefront(const OwnPart& own, Expr suffices) const {
    const Parcel parcel(resultsOf(partition));
    Expr flag = read(temporary("suffices", indexType));
    return joined({parcel.through("narabi_receive_so_far"),
                   {own.ifActive(partials.merge(integer(0)))},
                   optimize::evaluate({optimize::always(flag, select(suffices, integer(1), integer(0)))}),
                   parcel.through("narabi_pass_so_far", flag)});
  }

private:
  const Partition& partition;
  const optimize::Partials partials;
  std::vector<Expr> places;
};

Block relay(const OwnPart& own, const Partition& partition) {
  const Parcel parcel(resultsOf(partition));
  const auto ifShared = [&](const char* entry) {
    return partition.levels.empty() ? Block{} : parcel.through(entry);
  };
  Var shares = temporary("shares", indexType);
  return joined({own.eachStrip(joined({ifShared("narabi_receive_scalars"), OwnPart::locally(own.strip()),
                                       ifShared("narabi_pass_scalars")})),
                 parcel.through("narabi_offer_share"),
                 {call("narabi_collect_shares", {read(shares)})},
                 parcel.through("narabi_take_share", add(read(shares), -1))});
}

} // namespace

SharedNest shareNest(const Nest& nest, const Partition& partition, const VarSet& liveAfter, std::int64_t site,
                     Expr suffices) {
  const OwnPart own(nest, partition);
  const Shares shares(partition);
  Block finalCounts;
  Block run = partition.inspection.empty() ? beginNest(nest, partition, site, own.strips)
                                           : beginInspected(nest, partition, own, site, finalCounts);
  Block merge;
  append(run, partition.relays ? relay(own, partition) : shares.compute(own));
  append(run, finalCounts);
  if (suffices) {
    append(run, shares.alongWavefront(own, suffices));
  } else if (!partition.relays && !resultsOf(partition).empty()) {
    run.push_back(shares.offer());
    merge = shares.collect();
  }
  if (merge.empty() || isLogical(own.runs(), true))
    return {joined({{ifThen(own.runs(), run)}, own.finalIndices(liveAfter)}), merge};
  Expr ran = read(temporary("ran", logicalType));
  return {joined({{assign(ran, own.runs()), ifThen(ran, run)}, own.finalIndices(liveAfter)}),
          {ifThen(ran, merge)}};
}

VarSet resultsOf(const Partition& partition) {
  VarSet scalars;
  for (const analysis::Fold& fold : partition.scalars.folds) {
    scalars.insert(fold.state.begin(), fold.state.end());
    for (const auto& [variable, value] : fold.payloads)
      scalars.insert(variable);
  }
  for (const auto& [variable, value] : partition.scalars.lastValues)
    scalars.insert(variable);
  return scalars;
}

} // namespace narabi::distribute
