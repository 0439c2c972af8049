#include "distribute/inspection.h"

#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/traverse.h"
#include "optimize/storage.h"

#include <algorithm>

namespace narabi::distribute {

using namespace ir;

namespace {

/// Past this, a nest's slices take too long to find.
constexpr std::size_t mostReferences = 400;

class Finder {
public:
  Finder(const Nest& nest, const std::set<int>& levels, const VarMap<Writing>& writing, const VarSet& own)
      : loop(nest.levels[0].statement), written(writtenBy({loop})), mayCount(levels == std::set{0}),
        writing(writing) {
    result.own = own;
  }

  void consider(const Mention& mention) {
    const auto how = writing.find(mention.first->variable);
    if (mention.second && how != writing.end() && how->second == Writing::ByStore)
      result.stores.insert(mention);
    const Slice slice(loop, {mention}, result.stores, {}, result.own);
    if (slice.canRun() && std::ranges::all_of(slice.inputs(), [&](Var input) { return isAvailable(input); }))
      candidates.emplace(mention, slice.loads());
  }

  std::optional<Inspection> finish(const std::set<Mention>& wanted) {
    // A subscript that leads to itself, as in a linked list, needs all of its array.
    for (const auto& [mention, loads] : std::map(candidates))
      if (!mention.second && loads.contains(mention.first))
        candidates.erase(mention);
    for (const Mention& mention : wanted) {
      const auto how = writing.find(mention.first->variable);
      if (!candidates.contains(mention) && how != writing.end())
        return std::nullopt;
      if (candidates.contains(mention))
        stageOf(mention);
    }
    // An array's stores are settled together, and so are the loads that must not meet them.
    VarMap<int> latest;
    for (const auto& [mention, stage] : stages)
      latest[mention.first->variable] = std::max(latest[mention.first->variable], stage);
    for (const Mention& mention : inOrder(wanted)) {
      Var array = mention.first->variable;
      const auto how = writing.find(array);
      const bool isFolded = how != writing.end() && how->second == Writing::ByFold;
      const Inspection::Slot slot{array, mention.second || isFolded,
                                  how != writing.end() ? latest[array] : stages[mention]};
      result.slotOf[mention] = std::ranges::find(result.slots, slot) - result.slots.begin();
      if (result.slotOf[mention] == result.slots.size())
        result.slots.push_back(slot);
    }
    return gatherInputs() ? std::optional(result) : std::nullopt;
  }

private:
  /// The same in every run of the compiler.
  std::vector<Mention> inOrder(const std::set<Mention>& wanted) const {
    std::vector<Mention> followed;
    std::ranges::copy_if(wanted, std::back_inserter(followed),
                         [&](const Mention& one) { return candidates.contains(one); });
    std::ranges::sort(followed, {}, [](const Mention& one) { return std::pair(one.first->id, one.second); });
    return followed;
  }

  int stageOf(const Mention& mention) {
    const auto [known, isNew] = stages.emplace(mention, 0);
    int stage = 1;
    for (Expr load : isNew ? candidates.at(mention) : ExprSet{})
      if (candidates.contains({load, false}))
        stage = std::max(stage, stageOf({load, false}) + 1);
    return isNew ? known->second = stage : known->second;
  }

  bool isAvailable(Var input) {
    const bool isChanged = std::ranges::any_of(written, [&](Var other) {
      // Dummy arguments that overlap break the standard.
      return other != input && other->sharing > Variable::Sharing::Argument &&
             input->sharing > Variable::Sharing::Argument && !other->placement &&
             optimize::mayOverlap(other, input);
    });
    const bool fitsWord = input->isArray() || (input->type.kind <= 8 && !input->type.isComplex());
    return fitsWord && !isChanged && (!written.contains(input) || isCounter(input));
  }

