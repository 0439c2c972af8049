// The one walk over whole parse trees, which is slow to compile.
#include "fortran/flang/lowering.h"

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"

#include <cstring>

namespace narabi::fortran {
namespace {

struct Collector {
  template <class T> bool Pre(const T& /*node*/) { return true; }
  template <class T> void Post(const T& /*node*/) {}

  template <class T> bool Pre(const parser::Statement<T>& statement) {
    if (!statement.source.empty()) {
      found.statements.push_back(statement.source);
    } else if (statement.label && !found.statements.empty()) {
      // Flang turns `10 end do` into a CONTINUE with no place. It is the next in the cooked text.
      const char* next = found.statements.back().end();
      next += std::strspn(next, "\n; ");
      found.statements.emplace_back(next, std::strcspn(next, "\n;"));
    }
    if (statement.label)
      found.labels.push_back(static_cast<std::int64_t>(*statement.label));
    return true;
  }
  bool Pre(const parser::Block& block) {
    if (blockDepth++ == 0)
      found.blocks.push_back(&block);
    return true;
  }
  void Post(const parser::Block& /*block*/) { --blockDepth; }
  void Post(const parser::OutputImpliedDo& /*loop*/) { found.hasImpliedLoop = true; }
  void Post(const parser::AcImpliedDo& /*loop*/) { found.hasImpliedLoop = true; }
  bool Pre(const parser::Expr& expr) {
    if (alternative<parser::FunctionReference>(expr.u))
      found.calls.push_back(&expr);
    return true;
  }

  // Generated code declares implicitly typed names with an empty ASSOCIATE, which does not use them.
  bool Pre(const parser::AssociateConstruct& construct) {
    inEmptyAssociate = std::get<parser::Block>(construct.t).empty();
    return true;
  }
  void Post(const parser::AssociateConstruct& /*construct*/) { inEmptyAssociate = false; }
  bool Pre(const parser::Selector& selector) {
    return inSelector = !inEmptyAssociate || !parser::Unwrap<parser::Name>(selector);
  }
  void Post(const parser::Selector& /*selector*/) { inSelector = false; }
  void Post(const parser::DataStmt& /*data*/) { found.hasData = true; }
  void Post(const parser::Name& name) {
    found.names.push_back(&name);
    if (inSelector)
      found.selected.push_back(&name);
  }
  void Post(const parser::StmtFunctionStmt& function) { found.statementFunctions.push_back(&function); }
  void Post(const parser::UseStmt& use) { found.uses.push_back(&use); }

  void Post(const parser::GotoStmt& jump) { target(jump.v); }
  void Post(const parser::AltReturnSpec& jump) { target(jump.v); }
  void Post(const parser::ErrLabel& jump) { target(jump.v); }
  void Post(const parser::EndLabel& jump) { target(jump.v); }
  void Post(const parser::EorLabel& jump) { target(jump.v); }
  void Post(const parser::AssignStmt& jump) { target(std::get<0>(jump.t)); }
  void Post(const parser::ComputedGotoStmt& jump) {
    for (const parser::Label label : std::get<0>(jump.t))
      target(label);
  }
  void Post(const parser::ArithmeticIfStmt& jump) {
    for (const parser::Label label : {std::get<1>(jump.t), std::get<2>(jump.t), std::get<3>(jump.t)})
      target(label);
  }
  void target(parser::Label label) { found.jumpTargets.push_back(static_cast<std::int64_t>(label)); }

  Contents found;
  int blockDepth = 0;
  bool inSelector = false;
  bool inEmptyAssociate = false;
};

template <class T> Contents collect(const T& node) {
  Collector collector;
  parser::Walk(node, collector);
  return std::move(collector.found);
}

} // namespace

Contents contentsOf(const parser::ExecutionPartConstruct& construct) {
  return collect(construct);
}
Contents contentsOf(const parser::ActionStmt& action) {
  return collect(action);
}
Contents contentsOf(const parser::SpecificationPart& part) {
  return collect(part);
}
Contents contentsOf(const parser::Expr& expr) {
  return collect(expr);
}
Contents contentsOf(const parser::Block& block) {
  return collect(block);
}
Contents contentsOf(const parser::InternalSubprogramPart& part) {
  return collect(part);
}

} // namespace narabi::fortran
