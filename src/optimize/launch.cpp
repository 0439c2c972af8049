#include "optimize/launch.h"

#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/polynomial.h"
#include "ir/print.h"
#include "ir/traverse.h"
#include "optimize/assertions.h"
#include "optimize/cost.h"
#include "optimize/fences.h"
#include "optimize/partials.h"
#include "optimize/reasons.h"
#include "optimize/stages.h"
#include "optimize/vectorise.h"

#include "narabi.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;
using analysis::Fold;

namespace {

/// In vector code. Bounds that hold for every iteration overstate the work of an uneven loop.
const char* const cyclesPerOperation = "0.16";
const char* const cyclesPerUnevenOperation = "0.08";

enum TeamField : std::int64_t { Level, Threads, Chunks };

bool backEndVectorises(const Stmt& loop) {
  const analysis::Iteration& iteration = analysis::iterationOf(loop);
  const auto& carried = analysis::dependencesOf(loop).carried;
  const auto folds = analysis::findRecurrences(iteration.next, iteration.observed, iteration.varying).folds;
  return folds.empty() &&
         std::ranges::all_of(carried,
                             [](const auto& d) { return d.distance && (d.isAnti() || *d.distance > 8); }) &&
         std::ranges::all_of(variablesOf({loop}), [](Var v) { return isVectorType(v->type); }) &&
         std::ranges::any_of(iteration.accesses, [&](const auto& a) {
           return isContiguousAlong(a.element, iteration.counter.variable);
         });
}

/// Whether vector code may do floating-point operations that a condition would have skipped.
bool maySpeculate(const Block& block, bool conditional = false) {
  auto mayRaise = [](Expr node) {
    return node->op != Op::Element && node->op != Op::Negate && node->op != Op::Parentheses &&
           !isIntrinsic(node, "abs") &&
           std::ranges::any_of(node->operands, [](Expr operand) { return operand->type.isFloating(); });
  };
  return std::ranges::any_of(block, [&](const Stmt& statement) {
    return std::ranges::any_of(expressionsOf(*statement),
                               [&](Expr value) {
                                 return anyNode(value, [&](Expr node) {
                                   return (conditional && mayRaise(node)) ||
                                          (isIntrinsic(node, "merge") &&
                                           (anyNode((*node)[0], mayRaise) || anyNode((*node)[1], mayRaise)));
                                 });
                               }) ||
           std::ranges::any_of(childrenOf(*statement), [&](const Block* child) {
             const bool cold = statement->as<Loop>() && statement->as<Loop>()->cold;
             return !cold && maySpeculate(*child, conditional || statement->as<If>());
           });
  });
}

class Launcher {
public:
  Launcher(const Stmt& statement, const VarSet& live, const std::string& name, bool mayGiveUp,
           Context& context)
      : statement(statement), loop(*statement->as<Loop>()), iteration(analysis::iterationOf(statement)),
        live(live), context(context), mayGiveUp(mayGiveUp) {
    result.kernel = {.name = name, .location = statement->location};
  }

  Launch run() {
    context.doubt = nullptr;
    context.granule = 1;
    result.code = {assign(trips, iteration.counter.trips), giveUpIf(less(read(trips), integer(1)))};
    const auto recurrences = analysis::findRecurrences(iteration.next, iteration.observed, live);
    if (areIndependent(recurrences.folds) && Partials::canWitness(recurrences, loop.body))
      runApart(recurrences);
    else if (!runInStages())
      runWhole();
    append(result.code, finalValues(statement, live));
    for (const Stmt& inner : vectorisableLoops()) {
      result.isVectorisable = true;
      context.did(inner, "vector", "");
    }
    return std::move(result);
  }

private:
  static Stmt giveUpIf(Expr condition) { return ifThen(condition, {makeStmt(Return{})}); }

  Block vectorisableLoops() const {
    Block loops;
    forEachStmt({statement}, [&](const Stmt& inner) {
      if (inner->as<Loop>() && !containsLoop(inner->as<Loop>()->body) && backEndVectorises(inner))
        loops.push_back(inner);
    });
    return loops;
  }

  Expr field(TeamField which) const { return element(team, {integer(which)}); }

  bool areIndependent(const std::vector<Fold>& folds) const {
    const auto flow = analysis::dataflowOf(statement, live);
    const bool watchesNaN = mayGiveUp && flow && asLaneJob(*flow, context);
    return std::ranges::all_of(analysis::dependencesOf(statement).carried,
                               [&](const auto& d) { return privateArrays.contains(d.earlier->array()); }) &&
           !loop.settled && std::ranges::all_of(folds, [&](const Fold& fold) {
             // A chunk's product may underflow, and a NaN may wipe out a maximum, where the whole would not.
             const bool risky = fold.kind == Fold::Kind::Product && fold.rounds();
             return fold.isReduction() && (!fold.rounds() || context.mayReorder()) && (!risky || mayGiveUp) &&
                    (fold.onNaN != Fold::OnNaN::Takes || watchesNaN);
           });
  }

