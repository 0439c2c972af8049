#include "distribute/partition.h"

#include "analysis/algebra.h"
#include "analysis/dependences.h"
#include "distribute/combining.h"
#include "distribute/privates.h"
#include "distribute/rank_scans.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/partials.h"
#include "optimize/reasons.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace narabi::distribute {

using namespace ir;
using analysis::Fold;
using Order = Partition::Order;

namespace {

struct Refusal {
  std::string reason;
};

std::optional<std::int64_t> difference(Expr a, Expr b) {
  return a && b ? (Polynomial(a) - Polynomial(b)).constant() : std::nullopt;
}

class Attempt {
public:
  Attempt(const Nest& nest, const VarSet& liveAfter, const Block& procedure,
          const optimize::Settings& settings, const std::optional<Reference>& home, std::set<int> levels)
      : nest(nest), live(liveAfter), procedure(procedure), settings(settings),
        result{home, std::move(levels)} {}

  Partition run() {
    noteAssertions();
    for (const Reference& reference : nest.references)
      if (reference.isWrite && !result.fresh.contains(reference.array()) &&
          !writing.contains(reference.array()))
        separateWrites(reference);
    orderRanks();
    planInspection();
    gatherScalars();
    return result;
  }

private:
  /// The dimension in which one level's index keeps the ranks' writes to an array apart, and what one
  /// iteration may write there.
  struct Territory {
    int dimension;
    Span span;
  };

  int deepest() const { return result.levels.empty() ? -1 : *result.levels.rbegin(); }

  void noteAssertions() {
    for (int level = 0; level < std::ssize(nest.levels); ++level) {
      const auto& assertion = nest.levels[level].loop().assertion;
      for (Var variable : assertion ? writtenBy(nest.levels[level].loop().body) : VarSet{})
        if (isListed(assertion->fresh, variable) && !variable->isArray())
          live.erase(variable);
        else if (isListed(assertion->fresh, variable) && !variable->placement && level >= deepest())
          result.fresh.insert(variable);
    }
  }

  static bool liesIn(const Span& span, const Span& territory) {
    const auto low = difference(span.least, territory.least);
    const auto high = difference(span.greatest, territory.least);
    return span.level == territory.level && span.coefficient == territory.coefficient && low && high &&
           *low >= 0 && *high < std::abs(territory.coefficient);
  }

  std::optional<Territory> territoryOf(Var array, int level) const {
    std::set<int> kept = result.levels;
    kept.insert(level);
    for (int d = 0; d < array->rank(); ++d) {
      std::vector<Span> spans;
      for (const Reference& reference : nest.references)
        if (reference.isWrite && reference.array() == array)
          spans.push_back(nest.spanOf(reference, d, kept));
      for (const Span& lowest : spans)
        if (lowest.level == level &&
            std::ranges::all_of(spans, [&](const Span& span) { return liesIn(span, lowest); }))
          return Territory{d, lowest};
    }
    return std::nullopt;
  }

  void separateWrites(const Reference& write) {
    Var array = write.array();
    const bool isPlain = array->layout == Variable::Layout::Contiguous || array->spelling.size() == 1;
    const bool isApart =
        std::ranges::all_of(result.levels, [&](int level) { return territoryOf(array, level).has_value(); });
    if (!isApart && isScratch(array, nest, deepest(), procedure)) {
      result.fresh.insert(array);
      return;
    }
    if (!hasKnownSize(array) || !isPlain)
      throw Refusal{quote(array) + " is written, and its extent is not known or not contiguous"};
    const auto mayOverlap = [&](Var other) {
      const auto [less, more] = std::minmax(array->sharing, other->sharing);
      return other != array && other->origin == Variable::Origin::User && !other->local &&
             (less > Variable::Sharing::Argument ||
              (more == Variable::Sharing::Anything && !array->placement && !other->placement &&
               other->isArray()));
    };
    if (!isMapped(array) && std::ranges::any_of(variablesOf({nest.levels[0].statement}), mayOverlap))
      throw Refusal{quote(array) + " is written, and may share its storage with another array"};
    if (!isApart)
      shareWrites(write);
  }

