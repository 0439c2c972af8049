// Flang's executable constructs as IR. Whatever is not understood becomes an Opaque statement.
#include "fortran/flang/calls.h"
#include "fortran/flang/local_calls.h"
#include "fortran/flang/mappings.h"
#include "fortran/flang/transformational.h"
#include "fortran/intrinsics.h"
#include "fortran/structure.h"
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/traverse.h"

#include "flang/Semantics/scope.h"

#include <utility>

namespace narabi::fortran {

using ir::Block;
using ir::Op;
using Requirement = ir::Loop::Requirement;

namespace {

template <class T> bool is(const parser::ActionStmt& action) {
  return alternative<T>(action.u) != nullptr;
}

[[noreturn]] void unsupportedAction(const parser::ActionStmt& action) {
  if (const auto* call = alternative<parser::CallStmt>(action.u)) {
    const auto* name = alternative<parser::Name>(std::get<parser::ProcedureDesignator>(call->call.t).u);
    if (!name)
      unsupported("it calls a procedure through a component");
    unsupported("it calls `" + name->ToString() + "`, whose effects are not known",
                "Move the call out of the loop, or write its body in the loop.");
  }
  if (is<parser::PrintStmt>(action) || is<parser::WriteStmt>(action) || is<parser::ReadStmt>(action))
    unsupported("it does input or output", "Move the statement to a loop of its own.");
  if (is<parser::ExitStmt>(action) || is<parser::ReturnStmt>(action) || is<parser::StopStmt>(action))
    unsupported("it can end the loop early",
                "Record the condition in a variable, and test that after the loop.");
  if (is<parser::AllocateStmt>(action) || is<parser::DeallocateStmt>(action))
    unsupported("it allocates or frees memory", "Allocate once, outside the loop.");
  unsupported(is<parser::PointerAssignmentStmt>(action) ? "it assigns a pointer"
                                                        : "narabi does not analyse this kind of statement");
}

bool isInert(const parser::ActionStmt& action, const Contents& contents) {
  const auto* write = alternative<parser::WriteStmt>(action.u);
  // Output of a derived type may call a procedure.
  const auto isPlain = [](const parser::Name* name) {
    const Symbol* symbol = name->symbol ? &name->symbol->GetUltimate() : nullptr;
    return symbol && !symbol->has<semantics::NamelistDetails>() &&
           !symbol->has<semantics::AssocEntityDetails>() &&
           !(symbol->GetType() && symbol->GetType()->AsDerived());
  };
  return is<parser::ExitStmt>(action) || is<parser::CycleStmt>(action) ||
         ((is<parser::PrintStmt>(action) || is<parser::StopStmt>(action) ||
           (write && write->controls.empty())) &&
          !contents.hasImpliedLoop && std::all_of(contents.names.begin(), contents.names.end(), isPlain) &&
          std::all_of(contents.calls.begin(), contents.calls.end(),
                      [](const auto* call) { return intrinsicCalled(*call); }));
}

/// Replacing a condition puts its construct in a BLOCK. Labels do not cross that, and inside it gfortran does
/// not take a name of the procedure for an external function, or accept DATA for it.
bool fitsInBlock(const Contents& contents) {
  return contents.labels.empty() && !contents.hasData &&
         std::all_of(contents.calls.begin(), contents.calls.end(), [](const parser::Expr* call) {
           const auto& designator = std::get<0>(alternative<parser::FunctionReference>(call->u)->v.t);
           const auto* name = alternative<parser::Name>(designator.u);
           return intrinsicCalled(*call) || !name ||
                  (name->symbol && !name->symbol->GetUltimate().has<semantics::ProcEntityDetails>());
         });
}

class StatementLowering {
public:
  StatementLowering(const SourceMap& map, Variables& variables, const StatementFunctions& functions,
                    const parser::Block& body)
      : map(map), variables(variables), functions(functions) {
    for (const std::int64_t label : contentsOf(body).jumpTargets)
      ++references[label];
  }

