// Which way the results of a nest can still move, while some ranks have not added their shares.
#pragma once

#include "distribute/partition.h"

namespace narabi::distribute {

class Trends {
public:
  Trends(const Nest& nest, const Partition& partition);

  /// Tests, on partial results, that a condition is sure to be true, or false, of the whole ones.
  struct Outcome {
    ir::Expr isTrue, isFalse;
  };
  Outcome outcomeOf(ir::Expr condition) const;

private:
  struct Trend {
    bool rises; ///< A logical value rises to true.
    bool mayBecomeNaN;
    ir::Expr provided; ///< It holds only if this does.
  };
  std::optional<Trend> trendOf(ir::Expr value) const;
  bool isFinal(ir::Expr value) const;
  Outcome compare(ir::Expr comparison) const;

  ir::VarSet results;
  ir::VarMap<Trend> trends;
};

} // namespace narabi::distribute