  /// For an array whose elements several ranks may write.
  void shareWrites(const Reference& write) {
    Var array = write.array();
    const bool isHome = result.home && array == result.home->array();
    const bool isIrregular =
        isMapped(array) && !isHome && std::ranges::any_of(nest.references, [&](const Reference& other) {
          return other.isWrite && other.array() == array && nest.isIrregular(other, result.levels);
        });
    // An array statement reads all before it writes, so it folds nothing.
    const auto fold =
        isArrayStatement() && isIrregular ? std::nullopt : onlyFoldOf({nest.levels[0].statement}, array);
    const bool rounds = fold == Fold::Kind::Sum && array->type.isFloating() && !settings.mayReorder();
    if (fold && !isHome && !rounds && settings.uses(optimize::Saving::PartialSums)) {
      result.folded[array] = *fold;
      if (isIrregular)
        writing[array] = Writing::ByFold;
    } else if (rounds && !isHome && settings.uses(optimize::Saving::PartialSums) && canTakeTurns(write)) {
      result.inTurn.insert(array);
    } else if (isIrregular && result.levels == std::set{0} && mayStoreApart(array, rounds)) {
      writing[array] = Writing::ByStore;
    } else {
      throw Refusal{rounds ? "the sums in " + quote(array) + " would round differently in another order"
                           : "iterations on different ranks may write the same element of " + quote(array)};
    }
    if (writing.contains(array))
      result.scattered.insert(array);
  }

  bool isArrayStatement() const { return nest.levels[0].loop().requirement != Loop::Requirement::None; }

  bool isAssertedApart(Var array) const {
    const auto& assertion = nest.levels[0].loop().assertion;
    return assertion && assertion->independent && !isListed(assertion->reductions, array) &&
           !isArrayStatement();
  }

  /// Whether it is likely that no rank reads what another stores. Unless asserted, the inspector makes sure.
  bool mayStoreApart(Var array, bool rounds) const {
    return isAssertedApart(array) || isArrayStatement() ||
           std::ranges::all_of(nest.references, [&](const Reference& load) {
             return load.isWrite || load.array() != array ||
                    (!rounds && std::ranges::any_of(nest.references, [&](const Reference& store) {
                      return store.isWrite && store.asWritten == load.asWritten;
                    }));
           });
  }

  void planInspection() {
    // In a pipeline, what is read of these must wait for the ranks before.
    VarSet unsuitable = result.order == Order::Pipeline ? writtenBy({nest.levels[0].statement}) : VarSet{};
    for (const auto& [array, fold] : result.folded)
      unsuitable.insert(array);
    auto found = inspect(nest, result.levels, writing, unsuitable, result.fresh);
    // A fold needs no inspector, if each rank may have all of the array.
    if (!found &&
        std::erase_if(writing, [](const auto& entry) { return entry.second == Writing::ByFold; }) > 0) {
      std::erase_if(result.scattered, [&](Var array) { return !writing.contains(array); });
      found = inspect(nest, result.levels, writing, unsuitable, result.fresh);
    }
    if (!found)
      throw Refusal{"the subscripts of " + quote(writing.begin()->first) +
                    " depend on what the loop itself computes"};
    result.inspection = std::move(*found);
    if (!result.home && result.inspection.empty())
      throw Refusal{"its subscripts depend on what it computes itself"};
    const auto isLoaded = [&](Var array) {
      return std::ranges::count(result.inspection.slots, array, &Inspection::Slot::array) > 1;
    };
    // The runtime may then have to give all iterations to one rank.
    if (std::ranges::any_of(result.scattered, isLoaded) && !result.inspection.counters.empty())
      throw Refusal{"it reads what it scatters, and its iterations depend on one another"};
  }

  /// Whether the ranks that touch an element of the array can do so one after another.
  bool canTakeTurns(const Reference& write) const {
    Var array = write.array();
    int level = 0;
    while (territoryOf(array, level) && level < deepest())
      ++level;
    const auto isShared = [&](int other) { return other == level || territoryOf(array, other); };
    bool isSameOnAll = true;
    for (int d = 0; d < array->rank(); ++d)
      isSameOnAll = isSameOnAll && nest.spanOf(write, d, result.levels).level != level;
    return isSameOnAll && result.levels.contains(level) && std::ranges::all_of(result.levels, isShared) &&
           nest.levels[0].loop().requirement == Loop::Requirement::None &&
           std::ranges::all_of(nest.references, [&](const Reference& other) {
             return other.array() != array ||
                    (other.asWritten == write.asWritten && other.subscripts == write.subscripts);
           });
  }