  Block block(const parser::Block& constructs) {
    Block result;
    const int sequence = ++sequences;
    for (const parser::ExecutionPartConstruct& construct : constructs)
      ir::append(result, lower(construct, sequence));
    return result;
  }

private:
  /// The construct being lowered.
  struct Site {
    ir::Location location;
    std::optional<ir::Extent> extent;
  };
  struct EnclosingLoop {
    std::string name;
    std::int64_t cycleLabel;
  };

  ExpressionLowering expressions(const ir::Location& location) { return {variables, functions, location}; }

  Block lower(const parser::ExecutionPartConstruct& construct, int sequence) {
    const auto* executable = alternative<parser::ExecutableConstruct>(construct.u);
    using Entry = parser::Statement<Fortran::common::Indirection<parser::EntryStmt>>;
    if (const auto* entry = alternative<Entry>(construct.u))
      return {ir::makeStmt(ir::Label{0}, map.locate(entry->source))};
    const Contents contents = contentsOf(construct);
    if ((!executable && !alternative<parser::ErrorRecovery>(construct.u)) ||
        (executable && alternative<parser::CompilerDirective>(executable->u)))
      return {};
    if (executable && contents.statements.empty() && contents.labels.size() == 1)
      return label(contents.labels.front(), {});
    if (!executable || contents.statements.empty())
      return {ir::makeStmt(opaque({"it holds a directive", ""}, contents, {}, false))};

    Site site{map.locate(contents.statements.front()), ir::Extent{}};
    site.extent->begin = map.begin(contents.statements.front());
    site.extent->end = map.end(contents.statements.back());
    site.extent->sequence = sequence;
    site.extent->endsEnclosingLoop = !loopEnds.empty() && loopEnds.back() == site.extent->end;
    site.extent->implicitNames = implicitScalarsAmong(contents.names);
    Block result;
    const auto* statement = alternative<parser::Statement<parser::ActionStmt>>(executable->u);
    if (std::isdigit(map.text[site.extent->begin]))
      result = label(contents.labels.front(), site.location);
    const bool isLoop = alternative<parser::DoConstruct>(executable->u) != nullptr;
    if (isLoop)
      loopEnds.push_back(site.extent->end);
    try {
      if (statement)
        ir::append(result, action(statement->statement, site));
      else
        ir::append(result, compound(*executable, site, contents));
    } catch (const Unsupported& problem) {
      const bool theirs = alternative<parser::OpenMPConstruct>(executable->u) != nullptr;
      ir::Opaque whole = opaque(problem.obstacle, contents, site.location, !theirs, subjectOf(*executable));
      whole.mayLeave = theirs || !isLoop;
      whole.withCalls = retryWithCalls(contents, [&] { return compound(*executable, site, contents); });
      if (isLoop)
        whole.repeatsWhile = conditionOf(*alternative<parser::DoConstruct>(executable->u), site);
      whole.isInert = whole.repeatsWhile != nullptr;
      if (whole.isInert)
        whole.mentions.merge(ir::VarSet(ir::variablesOf(whole.repeatsWhile)));
      result.push_back(ir::makeStmt(std::move(whole), site.location));
    }
    if (isLoop)
      loopEnds.pop_back();
    return result;
  }

  static std::string subjectOf(const parser::ExecutableConstruct& construct) {
    if (const auto* loop = alternative<parser::DoConstruct>(construct.u))
      return loop->IsDoWhile() ? "do while" : "do";
    if (alternative<parser::OpenMPConstruct>(construct.u))
      return "OpenMP construct";
    if (alternative<parser::ForallConstruct>(construct.u))
      return "forall";
    return alternative<parser::WhereConstruct>(construct.u) ? "where" : "";
  }

  /// Null unless it is a DO WHILE with a plain condition, or a DO with none.
  ir::Expr conditionOf(const parser::DoConstruct& loop, const Site& site) {
    const auto& control = loop.GetLoopControl();
    const auto* test = control ? std::get_if<parser::ScalarLogicalExpr>(&control->u) : nullptr;
    if (!test)
      return control ? nullptr : ir::logical(true);
    try {
      ExpressionLowering lowering = expressions(site.location);
      const ir::Expr condition = lowering.scalar(inner(*test));
      return lowering.surroundings.prelude.empty() ? condition : nullptr;
    } catch (const Unsupported&) {
      return nullptr;
    }
  }

