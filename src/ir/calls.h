// Calls of the user's procedures, in terms that the analyses understand. Only cluster programs have these.
//
// A call is an expression. What it does to its arguments is said by assignments beside it, which are never
// run.
#pragma once

#include "ir/stmt.h"

namespace narabi::ir {

struct Callee {
  std::string name;
  std::string type;                ///< Set if a BLOCK must declare it as an external function.
  std::vector<std::string> unseen; ///< The program names of what it reads besides its arguments.
};

Expr callOf(const Callee& callee, Type type, std::vector<Expr> arguments);
/// `text` is that of an Intrinsic.
std::optional<Callee> calleeIn(const std::string& text);
/// It must come after its effects, so that no loop among those ends a body.
Stmt subroutineCall(const Callee& callee, std::vector<Expr> arguments, Location location);

/// A value that a call may leave in an argument, or that it looks at.
Expr effectOfCall(Type type, std::vector<Expr> inputs);
bool isEffectOfCall(Expr value);
bool isCallOrEffect(Expr value);

// Arguments.
Expr sectionOf(Var array, std::vector<Expr> subscripts);
/// With no bounds, a colon.
Expr triplet(std::vector<Expr> bounds);
Expr withKeyword(const std::string& keyword, Expr argument);
/// Text that the user's scope evaluates.
Expr inUsersScope(const std::string& text, Type type = indexType);

/// With each Opaque statement that has `withCalls` replaced by that.
Block withKnownCalls(const Block& block);
bool makesCalls(const Block& block);
/// Whether a call in `block` may read one of `variables` other than as an argument.
bool callsMaySee(const Block& block, const VarSet& variables);
/// Fit to be written out: without the effects.
Block withRealCalls(const Block& block);

/// The subject of a Group that holds one call, which each rank makes with its own part of each mapped array.
inline constexpr const char* localCallSubject = "local call";

/// The program name of every named constant.
inline constexpr const char* constantName = "constant";
/// Whether two program names may be of the same storage. In COMMON they are "/block/ offset size".
bool namesOverlap(const std::string& one, const std::string& other);

} // namespace narabi::ir
