// What the files that see Flang's headers share.
#pragma once

#include "fortran/arrays.h"
#include "fortran/unsupported.h"
#include "ir/line_map.h"

#include "flang/Parser/parse-tree.h"
#include "flang/Parser/provenance.h"
#include "flang/Semantics/symbol.h"

namespace narabi::fortran {

namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;
namespace evaluate = Fortran::evaluate;
using semantics::Symbol;

/// The alternative `T` of a parse tree node's variant, held directly or through an Indirection; or null.
template <class T, class... Alternatives> const T* alternative(const std::variant<Alternatives...>& variant) {
  if constexpr ((std::is_same_v<T, Alternatives> || ...)) {
    return std::get_if<T>(&variant);
  } else {
    const auto* held = std::get_if<Fortran::common::Indirection<T>>(&variant);
    return held ? &held->value() : nullptr;
  }
}

/// The expression inside wrappers such as Scalar and Integer.
inline const parser::Expr& inner(const parser::Expr& expr) {
  return expr; // NOLINT(bugprone-return-const-ref-from-parameter): the parse tree owns it.
}
inline const parser::Expr& inner(const Fortran::common::Indirection<parser::Expr>& expr) {
  return expr.value();
}
template <class Wrapper> const parser::Expr& inner(const Wrapper& wrapper) {
  return inner(wrapper.thing);
}

/// Maps Flang's cooked characters back to the text.
struct SourceMap {
  const parser::AllCookedSources& cooked;
  std::string_view text;
  ir::LineMap lines;
  bool hasErrors; ///< Flang rejected something, so its types are checked against gfortran's.
  bool fixedForm;

  std::size_t offset(const char* character) const;
  std::size_t begin(parser::CharBlock source) const { return offset(source.begin()); }
  std::size_t end(parser::CharBlock source) const { return offset(source.end() - 1) + 1; }
  ir::Location locate(parser::CharBlock source) const { return lines.locate(begin(source)); }
};

/// What a piece of the parse tree holds, at any depth.
struct Contents {
  std::vector<const parser::Name*> names;
  std::vector<const parser::Block*> blocks; ///< Only the outermost.
  std::vector<parser::CharBlock> statements;
  std::vector<std::int64_t> labels;
  std::vector<std::int64_t> jumpTargets;
  std::vector<const parser::StmtFunctionStmt*> statementFunctions;
  std::vector<const parser::UseStmt*> uses;
  std::vector<const parser::Expr*> calls;    ///< Function references, outermost first.
  std::vector<const parser::Name*> selected; ///< The names in the selectors of ASSOCIATE and the like.
  bool hasImpliedLoop = false;
  bool hasData = false;
};
Contents contentsOf(const parser::ExecutionPartConstruct& construct);
Contents contentsOf(const parser::ActionStmt& action);
Contents contentsOf(const parser::SpecificationPart& part);
Contents contentsOf(const parser::Expr& expr);
Contents contentsOf(const parser::Block& block);
Contents contentsOf(const parser::InternalSubprogramPart& part);

std::set<std::string> implicitScalarsAmong(const std::vector<const parser::Name*>& names);

/// One part of a designator, such as `cells(i,j)` in `grid%cells(i,j)%density`.
struct PartReference {
  const parser::Name* name;
  const std::list<parser::SectionSubscript>* subscripts = nullptr;
};

class Mappings;

/// The variables of one procedure.
class Variables {
public:
  /// `shared` holds the symbols that internal procedures and statement functions name.
  Variables(const semantics::Scope* scope, std::set<const Symbol*> shared, bool checkKinds,
            Mappings& mappings)
      : mappings(mappings), scope(scope), shared(std::move(shared)), checkKinds(checkKinds) {}

  /// The last part that goes through a pointer or an allocatable component. The subscripts of the parts
  /// before it select the variable; the others are the variable's own.
  static std::size_t anchorOf(const std::vector<PartReference>& parts);