  void require(const std::vector<Expr>& conditions) {
    for (Expr condition : conditions) {
      result.code.push_back(giveUpIf(logicalNot(condition)));
      result.isConditional = result.isConditional || condition->op != Op::NotEqual;
      context.note(statement, Note::Kind::Guard, quote(condition) + " holds.");
    }
  }

  Expr estimatedCycles() const {
    if (context.settings.ignoreCost)
      return number(-1, real8Type);
    Expr operations = number(operationsOf(loop), real8Type);
    for (const Work& work : innerWork(iteration)) {
      Expr product = convert(integer(work.operations), real8Type);
      for (Expr factor : work.trips)
        product = multiply(product, convert(maximum(factor, integer(0)), real8Type));
      operations = add(operations, product);
    }
    return multiply(convert(read(trips), real8Type),
                    parentheses(multiply(
                        operations, real(isUneven(iteration) ? cyclesPerUnevenOperation : cyclesPerOperation,
                                         real8Type))));
  }

  void plan(NarabiSchedule schedule, bool threaded) {
    result.isThreaded = threaded;
    Expr cycles = threaded ? estimatedCycles() : number(0, real8Type);
    const Stmt ask =
        call("narabi_plan", {read(team), read(trips), cycles, integer(context.granule), integer(schedule)});
    // A plan asks the CPU whether traps are on, which takes as long as a short loop.
    static const Var level =
        makeVariable({.name = "narabi_vector_level", .type = int4Type, .isRuntimes = true});
    Expr mayShare = !threaded ? logical(false)
                    : schedule == NarabiOrdered
                        ? binary(Op::GreaterEqual, read(trips), integer(NarabiShortestShared))
                        : binary(Op::GreaterEqual, cycles, number(NarabiLeastSharedWork, real8Type));
    const Block alone = {assign(field(Level), read(level)), assign(field(Threads), integer(1)),
                         assign(field(Chunks), integer(1))};
    result.code.push_back(context.settings.ignoreCost || maySpeculate(loop.body)
                              ? ask
                              : ifThen(either(equal(read(level), integer(0)), mayShare), {ask}, alone));
    result.code.push_back(giveUpIf(less(field(Level), integer(context.settings.userNamedCpu ? 1 : 2))));
    // Lanes and scans are laid out for 256 bits.
    result.kernel.gainsFromWidest =
        !vectorisableLoops().empty() || std::ranges::count(context.notes, "across", &Note::technique) > 0;
    result.code.push_back(
        makeStmt(ChooseVersion{result.kernel.name, both(logical(result.kernel.gainsFromWidest),
                                                        greater(field(Level), integer(2)))}));
  }

  /// Closes `body` over what it needs. It works on its own copies of the scalars that it assigns.
  void defineKernel(const Block& body, const VarSet& results, const VarSet& shared = {}) {
    const VarSet written = writtenBy(body);
    VarSet inputs = analysis::exposedIn(body);
    inputs.insert(results.begin(), results.end());
    for (Var variable : variablesOf(body))
      if (variable->isArray())
        inputs.insert(variable);
    std::erase_if(inputs, [&](Var v) {
      const bool own =
          v->origin == Variable::Origin::Temporary && !shared.contains(v) && !results.contains(v) &&
          (v->isArray() || (written.contains(v) && !analysis::exposedIn({statement}).contains(v)));
      return own || v == from || v == to || v == ticket;
    });
    Routine& kernel = result.kernel;
    kernel.arguments = {from, to, ticket};
    passed = {results.begin(), results.end()};
    std::ranges::copy_if(inputs, std::back_inserter(passed), [&](Var v) { return !results.contains(v); });
    Block copyOut;
    for (Var input : passed) {
      if (input->isArray() || !written.contains(input)) {
        kernel.arguments.push_back(input);
        continue;
      }
      Var dummy = temporary(input->name + (results.contains(input) ? "_result" : "_initial"), input->type);
      kernel.arguments.push_back(dummy);
      kernel.body.push_back(assign(input, read(dummy)));
      if (results.contains(input))
        copyOut.push_back(assign(dummy, read(input)));
    }
    append(kernel.body, fenceRiskyLoops(body));
    append(kernel.body, copyOut);
  }

  Stmt callWhole() const {
    std::vector<Expr> arguments = {integer(0), read(trips), integer(-1)};
    std::ranges::transform(passed, std::back_inserter(arguments), read);
    return call(result.kernel.name, arguments);
  }

  Stmt callInTeam(const std::function<Expr(Var)>& actual) const {
    Call each{result.kernel.name, {}, read(team)};
    std::ranges::transform(passed, std::back_inserter(each.arguments), actual);
    return makeStmt(std::move(each));
  }