  ir::Opaque opaque(const ir::Obstacle& obstacle, const Contents& contents, const ir::Location& location,
                    bool enter, const std::string& subject = "") {
    std::set<const parser::Name*> own(contents.names.begin(), contents.names.end());
    for (const parser::Block* child : enter ? contents.blocks : std::vector<const parser::Block*>{})
      for (const parser::Name* name : contentsOf(*child).names)
        own.erase(name);
    std::vector<const parser::Name*> names;
    std::copy_if(contents.names.begin(), contents.names.end(), std::back_inserter(names),
                 [&](const auto* name) { return own.count(name) != 0; });
    ir::Opaque result{withCause(obstacle, names), variables.scalarsAmong(names), {}, subject};
    // A CYCLE in there cannot be made into structure, so it is lowered as opaque too.
    const bool wasOpaque = std::exchange(insideOpaque, true);
    if (enter)
      for (const parser::Block* child : contents.blocks)
        result.children.push_back(block(*child));
    insideOpaque = wasOpaque;
    for (const std::int64_t target : contents.labels)
      if (references.count(target) != 0)
        result.children.push_back(label(target, location));
    return result;
  }

  /// A cluster program knows more of why a call is in the way.
  ir::Obstacle withCause(const ir::Obstacle& obstacle, const std::vector<const parser::Name*>& names) const {
    const hpf::Facts& facts = variables.mappings.facts;
    for (const parser::Name* name : names) {
      const std::string start = "it calls `" + name->ToString() + "`, ";
      if (!name->symbol || obstacle.reason.rfind(start, 0) != 0)
        continue;
      const std::string called = trueName(name->symbol->GetUltimate());
      if (facts.obstacles.count(called) != 0)
        return {start + "which " + facts.obstacles.at(called), ""};
      if (facts.procedures.count(called) != 0 && facts.procedures.at(called).needsAssertion)
        return {start + "which reads a clock or sets itself up, and the loop is not INDEPENDENT", ""};
      if (facts.procedures.count(called) != 0)
        return {start + "with arguments whose extent or use narabi does not follow", ""};
    }
    return obstacle;
  }

  Block label(std::int64_t number, const ir::Location& location) {
    return references.count(number) != 0 ? Block{ir::makeStmt(ir::Label{number}, location)} : Block{};
  }

  template <class T> Block labelOf(const parser::Statement<T>& statement, const ir::Location& location) {
    return statement.label ? label(static_cast<std::int64_t>(*statement.label), location) : Block{};
  }

  static ir::Stmt finish(ir::Statement::Kind kind, const Surroundings& surroundings,
                         const std::optional<ir::Extent>& extent) {
    return std::make_shared<ir::Statement>(
        ir::Statement{std::move(kind), surroundings.location, extent, surroundings.assumptions});
  }

  /// `body` after the prelude, as one statement.
  static ir::Stmt group(const std::string& subject, const Block& body, const Surroundings& surroundings,
                        const std::optional<ir::Extent>& extent) {
    ir::Group result{surroundings.subject.empty() ? subject : surroundings.subject, surroundings.prelude,
                     surroundings.preconditions, surroundings.reordersFloats};
    ir::append(result.body, body);
    return finish(std::move(result), surroundings, extent);
  }

  /// Computes `expr` into a new variable, as a part of the statement at `site` that can be replaced alone.
  ir::Stmt part(const parser::Expr& expr, const Site& site, ir::Expr& result) {
    ExpressionLowering lowering = expressions(site.location);
    const ir::Expr value = lowering.scalar(expr);
    std::optional<ir::Extent> extent = site.extent;
    const ir::Var variable = ir::makeVariable({0, "result", value->type});
    result = ir::read(variable);
    if (extent) {
      extent->partBegin = map.begin(expr.source);
      extent->partEnd = map.end(expr.source);
      extent->result = variable;
      // The part is copied and overwritten in place, and a BLOCK goes around the statement.
      const std::string_view text = map.text.substr(extent->partBegin, extent->partEnd - extent->partBegin);
      if (extent->endsEnclosingLoop || text.find_first_of("\n'\"") != std::string_view::npos)
        extent.reset();
    }
    return group("", {ir::assign(variable, value, site.location)}, lowering.surroundings, extent);
  }

