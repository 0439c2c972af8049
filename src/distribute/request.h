// The calls that generated code makes of the cluster runtime.
#pragma once

#include "distribute/partition.h"
#include "ir/cluster.h"

namespace narabi::distribute {

/// The levels whose indices the runtime deals out, outermost first.
std::vector<int> dealtLevels(const Partition& partition);

ir::Stmt beginNest(const Nest& nest, const Partition& partition, std::int64_t site, ir::Var strips);
/// Makes what `nest` reads current on all ranks. Empty if it reads nothing that may be spread.
ir::Block fetchForAll(const Nest& nest, std::int64_t site);

/// For a statement that all ranks run. Needs `guardsFor` its array.
ir::Stmt satisfy(const ir::Need& need);
/// The conditions under which `array` can be named, and, if `described`, be described to the runtime.
std::vector<std::string> guardsFor(ir::Var array, bool described);

/// A call whose arguments are the `count` and `scalars` of `places`, and then `last`, if that is set.
ir::Stmt callWithScalars(const std::string& name, const std::vector<ir::Expr>& places,
                         ir::Expr last = nullptr);

/// Copies of scalars for the runtime to work on. To give away the address of a scalar itself would keep it in
/// memory in every loop.
class Parcel {
public:
  explicit Parcel(const ir::VarSet& scalars);

  /// Calls an entry that may read and set the scalars.
  ir::Block through(const std::string& entry, ir::Expr last = nullptr) const;

private:
  std::vector<ir::Expr> places;
  ir::Block pack, unpack;
};

} // namespace narabi::distribute
