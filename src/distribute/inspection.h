// Which references of a nest an inspector follows, in what order, and what it depends on.
#pragma once

#include "distribute/nest.h"
#include "distribute/slice.h"

namespace narabi::distribute {

/// How an array with irregular references is written.
enum class Writing { ByFold, ByStore };

struct Inspection {
  /// An access with a stage, as the runtime has it. A stage needs only what earlier ones have fetched.
  struct Slot {
    ir::Var array;
    bool isWrite;
    int stage;
    bool operator==(const Slot&) const = default;
  };
  std::vector<Slot> slots;
  std::map<Mention, std::size_t> slotOf;
  std::set<Mention> stores; ///< Those that write by store, and so must be known exactly.

  ir::VarSet inputs;   ///< The scalars and arrays that the subscripts depend on.
  ir::VarSet counters; ///< Integers among those that the iterations add to.
  ir::VarSet own;      ///< As in Slice.

  bool empty() const { return slots.empty(); }
  bool follows(const Reference& reference) const {
    return slotOf.contains({reference.asWritten, reference.isWrite});
  }
  /// Of `loop`, which is the nest or a rank's part of it. Stage 0 is for the counters.
  Slice sliceOf(const ir::Stmt& loop, int stage) const;
};

/// Follows as many of the irregular references as it can, other than those to `unsuitable` arrays. Nothing if
/// it cannot follow all references to the arrays in `writing`.
std::optional<Inspection> inspect(const Nest& nest, const std::set<int>& levels,
                                  const ir::VarMap<Writing>& writing, const ir::VarSet& unsuitable,
                                  const ir::VarSet& own);

/// Whether the nest has only a few iterations, and a loop around it in `procedure` keeps changing its
/// pattern.
bool isTooShortToInspect(const Nest& nest, const Inspection& inspection, const ir::Extent& extent,
                         const ir::Block& procedure);

} // namespace narabi::distribute