  /// An IF with the test `expr`, whose branches `fill` makes.
  Block branch(const parser::Expr& expr, const Site& site, const std::function<void(ir::If&)>& fill) {
    ExpressionLowering lowering = expressions(site.location);
    ir::If result{lowering.scalar(expr)};
    if (!result.condition->type.isLogical())
      unsupported("its condition is not logical");
    Block statements;
    if (!lowering.surroundings.prelude.empty())
      statements.push_back(part(expr, site, result.condition));
    fill(result);
    statements.push_back(finish(std::move(result), lowering.surroundings, std::nullopt));
    return statements;
  }

  Block action(const parser::ActionStmt& action, const Site& site) {
    try {
      return understoodAction(action, site);
    } catch (const Unsupported& problem) {
      const Contents contents = contentsOf(action);
      Block result = reductionsWithin(action, contents, site);
      const auto* assignment = alternative<parser::AssignmentStmt>(action.u);
      const auto* target = assignment ? std::get<parser::Variable>(assignment->t).typedExpr.get() : nullptr;
      const bool isArray = (target && target->v && target->v->Rank() > 0) || is<parser::WhereStmt>(action);
      ir::Opaque whole = opaque(problem.obstacle, contents, site.location, false,
                                is<parser::ForallStmt>(action) ? "forall"
                                : isArray                      ? "array assignment"
                                                               : "");
      whole.mayLeave = !contents.jumpTargets.empty() ||
                       !(assignment || is<parser::CallStmt>(action) || is<parser::PrintStmt>(action) ||
                         is<parser::WriteStmt>(action) || is<parser::StopStmt>(action));
      whole.isInert = isInert(action, contents);
      whole.mentions = variables.scalarsAmong(contents.names, !whole.isInert);
      if (const ir::Stmt local = localCall(action, site))
        whole.withCalls = {local, ir::makeStmt(whole, site.location)};
      else
        whole.withCalls = retryWithCalls(contents, [&] { return understoodAction(action, site); });
      result.push_back(ir::makeStmt(std::move(whole), site.location));
      return result;
    }
  }

  /// What `lower` gives once known procedures are not in the way; or nothing.
  Block retryWithCalls(const Contents& contents, const std::function<Block()>& lower) {
    const auto isKnown = [&](const parser::Name* name) {
      return isKnownProcedure(*name, variables.mappings);
    };
    if (variables.calls != Variables::Calls::None ||
        std::none_of(contents.names.begin(), contents.names.end(), isKnown))
      return {};
    variables.calls = independentLoops > 0 ? Variables::Calls::Asserted : Variables::Calls::Known;
    Block result;
    try {
      result = lower();
    } catch (const Unsupported&) {
      result.clear();
    }
    variables.calls = Variables::Calls::None;
    return result;
  }

  ir::Stmt localCall(const parser::ActionStmt& action, const Site& site) {
    const auto* call = alternative<parser::CallStmt>(action.u);
    try {
      const ir::Stmt local =
          call && site.extent ? lowerLocalCall(*call, site.location, variables, map) : nullptr;
      return local ? group(ir::localCallSubject, {local}, {site.location}, site.extent) : nullptr;
    } catch (const Unsupported&) {
      return nullptr;
    }
  }

