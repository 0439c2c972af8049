#include "optimize/outline.h"

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/cost.h"
#include "optimize/eligibility.h"
#include "optimize/launch.h"
#include "optimize/prepare.h"
#include "optimize/storage.h"
#include "optimize/vectorise.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

// The least work, in operations, for which a kernel beats the statement as it stands.
constexpr std::int64_t workForThreads = 60000;
constexpr std::int64_t workForWiderVectors = 3000;
constexpr std::int64_t workForFirstVectors = 500;

// In iterations. A loop of unknown length pays for more tests before its lanes start.
constexpr std::int64_t shortestInline = 10;
constexpr std::int64_t shortestVariableInline = 16;
constexpr std::int64_t longestInline = 128;
constexpr int largestInlineBody = 12;

/// `work` is at least `least`.
Expr isAtLeast(const std::vector<Work>& work, std::int64_t least) {
  Expr total = integer(0);
  const auto variable = std::ranges::count_if(work, [](const Work& part) { return !part.trips.empty(); });
  for (const Work& part : work)
    least -= part.trips.empty() ? part.operations : 0;
  if (least <= 0)
    return logical(true);
  for (const Work& part : work) {
    if (part.trips.empty() || part.operations == 0)
      continue;
    Expr product = integer(variable == 1 ? 1 : part.operations);
    for (Expr trips : part.trips)
      product = multiply(product, trips);
    total = add(total, product);
    if (variable == 1)
      least = (least + part.operations - 1) / part.operations;
  }
  return binary(Op::GreaterEqual, total, integer(least));
}

class Outliner {
public:
  Outliner(const Stmt& site, const VarSet& liveAfter, const std::string& name, Context& context)
      : site(site), flat(flatten({site})),
        wrapper(doLoop(temporary("once", indexType), integer(0), integer(0), flat)),
        whole(analysis::iterationOf(wrapper)), live(liveAfter), context(context) {
    result.outline = {.extent = *site->extent, .location = site->location};
    result.outline.entry = {.name = name, .location = site->location};
  }

  std::optional<Outlined> run() {
    Outline& outline = result.outline;
    const Block prepared = prepare({site}, live);
    const Storage storage(whole, flat);
    outline.entry.body = storage.guards();
    append(outline.entry.body, launchLoops(prepared, live));
    const std::int64_t least = leastWork();
    if (least == 0)
      return std::nullopt;
    outline.worthwhile = context.settings.ignoreCost ? logical(true) : isAtLeast(innerWork(whole), least);
    if (!context.settings.ignoreCost)
      addInlineVersion(prepared);
    if (isLogical(outline.worthwhile, false) && outline.inlineBody.empty()) {
      context.note(site, Note::Kind::Obstacle, "It does too little work to gain from a kernel.");
      return std::nullopt;
    }
    if (isLogical(outline.worthwhile, false)) {
      std::erase_if(context.notes, [](const Note& note) { return note.technique == "threads"; });
    } else {
      if (!isLogical(outline.worthwhile, true))
        context.note(site, Note::Kind::Guard, "There is enough work: " + quote(outline.worthwhile) + ".");
      for (const std::string& sentence : storage.guardDescriptions())
        context.note(site, Note::Kind::Guard, sentence);
    }
    storage.close(outline, live);
    gatherConditions();
    return result;
  }

private:
  Block launchLoops(const Block& block, const VarSet& liveAfter) {
    const std::vector<VarSet> liveAt = analysis::liveAfterEach(block, liveAfter);
    Block code;
    for (std::size_t i = 0; i < block.size(); ++i) {
      const auto* loop = block[i]->as<Loop>();
      if (!loop) {
        code.push_back(
            mapChildren(block[i], [&](const Block& child) { return launchLoops(child, liveAt[i]); }));
      } else if (loop->cold || (site->as<Group>() && !containsLoop(loop->body) &&
                                integerValue(tripCount(*loop)).value_or(8) < 8)) {
        code.push_back(block[i]);
      } else {
        std::vector<Routine>& kernels = result.outline.kernels;
        const std::string name =
            result.outline.entry.name + "_loop" + (kernels.empty() ? "" : std::to_string(kernels.size() + 1));
        Launch launched =
            launch(block[i], liveAt[i], name, arraysOf(writtenBy({block[i]})).empty() && !hasStored, context);
        append(code, launched.code);
        kernels.push_back(launched.kernel);
        isThreaded = isThreaded || launched.isThreaded;
        isVectorisable = isVectorisable || launched.isVectorisable;
        result.isConditional = result.isConditional || launched.isConditional;
      }
      hasStored = hasStored || !arraysOf(writtenBy({block[i]})).empty();
    }
    return code;
  }

  /// 0 if no amount of work would do.
  std::int64_t leastWork() const {
    // The loops inside a serial nest do better as kernels of their own, which can have threads.
    const auto* loop = site->as<Loop>();
    if (loop && containsLoop(loop->body) && (!isThreaded || hasTooFewIterations(*loop))) {
      const bool ownGain = std::ranges::any_of(context.notes, [&](const Note& note) {
        return note.technique == "across" && note.loop->as<Loop>()->index == loop->index;
      });
      if (!ownGain)
        return 0;
    }
    std::int64_t least = isThreaded ? workForThreads : 0;
    auto offer = [&](std::int64_t work) { least = least == 0 ? work : std::min(least, work); };
    if (isVectorisable && !(context.settings.userVectorises && context.settings.userNamedCpu))
      offer(context.settings.userVectorises ? workForWiderVectors : workForFirstVectors);
    if (context.breakEven > 0) {
      std::int64_t operations = 0;
      for (const analysis::InnerLoop& inner : whole.innerLoops)
        operations = std::max<std::int64_t>(operations, inner.loop->cold ? 0 : operationsOf(*inner.loop));
      offer(context.breakEven * operations * (whole.innerLoops.size() > 1 && loop ? 2 : 1));
    }
    return least;
  }