  /// Whether only the reading iteration's own rank can have written it.
  bool staysOnRank(Expr asWritten) const {
    Var array = asWritten->variable;
    return result.fresh.contains(array) || result.folded.contains(array) ||
           result.scattered.contains(array) || result.inTurn.contains(array) ||
           std::ranges::all_of(nest.references, [&](const Reference& reference) {
             return reference.asWritten != asWritten || std::ranges::all_of(result.levels, [&](int level) {
                      const Territory territory = *territoryOf(array, level);
                      return liesIn(nest.spanOf(reference, territory.dimension, result.levels),
                                    territory.span);
                    });
           });
  }

  void orderRanks() {
    const VarSet written = writtenBy({nest.levels[0].statement});
    readsFar = std::ranges::any_of(nest.references, [&](const Reference& reference) {
      return written.contains(reference.array()) && !staysOnRank(reference.asWritten);
    });
    if (isArrayStatement())
      return orderArrayStatement();
    const analysis::Dependence* crossing = nullptr;
    for (int level = 0; readsFar && level <= deepest(); ++level) {
      const analysis::Dependences& dependences = analysis::dependencesOf(nest.levels[level].statement);
      for (Expr condition : dependences.conditions) {
        if (!nest.isKnownBefore(condition))
          throw Refusal{"it is not known before it starts whether " + quote(condition) + " holds"};
        result.conditions.push_back(condition);
      }
      for (const analysis::Dependence& dependence : dependences.carried)
        if (dependence.isFlow() && !staysOnRank(dependence.later->asWritten))
          crossing = &dependence;
    }
    if ((crossing || !result.inTurn.empty()) && !makePipeline())
      throw Refusal{crossing ? optimize::describe(*crossing)
                             : "the ranks cannot take turns to update " + quote(*result.inTurn.begin())};
  }

  void orderArrayStatement() {
    bool inOrder = true;
    for (const Level& level : nest.levels) {
      const analysis::Dependences& dependences = analysis::dependencesOf(level.statement);
      const bool single = level.loop().requirement != Loop::Requirement::NoDependence;
      const bool fits =
          dependences.conditions.empty() && std::ranges::all_of(dependences.carried, [&](const auto& d) {
            // The runtime keeps the last of the stores to one element.
            return single &&
                   (d.isAnti() || (d.later->isWrite && result.scattered.contains(d.later->array())));
          });
      if (!fits && !single)
        throw Refusal{"its statements read what one another write"};
      inOrder = inOrder && fits;
    }
    const auto isWrite = &Reference::isWrite;
    const VarSet made = writtenBy(nest.levels.back().loop().body);
    const auto storesBlindly = [&] {
      const Reference& store = *std::ranges::find_if(nest.references, isWrite);
      return std::ranges::any_of(store.asWritten->operands,
                                 [&](Expr subscript) { return mentionsAny(subscript, made); }) ||
             makesCalls({nest.levels[0].statement});
    };
    if (!inOrder && (std::ranges::count_if(nest.references, isWrite) != 1 || !result.folded.empty() ||
                     std::ranges::any_of(nest.levels, [](const Level& level) { return !level.indices; }) ||
                     storesBlindly()))
      throw Refusal{"it needs a temporary copy of an array"};
    result.order = inOrder ? Order::Any : Order::ReadsFirst;
  }

  /// For each reference to a written array, how many iterations away, at each of the first `count` levels,
  /// its element is written. Nothing unless all are constant.
  std::optional<std::vector<std::vector<std::int64_t>>> distances(int count) const {
    std::set<int> all;
    for (int level = 0; level < count; ++level)
      all.insert(level);
    std::vector<std::vector<std::int64_t>> found;
    for (const Reference& write : nest.references)
      for (const Reference& other : nest.references) {
        if (!write.isWrite || other.array() != write.array() || result.fresh.contains(write.array()) ||
            result.inTurn.contains(write.array()))
          continue;
        std::map<int, std::int64_t> byLevel;
        for (int d = 0; d < write.array()->rank(); ++d) {
          const Span a = nest.spanOf(write, d, all);
          const Span b = nest.spanOf(other, d, all);
          const auto gap = difference(b.least, a.least);
          const auto step = a.level < 0 ? std::nullopt : integerValue(nest.levels[a.level].loop().step);
          if (step && gap && a.level == b.level && a.coefficient == b.coefficient && a.least == a.greatest &&
              b.least == b.greatest)
            byLevel[a.level] = *gap * a.coefficient * *step;
        }
        // What only one loop carries keeps its order, wherever that loop stands.
        if (std::ssize(byLevel) == count - 1 &&
            !variablesOf(nest.before(count - 1)).contains(write.array()) &&
            std::ranges::all_of(byLevel, [](const auto& entry) { return entry.second == 0; }))
          continue;
        if (std::ssize(byLevel) != count)
          return std::nullopt;
        std::ranges::copy(std::views::values(byLevel), std::back_inserter(found.emplace_back()));
      }
    return found;
  }