  /// Whether each rank can find what its iterations add to it, before anything is gathered.
  bool isCounter(Var scalar) {
    if (const auto known = counts.find(scalar); known != counts.end())
      return known->second;
    bool only = mayCount && !scalar->isArray() && scalar->type.isInteger();
    const Block addends = rewriteStmts({loop}, [&](const Stmt& statement) -> Block {
      const auto* assignment = statement->as<Assign>();
      only = only && !(statement->as<Loop>() && statement->as<Loop>()->index == scalar);
      if (!only || !assignment || assignment->target != read(scalar))
        return {statement};
      return {assign(
          scalar, convert((Polynomial(assignment->value) - Polynomial(read(scalar))).expr(), scalar->type))};
    });
    if (only) {
      const Slice slice(addends[0], {}, {}, {scalar}, result.own);
      only = slice.canRun() && !slice.reads(scalar) &&
             std::ranges::none_of(slice.inputs(), [&](Var input) { return written.contains(input); });
    }
    return counts[scalar] = only;
  }

  bool gatherInputs() {
    for (int stage = 1; std::ranges::count(result.slots, stage, &Inspection::Slot::stage) != 0; ++stage)
      result.inputs.merge(result.sliceOf(loop, stage).inputs());
    std::ranges::copy_if(result.inputs, std::inserter(result.counters, result.counters.end()),
                         [&](Var input) { return written.contains(input); });
    // Slices of several references keep more conditions than those of one.
    if (!std::ranges::all_of(result.inputs, [&](Var input) { return isAvailable(input); }))
      return false;
    return result.counters.empty() || std::ranges::none_of(result.sliceOf(loop, 0).loads(), [&](Expr load) {
             return result.slotOf.contains({load, false});
           });
  }

  const Stmt loop;
  const VarSet written;
  const bool mayCount;
  const VarMap<Writing>& writing;
  Inspection result;
  std::map<Mention, ExprSet> candidates; ///< With the loads that lead to each.
  std::map<Mention, int> stages;
  VarMap<bool> counts;
};

} // namespace

Slice Inspection::sliceOf(const Stmt& loop, int stage) const {
  std::set<Mention> targets;
  for (const auto& [mention, slot] : slotOf)
    if (slots[slot].stage == stage)
      targets.insert(mention);
  return {loop, targets, stores, stage == 0 ? counters : VarSet{}, own};
}

std::optional<Inspection> inspect(const Nest& nest, const std::set<int>& levels,
                                  const VarMap<Writing>& writing, const VarSet& unsuitable,
                                  const VarSet& own) {
  std::set<Mention> wanted;
  for (const Reference& reference : nest.references) {
    const auto how = writing.find(reference.array());
    const bool isOldValue = how != writing.end() && how->second == Writing::ByFold && !reference.isWrite;
    if (how != writing.end() ? !isOldValue
                             : !reference.isWrite && nest.isIrregular(reference, levels) &&
                                   !unsuitable.contains(reference.array()))
      wanted.emplace(reference.asWritten, reference.isWrite);
  }
  if (wanted.empty() || levels.empty() || wanted.size() > mostReferences)
    return writing.empty() ? std::optional(Inspection{}) : std::nullopt;
  Finder finder(nest, levels, writing, own);
  for (const Mention& mention : wanted)
    finder.consider(mention);
  const std::optional<Inspection> found = finder.finish(wanted);
  return found || !writing.empty() ? found : Inspection{};
}

bool isTooShortToInspect(const Nest& nest, const Inspection& inspection, const Extent& extent,
                         const Block& procedure) {
  constexpr std::int64_t mostIterations = 8;
  const Stmt& outermost = nest.levels[0].statement;
  bool isShort = !inspection.empty();
  forEachStmt({outermost}, [&](const Stmt& statement) {
    if (const auto* loop = statement->as<Loop>())
      isShort = isShort && integerValue(tripCount(*loop)).value_or(INT64_MAX) <= mostIterations;
  });
  bool changes = false;
  forEachStmt(isShort ? procedure : Block{}, [&](const Stmt& around) {
    if (around->as<Loop>() && around->extent && around->extent->begin < extent.begin &&
        extent.end <= around->extent->end)
      changes = changes || std::ranges::any_of(writtenBy({around}),
                                               [&](Var v) { return inspection.inputs.contains(v); });
  });
  return changes;
}

} // namespace narabi::distribute