  bool hasTooFewIterations(const Loop& loop) const {
    return !context.settings.ignoreCost && integerValue(tripCount(loop)).value_or(4) < 4;
  }

  /// Short reductions cannot afford a call, so they get a few lanes in the user's own text.
  void addInlineVersion(const Block& prepared) {
    Outline& outline = result.outline;
    const auto isLoop = [](const Stmt& statement) { return statement->as<Loop>() != nullptr; };
    const auto found = std::ranges::find_if(prepared, isLoop);
    const VarSet variables = variablesOf(flat);
    if (std::ranges::count_if(prepared, isLoop) != 1 || !arraysOf(writtenBy({*found})).empty() ||
        std::ranges::any_of(variables, [&](Var v) {
          return v->sharing == Variable::Sharing::Anything ||
                 (v->sharing == Variable::Sharing::Target && writtenBy(flat).contains(v));
        }))
      return;
    const std::size_t place = found - prepared.begin();
    const VarSet liveAfterLoop = analysis::liveAfterEach(prepared, live)[place];
    const auto flow = analysis::dataflowOf(*found, liveAfterLoop);
    auto job = flow ? asLaneJob(*flow, context) : std::nullopt;
    if (!job || operationsOf(*(*found)->as<Loop>()) > largestInlineBody ||
        std::ranges::any_of(job->folds, [](const auto& fold) {
          return fold.kind != analysis::Fold::Kind::Sum || !fold.rounds() ||
                 anyNode(fold.term, [](Expr node) { return node->op == Op::Select; });
        }))
      return;
    const std::int64_t operations = operationsOf(*(*found)->as<Loop>());
    Expr isLong = isAtLeast(innerWork(whole), longestInline * operations);
    Expr isLongEnough =
        isAtLeast(innerWork(whole),
                  (isLong->op == Op::Constant ? shortestInline : shortestVariableInline) * operations);
    if (isLogical(isLong, true) || isLogical(isLongEnough, false))
      return;
    outline.worthwhile = isLong;
    outline.inlineWorthwhile = isLongEnough;
    job->unrolled = true;
    job->doubt = temporary("doubt", logicalType);
    Block code = {assign(job->doubt, logical(false))};
    code.insert(code.end(), prepared.begin(), found);
    append(code, emitLanes(*job));
    Block rest = finalValues(*found, liveAfterLoop);
    rest.insert(rest.end(), found + 1, prepared.end());
    outline.inlineSucceeded = logicalNot(read(job->doubt));
    code.push_back(ifThen(outline.inlineSucceeded, rest));

    Substitution copies;
    const VarSet exposed = analysis::exposedIn(code);
    for (Var variable : writtenBy(code)) {
      if (variable->isArray() ||
          (variable->origin != Variable::Origin::User && variable != outline.extent.result))
        continue;
      Var copy = temporary(variable->name, variable->type);
      copies[read(variable)] = read(copy);
      if (exposed.contains(variable))
        outline.inlineBody.push_back(assign(copy, read(variable)));
      if (live.contains(variable))
        outline.inlineResults[variable] = copy;
    }
    append(outline.inlineBody, substitute(code, copies));
    context.did(site, "inline", "When it is short, it runs in one vector's lanes in place, with no call.");
  }

  void gatherConditions() {
    Outline& outline = result.outline;
    outline.assumptions = assumptionsOf(site);
    const VarSet variables = variablesAndSelectorsOf(site);
    for (Var variable : variables)
      for (const std::string& condition : variable->availability)
        addOnce(outline.availability, condition);
    const auto needsCare = [](Var v) { return v->fragile || !v->availability.empty(); };
    Expr runs = isAtLeast(innerWork(whole), 1);
    outline.runs = std::ranges::any_of(variables, &Variable::fragile) &&
                           std::ranges::none_of(variablesOf(runs), needsCare)
                       ? runs
                       : logical(true);
    outline.precondition = logical(true);
    for (Expr condition : preconditionsOf(site))
      outline.precondition = both(outline.precondition, condition);
  }

  const Stmt& site;
  const Block flat;
  const Stmt wrapper;
  const analysis::Iteration& whole;
  const VarSet& live;
  Context& context;
  Outlined result;
  bool hasStored = false;
  bool isThreaded = false;
  bool isVectorisable = false;
};

} // namespace

std::optional<Outlined> outlineStatement(const Stmt& site, const VarSet& liveAfter, const std::string& name,
                                         Context& context) {
  auto outlined = Outliner(site, liveAfter, name, context).run();
  if (!outlined)
    std::erase_if(context.notes, [](const Note& note) {
      return note.kind == Note::Kind::Action || note.kind == Note::Kind::Guard;
    });
  return outlined;
}

} // namespace narabi::optimize