  /// Whether the first `count` loops could be nested in any order.
  bool arePermutable(int count) const {
    const auto all = distances(count);
    return all && std::ranges::all_of(*all, [](const auto& distance) {
             return std::ranges::min(distance) >= 0 || std::ranges::max(distance) <= 0;
           });
  }

  bool makePipeline() {
    result.order = Order::Pipeline;
    if (!result.folded.empty() || !result.scattered.empty())
      return false;
    const int count = std::max(deepest() + 1, std::min(2, static_cast<int>(nest.levels.size())));
    if (!arePermutable(count))
      return result.levels == std::set{0};
    // Without strips, ranks still overlap along a second axis of the grid.
    result.stripped = std::min(1, count - 1);
    for (int level = count - 1; level >= 0; --level)
      if (!result.levels.contains(level))
        result.stripped = level;
    if (count == 1 || !nest.levels[result.stripped].indices ||
        std::ranges::any_of(result.inTurn, [&](Var array) { return !territoryOf(array, result.stripped); }))
      result.stripped = -1;
    return true;
  }

  void gatherScalars() {
    const Stmt& outermost = nest.levels[0].statement;
    for (int level = 0; level < std::ssize(nest.levels); ++level) {
      const bool isLive = live.erase(nest.levels[level].loop().index) != 0;
      if (isLive &&
          !std::ranges::all_of(nest.levels.begin(), nest.levels.begin() + level + 1, [&](const Level& outer) {
            return std::ranges::all_of(expressionsOf(*outer.statement),
                                       [&](Expr e) { return nest.isKnownBefore(e); });
          }))
        throw Refusal{quote(nest.levels[level].loop().index) + " is read after it, and its bounds change"};
    }
    const analysis::Iteration& iteration = analysis::iterationOf(outermost);
    result.scalars = analysis::findRecurrences(iteration.next, iteration.observed, live);
    // With a stride, the last rank's range may hold no iteration.
    if (std::abs(integerValue(nest.levels[0].loop().step).value_or(0)) != 1 || !nest.levels[0].indices)
      for (const auto& [variable, value] : std::exchange(result.scalars.lastValues, {}))
        result.scalars.folds.push_back({.kind = Fold::Kind::Last, .state = {variable}});
    for (const auto& [variable, step] : iteration.inductions)
      result.scalars.folds.push_back({.kind = Fold::Kind::Serial, .state = {variable}});

    const VarSet& counters = result.inspection.counters;
    std::erase_if(result.scalars.folds, [&](const Fold& fold) {
      return fold.state.size() == 1 && counters.contains(fold.state[0]);
    });
    if (result.order == Order::Any && !result.levels.empty() && counters.empty() && !makesCalls({outermost}))
      takeScans();

    VarSet merged;
    bool commutes = result.scalars.lastValues.empty();
    for (const Fold& fold : result.scalars.folds) {
      merged.insert(fold.state.begin(), fold.state.end());
      commutes = commutes && fold.commutes();
      // A rank's own product may leave the range where the whole would not.
      const bool risky =
          fold.onNaN == Fold::OnNaN::Takes || (fold.kind == Fold::Kind::Product && fold.rounds());
      result.relays =
          result.relays || !fold.isReduction() || risky || (fold.rounds() && !settings.mayReorder());
    }
    result.relays = result.relays || !optimize::Partials::canWitness(result.scalars, {outermost});
    // Every rank, and every strip, runs what stands before a shared loop.
    commutes = commutes && std::ranges::none_of(writtenBy(nest.before(std::max(deepest(), result.stripped))),
                                                [&](Var variable) { return merged.contains(variable); });
    if (commutes && !result.relays &&
        std::ranges::all_of(result.levels, [&](int level) { return onlyMerges(level, merged); })) {
      if (result.order == Order::Any && counters.empty() &&
          std::ranges::all_of(writing, [&](const auto& entry) {
            return entry.second == Writing::ByFold || isAssertedApart(entry.first);
          }))
        freeOrder();
      return;
    }
    if (result.relays)
      std::ranges::move(std::exchange(result.scans, {}), std::back_inserter(result.scalars.folds));
    if (deepest() > 0 || result.order == Order::ReadsFirst)
      throw Refusal{"its scalars depend on the order of iterations that lie on different ranks"};
    result.stripped = -1;
  }

