// Which loops of a nest are shared among the ranks, and how what it computes comes together again.
#pragma once

#include "analysis/folds.h"
#include "distribute/description.h"
#include "distribute/inspection.h"
#include "optimize/settings.h"

namespace narabi::distribute {

struct Partition {
  enum class Order {
    Any,
    ReadsFirst, ///< An array statement that overwrites what it reads: a rank stores once it has computed all.
    Pipeline,   ///< A rank waits for what the ranks before it write.
  };

  std::optional<Reference> home; ///< With none, the outermost loop is cut into blocks.
  std::set<int> levels;
  Order order = Order::Any;
  int stripped = -1;
  std::set<int> stepping =
      {}; ///< The levels at which a rank's indices may have gaps, and one loop take them.
  ir::VarMap<analysis::Fold::Kind>
      folded;           ///< Arrays that are only folded into, in the same places on several ranks.
  ir::VarSet scattered; ///< Arrays that are written where the inspector finds, by a fold or not.
  ir::VarSet inTurn;    ///< Arrays whose elements go from rank to rank, to be updated in the loop's order.
  ir::VarSet fresh;     ///< Arrays of which each rank has its own.
  Inspection inspection;
  analysis::Recurrences scalars;
  std::vector<analysis::Fold> scans; ///< Among `scalars` these count as last values.
  bool inAnyOrder = false;           ///< Even on one rank.
  bool overlaps = false;             ///< The interior may run while messages travel.
  bool relays = false;               ///< Scalars go from rank to rank, in the loop's order.
  std::vector<ir::Expr> conditions;
};

/// Fails, saying why in `obstacle`, if every rank must run all of the nest. `procedure` is the body around
/// it.
std::optional<Partition> partition(const Nest& nest, const ir::VarSet& liveAfter, const ir::Block& procedure,
                                   const optimize::Settings& settings, std::string& obstacle);

/// The levels that step through the distributed dimensions of `home`. Nothing if that leaves one rank with
/// elements of others and nothing shared.
std::optional<std::set<int>> levelsOf(const Nest& nest, const Reference& home);

/// Whether an iteration finds `reference` on its own rank, whatever the number of ranks.
bool isAtHome(const Nest& nest, const Partition& partition, const Reference& reference);

} // namespace narabi::distribute