  /// The scalar reductions in a statement that only computes, prints or calls.
  Block reductionsWithin(const parser::ActionStmt& action, const Contents& contents, const Site& site) {
    Block result;
    const bool evaluatesAll = is<parser::PrintStmt>(action) || is<parser::WriteStmt>(action) ||
                              is<parser::CallStmt>(action) || is<parser::AssignmentStmt>(action);
    // Under any other function, a reduction may go unevaluated, or its operands may change first.
    const bool plainCalls =
        std::all_of(contents.calls.begin(), contents.calls.end(), [](const parser::Expr* call) {
          const Symbol* called = intrinsicCalled(*call);
          return called && called->name() != "merge";
        });
    if (!evaluatesAll || !plainCalls || contents.hasImpliedLoop || !site.extent)
      return result;
    const char* done = nullptr;
    for (const parser::Expr* call : contents.calls) {
      if (call->source.begin() < done || !isReductionIntrinsic(intrinsicCalled(*call)->name().ToString()))
        continue;
      try {
        ir::Expr unused = nullptr;
        result.push_back(part(*call, site, unused));
        done = call->source.end();
      } catch (const Unsupported&) {
        continue;
      }
    }
    return result;
  }

  Block understoodAction(const parser::ActionStmt& action, const Site& site) {
    if (is<parser::ContinueStmt>(action))
      return {};
    if (const auto* statement = alternative<parser::AssignmentStmt>(action.u))
      return {assignment(*statement, site)};
    if (const auto* statement = alternative<parser::IfStmt>(action.u)) {
      const auto& test = std::get<0>(statement->t);
      const auto& guarded = std::get<1>(statement->t).statement;
      const Site whole{site.location, fitsInBlock(contentsOf(action)) ? site.extent : std::nullopt};
      Block result = branch(inner(test), whole, [&](ir::If& branch) {
        branch.whenTrue = this->action(guarded, {site.location, std::nullopt});
      });
      // `if (c) a = b` on arrays is replaced whole.
      const Block& inside = result.back()->as<ir::If>()->whenTrue;
      if (result.size() == 1 && inside.size() == 1 && inside[0]->as<ir::Group>())
        return {group(inside[0]->as<ir::Group>()->subject, result, {site.location}, site.extent)};
      return result;
    }
    if (const auto* statement = alternative<parser::GotoStmt>(action.u))
      return {jump(statement->v, site)};
    if (const auto* statement = alternative<parser::CycleStmt>(action.u))
      return {cycle(*statement, site)};
    if (const auto* statement = alternative<parser::ArithmeticIfStmt>(action.u))
      return {arithmeticIf(*statement, site)};
    if (const auto* statement = alternative<parser::WhereStmt>(action.u))
      return {masked(*statement, site)};
    if (const auto* statement = alternative<parser::ForallStmt>(action.u))
      return {group("forall", forall(*statement, site.location), {site.location}, site.extent)};
    if (const auto* call = alternative<parser::CallStmt>(action.u);
        call && variables.calls != Variables::Calls::None) {
      ExpressionLowering lowering = expressions(site.location);
      ir::Group lowered{"", lowerSubroutineCall(*call, lowering, variables),
                        lowering.surroundings.preconditions};
      return {finish(std::move(lowered), lowering.surroundings, std::nullopt)};
    }
    unsupportedAction(action);
  }

  static ir::Stmt jump(parser::Label target, const Site& site) {
    return ir::makeStmt(ir::Jump{static_cast<std::int64_t>(target)}, site.location);
  }

  ir::Stmt cycle(const parser::CycleStmt& statement, const Site& site) {
    if (loops.empty() || insideOpaque || (statement.v && statement.v->ToString() != loops.back().name))
      unsupported("it can end the loop early");
    ++references[loops.back().cycleLabel];
    return ir::makeStmt(ir::Jump{loops.back().cycleLabel}, site.location);
  }

  ir::Stmt arithmeticIf(const parser::ArithmeticIfStmt& statement, const Site& site) {
    const auto& [expr, negative, zero, positive] = statement.t;
    ExpressionLowering lowering = expressions(site.location);
    const ir::Expr value = lowering.scalar(expr);
    if (!lowering.surroundings.prelude.empty())
      unsupported("it jumps on the result of a reduction");
    // gfortran tests `<= 0` first, so a NaN takes the third branch.
    const ir::Expr nought = ir::number(0, value->type);
    const ir::Stmt notPositive =
        ir::ifThen(ir::less(value, nought), {jump(negative, site)}, {jump(zero, site)});
    return finish(ir::If{ir::binary(Op::LessEqual, value, nought), {notPositive}, {jump(positive, site)}},
                  lowering.surroundings, std::nullopt);
  }