  void takeScans() {
    result.scans = scansAcrossRanks(nest.levels[0].statement, live, settings);
    for (const Fold& scan : result.scans) {
      std::erase_if(result.scalars.folds, [&](const Fold& fold) { return fold.state == scan.state; });
      result.scalars.lastValues[scan.state[0]] = read(scan.state[0]);
    }
  }

  /// Lets the runtime choose the iterations' ranks and order, if no array stands in the way.
  void freeOrder() {
    const auto carriesNothing = [&](const Level& level) {
      const analysis::Dependences& dependences = analysis::dependencesOf(level.statement);
      return dependences.conditions.empty() &&
             std::ranges::all_of(dependences.carried, [&](const auto& dependence) {
               return result.fresh.contains(dependence.later->array()) ||
                      result.folded.contains(dependence.later->array());
             });
    };
    result.inAnyOrder =
        !readsFar || std::all_of(nest.levels.begin(), nest.levels.begin() + deepest() + 1, carriesNothing);
    if (!result.inAnyOrder || !result.home)
      return;
    result.overlaps = result.inspection.empty() && settings.uses(optimize::Saving::Overlap) &&
                      std::ranges::any_of(nest.references, [&](const Reference& reference) {
                        return reference.array()->placement && !isAtHome(nest, result, reference);
                      });
    for (const Placement::Axis& axis : possibleAxesOf(result.home->array())) {
      const int level =
          axis.dimension < 0 ? -1 : nest.spanOf(*result.home, axis.dimension, result.levels).level;
      if (axis.format == Placement::Axis::Format::Cyclic && level >= 0 &&
          std::abs(nest.levels[level].loop().step->integer) == 1)
        result.stepping.insert(level);
    }
  }

  /// Whether all that an inner loop carries is merged by the outermost.
  bool onlyMerges(int level, const VarSet& merged) const {
    const analysis::Iteration& iteration = analysis::iterationOf(nest.levels[level].statement);
    const auto inner = analysis::findRecurrences(iteration.next, iteration.observed, merged);
    return iteration.inductions.empty() && std::ranges::all_of(inner.folds, [&](const Fold& fold) {
             return fold.isReduction() && merged.contains(fold.state[0]);
           });
  }

  const Nest& nest;
  VarSet live;
  const Block& procedure;
  const optimize::Settings& settings;
  Partition result;
  VarMap<Writing> writing;
  bool readsFar = false; ///< An iteration may touch what another writes.
};

std::vector<Reference> candidateHomes(const Nest& nest) {
  std::vector<std::string> asked;
  for (const Level& level : nest.levels)
    if (level.loop().assertion)
      asked.push_back(level.loop().assertion->home);
  std::multimap<std::tuple<bool, int, bool>, Reference> ranked;
  for (const Reference& reference : nest.references)
    if (isMapped(reference.array()) && levelsOf(nest, reference))
      ranked.emplace(
          std::tuple(!isListed(asked, reference.array()), -reference.array()->rank(), !reference.isWrite),
          reference);
  std::vector<Reference> homes;
  for (const auto& [rank, reference] : ranked)
    if (std::ranges::count(homes, reference.array(), &Reference::array) == 0)
      homes.push_back(reference);
  return homes;
}

/// Such inner loops do better to be shared than to run on one owner.
bool writesAcrossOwnersInside(const Nest& nest) {
  return containsLoop(nest.levels.back().loop().body) &&
         std::ranges::any_of(nest.references, [&](const Reference& write) {
           return write.isWrite && isMapped(write.array()) && !levelsOf(nest, write);
         });
}

/// Such a procedure does better to share its own loops, unless the program says otherwise.
bool spansRanksInCall(const Nest& nest, const Reference& home, const std::set<int>& levels) {
  const Placement& placement = *home.array()->placement;
  return makesCalls({nest.levels[0].statement}) && !nest.levels[0].loop().assertion &&
         placement.otherAxes.empty() && !home.isSure &&
         std::ranges::any_of(placement.axes, [&](const Placement::Axis& axis) {
           const Span span = axis.dimension < 0 ? Span{} : nest.spanOf(home, axis.dimension, levels);
           return span.level < 0 && span.least != span.greatest;
         });
}

} // namespace

