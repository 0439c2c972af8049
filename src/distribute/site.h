// The code that stands for one statement of the source, or for a few neighbours.
#pragma once

#include "distribute/backlog.h"
#include "distribute/run_ahead.h"
#include "ir/cluster.h"

namespace narabi::distribute {

/// Of the group that makes one site of neighbours.
inline constexpr const char* joinedSubject = "neighbours";

/// Where a statement stands.
struct Setting {
  const optimize::Settings& settings;
  std::int64_t nextId; ///< For the runtime's sites.
  ir::VarSet everywhereLive;
  const ir::Block* procedure = nullptr; ///< Its whole body.
  Path path;
  bool followsPipeline =
      false; ///< One has run since the loop around it began an iteration, and nothing has drained it.
};

class Site {
public:
  Site(const ir::Stmt& site, const ir::VarSet& locallyLive, Setting& setting, ir::Decision decision);

  /// Whether the code means what the statement does, even if all ranks run it.
  bool isFaithful() const { return !isUnfaithful; }
  ir::Preamble preamble() const;

  ir::Decision decision;
  int sharedNests = 0;
  int collectives = 0; ///< Those for merges, which others could share.
  bool hasPipeline = false;
  bool inspects = false;

private:
  /// These add to `body`, or to the backlog.
  void translate(const ir::Block& block, const ir::VarSet& liveAfter, const ir::Stmt& owner, bool mayRewrite);
  void translateBranch(const ir::Stmt& statement, const ir::VarSet& live, bool mayRewrite);
  void translateLoop(const ir::Stmt& statement, const ir::VarSet& live, bool mayRewrite);
  void share(const Nest& nest, const Partition& partition, const ir::VarSet& live);
  void add(const ir::Stmt& statement, const ir::Block& itsCode);
  void flush();
  void reportInspection(const Partition& partition);

  ir::Block rewrite(const ir::Stmt& loop, const ir::VarSet& live);
  ir::Block fetchAll(const ir::Block& block);
  void report(const Nest& nest, const Partition& partition, bool runsAhead);

  const ir::Stmt site;
  Setting& setting;
  ir::Block body;
  Backlog backlog;
  std::vector<ir::Expr> conditions;
  ir::VarSet written;
  ir::VarSet contiguous;     ///< Arrays that the inspector takes to be.
  ir::VarSet changed;        ///< Guarded arrays that have been written since the runtime was last told.
  bool isUnfaithful = false; ///< `body` holds loops that do not mean what their array statement does.
  bool namesMore = false;    ///< `body` has scalars that the site's extent does not list.
  bool mayRunAhead;
};

/// Whether it is a loop whose condition is known. It may be null.
bool repeats(const ir::Stmt& statement);

/// The arrays that may be spread.
ir::VarSet watchedIn(const ir::Block& block);

} // namespace narabi::distribute
