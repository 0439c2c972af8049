// WHERE as one loop nest, with the masks as IF constructs.
#include "fortran/flang/lowering.h"

namespace narabi::fortran {

using ir::Block;
using Requirement = ir::Loop::Requirement;

namespace {

class Masking {
public:
  explicit Masking(ExpressionLowering& lowering) : lowering(lowering) {}

  template <class Where> ir::Stmt nest(const Where& construct) {
    const Block body = where(construct);
    return forEachPosition(extents, body, lowering.surroundings.location,
                           assignments > 1 ? Requirement::NoDependence : Requirement::NoFlowDependence);
  }

private:
  /// A reduction is computed before the loops, so it must not follow an assignment.
  Value valueOf(const parser::Expr& expr) {
    const std::size_t before = lowering.surroundings.prelude.size();
    Value result = lowering.value(expr);
    if (assignments > 0 && (lowering.surroundings.prelude.size() != before || !result.setup.empty()))
      unsupported("a reduction follows a masked assignment");
    return result;
  }

  Block underMask(const parser::LogicalExpr& mask, const std::function<void(ir::If&)>& fill) {
    Value test = valueOf(inner(mask));
    if (extents.empty())
      extents = test.extents;
    if (test.rank() == 0)
      unsupported("its mask is not an array");
    ir::If branch{test.element};
    fill(branch);
    test.setup.push_back(ir::makeStmt(std::move(branch), lowering.surroundings.location));
    return test.setup;
  }

  Block where(const parser::AssignmentStmt& statement) {
    const Value value = valueOf(std::get<parser::Expr>(statement.t));
    const Value target = lowering.target(std::get<parser::Variable>(statement.t), value);
    ++assignments;
    Block result = elemental(nullptr, {target, value}).setup;
    result.push_back(ir::assign(target.element, value.element, lowering.surroundings.location));
    return result;
  }

  Block where(const parser::WhereStmt& statement) {
    return underMask(std::get<0>(statement.t),
                     [&](ir::If& branch) { branch.whenTrue = where(std::get<1>(statement.t)); });
  }

  Block where(const std::list<parser::WhereBodyConstruct>& body) {
    Block result;
    for (const parser::WhereBodyConstruct& item : body) {
      if (const auto* statement = alternative<parser::Statement<parser::AssignmentStmt>>(item.u))
        ir::append(result, where(statement->statement));
      else if (const auto* nested = alternative<parser::Statement<parser::WhereStmt>>(item.u))
        ir::append(result, where(nested->statement));
      else
        ir::append(result, where(*alternative<parser::WhereConstruct>(item.u)));
    }
    return result;
  }

  Block where(const parser::WhereConstruct& construct) {
    const auto& others = std::get<2>(construct.t);
    const auto& last = std::get<3>(construct.t);
    auto next = others.begin();
    std::function<Block(const parser::LogicalExpr&, const std::list<parser::WhereBodyConstruct>&)> clause =
        [&](const auto& mask, const auto& body) {
          return underMask(mask, [&](ir::If& branch) {
            branch.whenTrue = where(body);
            if (next != others.end()) {
              const auto& other = (next++)->t;
              branch.whenFalse = clause(std::get<0>(std::get<0>(other).statement.t), std::get<1>(other));
            } else if (last) {
              branch.whenFalse = where(std::get<1>(last->t));
            }
          });
        };
    return clause(std::get<1>(std::get<0>(construct.t).statement.t), std::get<1>(construct.t));
  }

  ExpressionLowering& lowering;
  std::vector<ir::Expr> extents;
  int assignments = 0;
};

} // namespace

ir::Stmt lowerWhere(const parser::WhereStmt& statement, ExpressionLowering& lowering) {
  return Masking(lowering).nest(statement);
}

ir::Stmt lowerWhere(const parser::WhereConstruct& construct, ExpressionLowering& lowering) {
  return Masking(lowering).nest(construct);
}

} // namespace narabi::fortran
