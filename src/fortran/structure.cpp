#include "fortran/structure.h"

#include "ir/build.h"
#include "ir/traverse.h"

namespace narabi::fortran {

using namespace ir;

namespace {

/// A jump sets its label's flag, and statements are skipped while a flag is set.
class Structurer {
public:
  using Labels = std::set<std::int64_t>;

  explicit Structurer(const std::map<std::int64_t, int>& references) : references(references) {}

  /// `pending` receives the labels that control may be heading for at the block's end.
  Block convert(const Block& block, Labels& pending) {
    Block result;
    Block guarded;
    Labels guard;
    auto flush = [&] {
      Expr runs = logical(true);
      for (const std::int64_t label : guard)
        runs = both(runs, logicalNot(read(flags.at(label))));
      if (guard.empty())
        append(result, guarded);
      else if (!guarded.empty())
        result.push_back(makeStmt(If{runs, guarded}, guarded.front()->location));
      guarded.clear();
      guard = pending;
    };
    for (const Stmt& statement : block) {
      Labels taken;
      if (const auto* label = statement->as<Label>())
        arrive(label->label, pending);
      else
        guarded.push_back(convert(statement, taken));
      pending.insert(taken.begin(), taken.end());
      if (pending != guard || !taken.empty())
        flush();
    }
    flush();
    return result;
  }

  std::map<std::int64_t, Var> flags;
  bool failed = false;

private:
  Stmt convert(const Stmt& statement, Labels& taken) {
    if (const auto* jump = statement->as<Jump>()) {
      Var& flag = flags[jump->label];
      flag = flag ? flag : temporary("skip", logicalType);
      taken.insert(jump->label);
      ++seen[jump->label];
      return assign(flag, logical(true), statement->location);
    }
    if (const auto* branch = statement->as<If>()) {
      Labels other;
      If converted{branch->condition, convert(branch->whenTrue, taken), convert(branch->whenFalse, other)};
      taken.insert(other.begin(), other.end());
      return replaceKind(statement, std::move(converted));
    }
    return statement;
  }

  void arrive(std::int64_t label, Labels& pending) {
    const auto total = references.find(label);
    failed = failed || pending.erase(label) == 0 || total == references.end() || seen[label] != total->second;
  }

  const std::map<std::int64_t, int>& references;
  std::map<std::int64_t, int> seen;
};

} // namespace

Block structureJumps(const Block& body, const std::map<std::int64_t, int>& references) {
  Structurer structurer(references);
  Structurer::Labels pending;
  const Block converted = structurer.convert(body, pending);
  if (structurer.failed || !pending.empty())
    return body;
  Block result;
  for (const auto& [label, flag] : structurer.flags)
    result.push_back(assign(flag, logical(false), body.front()->location));
  append(result, converted);
  return result;
}

} // namespace narabi::fortran