  /// `selectors` is what the subscripts before the anchor read.
  ir::Var variable(const std::vector<PartReference>& parts, const ir::VarSet& selectors);
  /// Only how it is spelled and when it may be named, which holds for a variable of any type.
  static ir::Variable reach(const std::vector<PartReference>& parts, const ir::VarSet& selectors);
  /// A value computed by `text` in the user's scope, which names `about` if that is given.
  ir::Expr capture(const std::string& text, const std::string& name, ir::Type type, ir::Var about = nullptr);
  /// The plain scalars among `names`, and for a cluster the local arrays.
  ir::VarSet scalarsAmong(const std::vector<const parser::Name*>& names, bool onlyLocal = true);
  /// Constant conditions under which `variable` is declared as Flang understood it.
  const std::vector<std::string>& assumptionsFor(ir::Var variable) { return assumptions[variable]; }

  Mappings& mappings;
  /// Which of the user's procedures are not in the way at present.
  enum class Calls { None, Known, Asserted } calls = Calls::None;

private:
  ir::Var describe(const std::vector<PartReference>& parts, ir::Variable variable);
  bool isLocal(const Symbol& symbol) const;

  const semantics::Scope* scope;
  std::set<const Symbol*> shared;
  bool checkKinds;
  std::map<std::pair<const Symbol*, std::string>, ir::Var> known;
  std::map<const Symbol*, std::string> firstNames;
  std::map<std::string, ir::Var> captures;
  ir::VarMap<std::vector<std::string>> assumptions;
};

/// Whether generated code may call an intrinsic of that name in the user's scope.
bool hidesIntrinsic(const std::string& name);
/// Throws if so.
void requireDistinctName(const parser::Name& name);
bool hasEntries(const semantics::Scope& scope);

std::optional<ir::Type> lowerType(const std::optional<evaluate::DynamicType>& type);

using StatementFunctions = std::map<const Symbol*, const parser::StmtFunctionStmt*>;

/// Lowers the expressions of one statement.
class ExpressionLowering {
public:
  ExpressionLowering(Variables& variables, const StatementFunctions& functions, ir::Location location)
      : variables(variables), functions(functions) {
    surroundings.location = std::move(location);
  }

  Value value(const parser::Expr& expr);
  ir::Expr scalar(const parser::Expr& expr);
  /// The left side of an assignment of `assigned`.
  Value target(const parser::Variable& variable, const Value& assigned);
  ir::Var index(const parser::Name& name);

  Surroundings surroundings;

private:
  ir::Expr constant(const parser::Expr& expr, ir::Type type);
  ir::Expr literal(const parser::LiteralConstant& literal, ir::Type type);
  Value operation(const parser::Expr& expr, ir::Type type);
  ir::VarSet selectorsOf(const std::vector<PartReference>& parts);
  Value reference(const std::vector<PartReference>& parts);
  Value functionReference(const parser::FunctionReference& call, ir::Type type);
  Value inquiry(const std::string& name, const parser::FunctionReference& call, ir::Type type);
  Value statementFunction(const parser::StmtFunctionStmt& function, const parser::FunctionReference& call,
                          ir::Type type);

  Variables& variables;
  const StatementFunctions& functions;
  std::map<std::string, ir::Expr> arguments; ///< Of the statement function being expanded.
};

/// What a statement that Flang could not type is blamed on: the first function that it calls, if any.
[[noreturn]] void unsupportedExpression(const parser::Expr& expr);
const Symbol* intrinsicCalled(const parser::Expr& expr);

ir::Stmt lowerWhere(const parser::WhereStmt& statement, ExpressionLowering& lowering);
ir::Stmt lowerWhere(const parser::WhereConstruct& construct, ExpressionLowering& lowering);

ir::Block lowerBody(const parser::Block& body, const SourceMap& map, Variables& variables,
                    const StatementFunctions& functions);

} // namespace narabi::fortran
