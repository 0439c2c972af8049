// The calls that generated code makes of the cluster runtime for a nest.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

/// The levels whose indices the runtime deals out, outermost first.
std::vector<int> dealtLevels(const Partition& partition);

/// Unless it `writes`, it shares out the same iterations for a pass that only reads.
ir::Block beginNest(const Nest& nest, const Partition& partition, std::int64_t site, ir::Var strips,
                    bool writes = true);
ir::Block beginInspectedNest(const Nest& nest, const Partition& partition, std::int64_t site);

/// Makes what `nest` reads current on all ranks. Empty if it reads nothing that may be spread.
ir::Block fetchForAll(const Nest& nest, std::int64_t site);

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
