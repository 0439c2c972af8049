#include "optimize/planner.h"

#include "analysis/liveness.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/outline.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

std::string subjectOf(const Statement& statement) {
  return std::visit(
      [](const auto& kind) -> std::string {
        if constexpr (requires { kind.subject; })
          return kind.subject;
        return "";
      },
      statement.kind);
}

class Planner {
public:
  Planner(const Procedure& procedure, const Settings& settings, const std::string& namePrefix, Plan& plan)
      : procedure(procedure), settings(settings), namePrefix(namePrefix), plan(plan) {}

  void run() {
    const std::size_t first = plan.decisions.size();
    list(procedure.body, 0, std::nullopt);
    if (first == plan.decisions.size())
      return;
    if (settings.disabledBecause.empty() && !procedure.obstacle) {
      everywhereLive = analysis::alwaysLive(procedure.body);
      visit(procedure.body, {});
      return;
    }
    for (std::size_t i = first; i < plan.decisions.size(); ++i)
      record(plan.decisions[i],
             settings.disabledBecause.empty()
                 ? Obstacle{"The procedure is left as it is, because " + procedure.obstacle->reason + ".",
                            procedure.obstacle->advice}
                 : Obstacle{settings.disabledBecause, ""});
  }

private:
  /// Opens a decision for each loop and array statement. The loops that stand for the latter share its own.
  void list(const Block& block, int depth, std::optional<std::size_t> group) {
    for (const Stmt& statement : block) {
      const std::string subject = subjectOf(*statement);
      std::optional<std::size_t> decision = group;
      if (!subject.empty() && !group) {
        decision = decisionOf[statement.get()] = plan.decisions.size();
        plan.decisions.push_back({statement->location, procedure.name, subject, depth});
      }
      if (const auto* loop = statement->as<Loop>(); loop && decision)
        loops[{loop->index->id, statement->location.line}] = *decision;
      const bool isGroup = statement->as<Group>() != nullptr;
      for (const Block* child : childrenOf(*statement))
        list(*child, depth + (subject.empty() || isGroup ? 0 : 1), isGroup ? decision : group);
    }
  }

  Decision* find(const Stmt& statement) {
    if (decisionOf.contains(statement.get()))
      return &plan.decisions[decisionOf[statement.get()]];
    const auto* loop = statement->as<Loop>();
    const auto found = loop ? loops.find({loop->index->id, statement->location.line}) : loops.end();
    return found == loops.end() ? nullptr : &plan.decisions[found->second];
  }

  static void record(Decision& decision, const Obstacle& obstacle) {
    addOnce(decision.obstacles, obstacle.reason);
    addOnce(decision.advice, obstacle.advice);
  }

  void record(const std::vector<Note>& notes) {
    for (const Note& note : notes)
      if (Decision* decision = find(note.loop)) {
        const std::array lists = {&decision->actions, &decision->guards, &decision->obstacles,
                                  &decision->advice};
        addOnce(*lists[static_cast<int>(note.kind)], note.sentence);
        addOnce(decision->techniques, note.technique);
      }
  }

  void visit(const Block& block, const VarSet& liveAfter) {
    const std::vector<VarSet> live = analysis::liveAfterEach(block, liveAfter);
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Stmt& statement = block[i];
      Decision* decision = decisionOf.contains(statement.get()) ? find(statement) : nullptr;
      if (const auto* opaque = statement->as<Opaque>(); opaque && decision)
        record(*decision,
               {"It is left as it is, because " + opaque->obstacle.reason + ".", opaque->obstacle.advice});
      else if (decision && !statement->extent)
        record(*decision, {"It cannot be replaced apart from the statement around it.", ""});
      else if (decision && replace(statement, live[i], *decision))
        continue;
      if (!statement->as<Group>())
        for (const Block* child : childrenOf(*statement))
          visit(*child, analysis::liveAtEndOfChildren(statement, live[i]));
    }
  }

  /// True if the statements inside `site` need no attention of their own.
  bool replace(const Stmt& site, const VarSet& locallyLive, Decision& decision) {
    if (const auto obstacle = obstacleTo(site, settings)) {
      record(decision, *obstacle);
      return false;
    }
    const VarSet live = liveScalarsOf(site, locallyLive, everywhereLive);
    Context context{settings};
    std::optional<Outlined> outlined;
    try {
      outlined = outlineStatement(site, live, namePrefix + std::to_string(plan.outlines.size() + 1), context);
    } catch (const std::length_error& error) {
      record(decision, {std::string("It is past the budget for analysis: ") + error.what() + ".",
                        "Split it into smaller loops."});
      return false;
    }
    record(context.notes);
    if (!outlined) {
      if (decision.obstacles.empty())
        record(decision, {"The back end's own code is as good as a kernel would be.", ""});
      return false;
    }
    outlined->outline.entry.purpose = decision.subject + " in " + procedure.name;
    plan.outlines.push_back(outlined->outline);
    describeInner(site, decision);
    return !outlined->isConditional;
  }

  void describeInner(const Stmt& site, const Decision& outer) {
    forEachStmt({site}, [&](const Stmt& statement) {
      Decision* decision = decisionOf.contains(statement.get()) ? find(statement) : nullptr;
      if (!decision || !decision->actions.empty())
        return;
      const bool vector = !decision->techniques.empty();
      const std::string where =
          decision == &outer ? "a kernel" : "the kernel of line " + std::to_string(outer.location.line);
      decision->actions.push_back("It runs in " + where +
                                  (vector ? ", on the CPU's widest vectors." : ", in its own order."));
    });
  }

  const Procedure& procedure;
  const Settings& settings;
  const std::string& namePrefix;
  Plan& plan;
  VarSet everywhereLive;
  std::map<const Statement*, std::size_t> decisionOf;
  std::map<std::pair<int, int>, std::size_t> loops; ///< By index and line, which rewriting keeps.
};

} // namespace

Plan plan(const Program& program, const Settings& settings, const std::string& namePrefix) {
  Plan result;
  if (program.obstacle) {
    Decision& decision = result.decisions.emplace_back(Decision{program.location, "", "file"});
    decision.obstacles = {"It is compiled as it stands, because " + program.obstacle->reason + "."};
    addOnce(decision.advice, program.obstacle->advice);
  }
  for (const Procedure& procedure : program.procedures)
    Planner(procedure, settings, namePrefix, result).run();
  return result;
}

} // namespace narabi::optimize