std::optional<std::set<int>> levelsOf(const Nest& nest, const Reference& home) {
  std::set<int> steady;
  for (int level = 0; level < std::ssize(nest.levels); ++level)
    if (integerValue(nest.levels[level].loop().step))
      steady.insert(level);
  std::set<int> levels;
  bool isOnePlace = true;
  for (const Placement::Axis& axis : possibleAxesOf(home.array())) {
    if (axis.dimension < 0)
      continue;
    const Span span = nest.spanOf(home, axis.dimension, steady);
    if (span.level >= 0)
      levels.insert(span.level);
    isOnePlace = isOnePlace && span.least == span.greatest;
  }
  return levels.empty() && !isOnePlace ? std::nullopt : std::optional(levels);
}

std::optional<Partition> partition(const Nest& nest, const VarSet& liveAfter, const Block& procedure,
                                   const optimize::Settings& settings, std::string& obstacle) {
  const auto attempt = [&](const std::optional<Reference>& home,
                           const std::set<int>& levels) -> std::optional<Partition> {
    try {
      return Attempt(nest, liveAfter, procedure, settings, home, levels).run();
    } catch (const Refusal& refusal) {
      obstacle = obstacle.empty() ? refusal.reason : obstacle;
      return std::nullopt;
    }
  };
  const bool isIrregular = nest.levels[0].indices && integerValue(nest.levels[0].loop().step) &&
                           std::ranges::any_of(nest.references, [&](const Reference& reference) {
                             return nest.isIrregular(reference, {0});
                           });
  std::vector<Reference> lastResorts;
  for (const Reference& home : candidateHomes(nest)) {
    std::set<int> levels = *levelsOf(nest, home);
    if (levels.empty() && writesAcrossOwnersInside(nest))
      continue;
    // An inner loop with no known bounds, as over a sparse row, is better followed by the inspector.
    if (isIrregular && (levels.empty() || !nest.levels[*levels.begin()].indices)) {
      lastResorts.push_back(home);
      continue;
    }
    if (spansRanksInCall(nest, home, levels))
      continue;
    for (;; levels.erase(*levels.rbegin())) {
      if (auto found = attempt(home, levels))
        return found;
      if (levels.size() <= 1)
        break;
    }
  }
  // Ranks that take turns at an outer loop, such as one over time, gain less than by sharing those inside it.
  if (auto found = isIrregular ? attempt(std::nullopt, {0}) : std::nullopt;
      found && (found->order != Order::Pipeline || !containsLoop(nest.levels[0].loop().body)))
    return found;
  for (const Reference& home : lastResorts)
    if (auto found = attempt(home, *levelsOf(nest, home)))
      return found;
  if (obstacle.empty())
    obstacle = "none of its outer loops steps through a distributed dimension";
  return std::nullopt;
}

bool isAtHome(const Nest& nest, const Partition& partition, const Reference& reference) {
  const auto& placement = reference.array()->placement;
  if (!placement || !partition.home)
    return false;
  const Placement& home = *partition.home->array()->placement;
  return std::ranges::equal(
      placement->axes, home.axes, [&](Placement::Axis own, const Placement::Axis& theirs) {
        const int dimension = std::exchange(own.dimension, theirs.dimension);
        return own == theirs && (dimension < 0 || theirs.dimension < 0
                                     ? dimension == theirs.dimension
                                     : nest.spanOf(reference, dimension, partition.levels) ==
                                           nest.spanOf(*partition.home, theirs.dimension, partition.levels));
      });
}

} // namespace narabi::distribute