  ir::Stmt assignment(const parser::AssignmentStmt& statement, const Site& site) {
    ExpressionLowering lowering = expressions(site.location);
    if (const Block call = lowerChangingCall(statement, lowering, variables); !call.empty())
      return group("", call, lowering.surroundings, std::nullopt);
    if (const Block loops = lowerStoringCall(statement, lowering); !loops.empty())
      return group("", loops, lowering.surroundings, site.extent);
    const Value value = lowering.value(std::get<parser::Expr>(statement.t));
    const Value target = lowering.target(std::get<parser::Variable>(statement.t), value);
    const Surroundings& surroundings = lowering.surroundings;
    if (target.rank() > 0)
      return group("array assignment", arrayAssignment(target, value, site.location), surroundings,
                   site.extent);
    const ir::Stmt simple = ir::assign(target.element, value.element, site.location);
    if (surroundings.prelude.empty())
      return finish(simple->kind, surroundings, std::nullopt);
    return group("", {simple}, surroundings, site.extent);
  }

  template <class Where> ir::Stmt masked(const Where& where, const Site& site) {
    ExpressionLowering lowering = expressions(site.location);
    const ir::Stmt nest = lowerWhere(where, lowering);
    lowering.surroundings.subject = "where";
    return group("", {nest}, lowering.surroundings, site.extent);
  }

  // ---- FORALL and DO CONCURRENT

  Block concurrent(const parser::ConcurrentHeader& header, const ir::Location& location, Block body,
                   Requirement requirement, const std::string& subject) {
    const auto& [type, controls, mask] = header.t;
    ExpressionLowering lowering = expressions(location);
    if (mask)
      body = {ir::makeStmt(ir::If{lowering.scalar(inner(*mask)), body}, location)};
    const ir::VarSet written = ir::writtenBy(body);
    for (const parser::ConcurrentControl& control : controls) {
      const auto& [name, first, last, step] = control.t;
      ir::Loop loop = counted(lowering, name, inner(first), inner(last), step ? &inner(*step) : nullptr);
      for (const ir::Expr bound : {loop.first, loop.last, loop.step})
        if (ir::mentionsAny(bound, written))
          unsupported("its bounds read what it writes");
      loop.body = body;
      loop.requirement = requirement;
      loop.subject = subject.empty() ? "" : subject + " " + name.ToString();
      body = {finish(std::move(loop), lowering.surroundings, std::nullopt)};
    }
    if (!lowering.surroundings.prelude.empty())
      unsupported("its header holds a reduction");
    return body;
  }

  ir::Stmt forall(const parser::ForallAssignmentStmt& statement, const ir::Location& location) {
    const auto* simple = alternative<parser::AssignmentStmt>(statement.u);
    if (!simple)
      unsupported("it assigns a pointer");
    ir::Stmt result = assignment(*simple, {location, std::nullopt});
    for (const ir::Var target : ir::writtenBy({result}))
      if (!target->isArray() && target->origin == ir::Variable::Origin::User)
        unsupported("it assigns a scalar");
    return result;
  }

  Block forall(const parser::ForallStmt& statement, const ir::Location& location) {
    const Block body = {forall(std::get<1>(statement.t).statement, location)};
    return concurrent(std::get<0>(statement.t).value(), location, body, Requirement::NoFlowDependence, "");
  }

  Block forall(const parser::ForallConstruct& construct, const ir::Location& location) {
    Block body;
    for (const parser::ForallBodyConstruct& item : std::get<1>(construct.t)) {
      const Site site{location, std::nullopt};
      if (const auto* statement = alternative<parser::Statement<parser::ForallAssignmentStmt>>(item.u))
        body.push_back(forall(statement->statement, map.locate(statement->source)));
      else if (const auto* nested = alternative<parser::Statement<parser::ForallStmt>>(item.u))
        ir::append(body, forall(nested->statement, location));
      else if (const auto* nestedConstruct = alternative<parser::ForallConstruct>(item.u))
        ir::append(body, forall(*nestedConstruct, location));
      else if (const auto* one = alternative<parser::Statement<parser::WhereStmt>>(item.u))
        body.push_back(masked(one->statement, site));
      else
        body.push_back(masked(*alternative<parser::WhereConstruct>(item.u), site));
    }
    return concurrent(std::get<1>(std::get<0>(construct.t).statement.t).value(), location, body,
                      Requirement::NoDependence, "");
  }