  void runApart(const analysis::Recurrences& recurrences) {
    require(analysis::dependencesOf(statement).conditions);
    context.doubt = mayGiveUp ? temporary("doubt", logicalType) : nullptr;
    const Partials partials(recurrences, context.doubt, NarabiMaxChunks);

    Var first = temporary(loop.index->name + "_from", loop.index->type);
    Var last = temporary(loop.index->name + "_to", loop.index->type);
    Block body = {assign(first, indexAt(loop, read(from))), assign(last, indexAt(loop, add(read(to), -1)))};
    for (const auto& [variable, step] : iteration.inductions)
      body.push_back(assign(variable, add(convert(read(variable), indexType), multiply(step, read(from)))));
    Loop part = loop;
    part.first = read(first);
    part.last = read(last);
    Block setup;
    part.body = withPrivateCopies(partials.noteAssignments(loop.body), privateArrays, setup);
    body.push_back(replaceKind(statement, std::move(part)));
    defineKernel(joined({setup, vectorise(body, partials.results(), context)}), partials.results());

    // Cuts between whole vectors leave each iteration the same instructions.
    const bool seamless = recurrences.folds.empty() && context.granule % 256 == 0;
    plan(isUneven(iteration) ? NarabiUneven : seamless ? NarabiSeamless : NarabiEven, true);
    append(result.code, partials.clearFlags());
    auto eachChunk = [&](const Block& each) {
      return each.empty() ? Block{} : Block{doLoop(chunk, integer(0), add(field(Chunks), -1), each)};
    };
    Block several = eachChunk(partials.start(read(chunk)));
    several.push_back(callInTeam(
        [&](Var v) { return partials.results().contains(v) ? partials.share(v, integer(0)) : read(v); }));
    append(several, eachChunk(partials.merge(read(chunk))));
    result.code.push_back(ifThen(equal(field(Chunks), integer(1)), {callWhole()}, several));
    if (context.doubt)
      result.code.push_back(giveUpIf(read(context.doubt)));

    std::vector<std::string> own;
    for (const auto& [variable, value] : iteration.next)
      if (variable->origin == Variable::Origin::User &&
          (!partials.results().contains(variable) || recurrences.lastValues.contains(variable)))
        own.push_back(quote(variable));
    for (Var array : privateArrays)
      own.push_back(quote(array));
    context.did(statement, "threads",
                "Its iterations are shared among threads" +
                    (own.empty() ? "." : ", each with its own " + join(own) + "."));
    for (const Fold& fold : recurrences.folds)
      if (fold.state[0]->origin == Variable::Origin::User || fold.isMonoid())
        context.did(statement, "reduction", describe(fold) + " is merged from fixed chunks, in order.");
  }

  bool runInStages() {
    const auto flow = analysis::dataflowOf(statement, live);
    if (!flow || flow->recurrences.folds.empty() || loop.settled || asLaneJob(*flow, context))
      return false;
    const auto stages = splitIntoStages(statement, *flow, read(from), read(to), ticket, context);
    if (!stages)
      return false;
    require(flow->conditions);
    VarSet shared = variablesOf(stages->setup);
    shared.merge(variablesOf(stages->finish));
    defineKernel(stages->body, {}, arraysOf(shared));
    plan(NarabiOrdered, stages->mayThread);
    append(result.code, stages->setup);
    if (stages->mayThread) {
      result.code.push_back(ifThen(greater(field(Threads), integer(1)), {callInTeam(read)}, {callWhole()}));
      context.did(statement, "threads", "Threads take strips in turn, and hand on what the loop carries.");
    } else {
      result.code.push_back(callWhole());
    }
    append(result.code, stages->finish);
    return true;
  }

  void runWhole() {
    VarSet results = writtenBy({statement});
    std::erase_if(results, [&](Var v) {
      return v->isArray() || !live.contains(v) || v == loop.index || iteration.inductions.contains(v);
    });
    defineKernel(vectorise({statement}, results, context), results);
    plan(NarabiEven, false);
    result.code.push_back(callWhole());
    if (!loop.settled)
      explainCarried(statement, live, context);
  }

  const Stmt& statement;
  const Loop& loop;
  const analysis::Iteration& iteration;
  const VarSet privateArrays = privateArraysOf(statement);
  const VarSet& live;
  Context& context;
  bool mayGiveUp;
  Launch result;
  std::vector<Var> passed;
  Var team = temporaryArray("team", indexType, 0, NarabiTeamWords - 1);
  Var trips = temporary("trips", indexType);
  Var chunk = temporary("chunk", indexType);
  Var from = temporary("from", indexType);
  Var to = temporary("to", indexType);
  Var ticket = temporary("ticket", indexType);
};

} // namespace

Launch launch(const Stmt& loop, const VarSet& liveAfter, const std::string& name, bool mayGiveUp,
              Context& context) {
  return Launcher(loop, liveAfter, name, mayGiveUp, context).run();
}

} // namespace narabi::optimize