  // ---- Constructs

  Block compound(const parser::ExecutableConstruct& construct, Site site, const Contents& contents) {
    if (const auto* loop = alternative<parser::DoConstruct>(construct.u))
      return doConstruct(*loop, site);
    if (const auto* mask = alternative<parser::WhereConstruct>(construct.u))
      return {masked(*mask, site)};
    if (const auto* loop = alternative<parser::ForallConstruct>(construct.u))
      return {group("forall", forall(*loop, site.location), {site.location}, site.extent)};
    if (const auto* choice = alternative<parser::CaseConstruct>(construct.u))
      return caseConstruct(*choice, site);
    if (const auto* branches = alternative<parser::IfConstruct>(construct.u)) {
      if (!fitsInBlock(contents))
        site.extent.reset();
      return ifConstruct(*branches, site);
    }
    if (alternative<parser::OpenMPConstruct>(construct.u))
      unsupported("it is already under OpenMP");
    unsupported("it holds a BLOCK, ASSOCIATE, SELECT TYPE or similar construct",
                "Put the construct around the loop.");
  }

  static ir::Loop counted(ExpressionLowering& lowering, const parser::Name& name, const parser::Expr& first,
                          const parser::Expr& last, const parser::Expr* step) {
    const ir::Var index = lowering.index(name);
    auto bound = [&](const parser::Expr& expr) { return ir::convert(lowering.scalar(expr), index->type); };
    return {index, bound(first), bound(last), step ? bound(*step) : ir::integer(1, index->type)};
  }

  Block loopBody(const parser::DoConstruct& construct, const Site& site) {
    const auto& [header, statements, footer] = construct.t;
    const auto& name = std::get<std::optional<parser::Name>>(header.statement.t);
    loops.push_back({name ? name->ToString() : "", --lastCycleLabel});
    const bool wasOpaque = std::exchange(insideOpaque, false);
    Block body = block(statements);
    insideOpaque = wasOpaque;
    ir::append(body, labelOf(footer, site.location));
    ir::append(body, label(loops.back().cycleLabel, site.location));
    loops.pop_back();
    return structureJumps(body, references);
  }

  Block doConstruct(const parser::DoConstruct& construct, const Site& site) {
    const auto& control = construct.GetLoopControl();
    if (construct.IsDoConcurrent()) {
      const auto& [header, localities] = std::get<parser::LoopControl::Concurrent>(control->u).t;
      if (!localities.empty())
        unsupported("it has a locality clause");
      const Block nest =
          concurrent(header, site.location, loopBody(construct, site), Requirement::None, "do concurrent");
      return {std::make_shared<ir::Statement>(
          ir::Statement{nest[0]->kind, site.location, site.extent, nest[0]->assumptions})};
    }
    if (!construct.IsDoNormal())
      unsupported("its number of iterations is not known when it starts", "Use a counted DO loop.");
    const auto& bounds = std::get<parser::LoopControl::Bounds>(control->u);
    ExpressionLowering lowering = expressions(site.location);
    ir::Loop loop = counted(lowering, bounds.name.thing, inner(bounds.lower), inner(bounds.upper),
                            bounds.step ? &inner(*bounds.step) : nullptr);
    if (!lowering.surroundings.prelude.empty())
      unsupported("its bounds hold a reduction", "Compute the bounds before the loop.");
    loop.subject = "do " + bounds.name.thing.ToString();
    loop.assertion = variables.mappings.assertionAt(site.extent->begin);
    const int asserts = loop.assertion && loop.assertion->independent ? 1 : 0;
    independentLoops += asserts;
    loop.body = loopBody(construct, site);
    independentLoops -= asserts;
    return {finish(std::move(loop), lowering.surroundings, site.extent)};
  }

  Block ifConstruct(const parser::IfConstruct& construct, const Site& site) {
    const auto& others = std::get<2>(construct.t);
    const auto& last = std::get<3>(construct.t);
    // Every condition is tried before any block is lowered, which happens once.
    for (const auto& other : others)
      expressions(site.location).scalar(inner(std::get<0>(std::get<0>(other.t).statement.t)));
    auto next = others.begin();
    std::function<Block(const parser::Expr&, const parser::Block&, const Site&)> clause =
        [&](const parser::Expr& test, const parser::Block& body, const Site& where) {
          return branch(test, where, [&](ir::If& result) {
            result.whenTrue = block(body);
            if (next != others.end()) {
              const auto& [statement, otherBody] = (next++)->t;
              result.whenFalse = clause(inner(std::get<0>(statement.statement.t)), otherBody,
                                        {map.locate(statement.source)});
            } else if (last) {
              result.whenFalse = block(std::get<1>(last->t));
            }
          });
        };
    Block result =
        clause(inner(std::get<1>(std::get<0>(construct.t).statement.t)), std::get<1>(construct.t), site);
    ir::append(result, labelOf(std::get<4>(construct.t), site.location));
    return result;
  }

  static ir::Expr caseTest(ExpressionLowering& lowering, ir::Expr selector,
                           const parser::CaseValueRange& range) {
    if (const auto* single = std::get_if<parser::CaseValue>(&range.u))
      return ir::binary(selector->type.isLogical() ? Op::Eqv : Op::Equal, selector,
                        lowering.scalar(inner(*single)));
    const auto& [lower, upper] = std::get<parser::CaseValueRange::Range>(range.u);
    return ir::both(
        lower ? ir::binary(Op::GreaterEqual, selector, lowering.scalar(inner(*lower))) : ir::logical(true),
        upper ? ir::binary(Op::LessEqual, selector, lowering.scalar(inner(*upper))) : ir::logical(true));
  }

  Block caseConstruct(const parser::CaseConstruct& construct, const Site& site) {
    const auto& [header, cases, footer] = construct.t;
    ExpressionLowering lowering = expressions(site.location);
    const ir::Expr selector = lowering.scalar(inner(std::get<1>(header.statement.t)));
    if (!lowering.surroundings.prelude.empty())
      unsupported("it selects on the result of a reduction");
    std::vector<std::pair<ir::Expr, const parser::Block*>> tests;
    const parser::Block* otherwise = nullptr;
    for (const auto& item : cases) {
      const auto& [statement, body] = item.t;
      const auto* ranges =
          std::get_if<std::list<parser::CaseValueRange>>(&std::get<0>(statement.statement.t).u);
      if (!ranges) {
        otherwise = &body;
        continue;
      }
      ir::Expr test = ir::logical(false);
      for (const parser::CaseValueRange& range : *ranges)
        test = ir::either(test, caseTest(lowering, selector, range));
      tests.emplace_back(test, &body);
    }
    Block result = otherwise ? block(*otherwise) : Block{};
    for (auto test = tests.rbegin(); test != tests.rend(); ++test)
      result = {
          finish(ir::If{test->first, block(*test->second), result}, lowering.surroundings, std::nullopt)};
    ir::append(result, labelOf(footer, site.location));
    return result;
  }

  const SourceMap& map;
  Variables& variables;
  const StatementFunctions& functions;
  std::map<std::int64_t, int> references;
  std::vector<EnclosingLoop> loops;
  std::vector<std::size_t> loopEnds; ///< Also of the loops that are not understood.
  std::int64_t lastCycleLabel = 0;
  int sequences = 0;
  int independentLoops = 0; ///< Around the statement in hand.
  bool insideOpaque = false;
};

} // namespace

Block lowerBody(const parser::Block& body, const SourceMap& map, Variables& variables,
                const StatementFunctions& functions) {
  return StatementLowering(map, variables, functions, body).block(body);
}

} // namespace narabi::fortran
