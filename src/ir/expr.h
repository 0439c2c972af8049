// Variables and scalar expressions. Both live until the process ends. Expressions are immutable and shared:
// two of the same structure are the same pointer.
#pragma once

#include "ir/placement.h"
#include "ir/type.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace narabi::ir {

struct Node;
using Expr = const Node*;
struct Variable;
using Var = const Variable*;

/// Orders by age, so that no output depends on addresses.
struct ById {
  template <class T> bool operator()(const T* a, const T* b) const { return a->id < b->id; }
};
using VarSet = std::set<Var, ById>;
using ExprSet = std::set<Expr, ById>;
template <class T> using VarMap = std::map<Var, T, ById>;
template <class T> using ExprMap = std::map<Expr, T, ById>;

struct Dimension {
  Expr lower = nullptr;
  Expr upper = nullptr; ///< Null for the last dimension of an assumed-size array.
};

/// A scalar or array of intrinsic type. A path through derived types, such as `cells(:,:)%speed(:)`, is one
/// variable, with its dimensions in memory order.
struct Variable {
  enum class Origin {
    User,
    Captured, ///< A value that only the user's scope can compute, such as `ubound(a,1)`. Never written.
    Temporary,
  };
  enum class Layout {
    Contiguous,
    Strided,     ///< Strides are known at run time; the first is usually one element.
    Interleaved, ///< A component of an array of structures.
  };
  /// In rising order of what the storage may be shared with.
  enum class Sharing { None, Argument, Target, Anything };
  /// A piece of the spelling in the user's scope, followed by `rank` subscripts.
  struct Part {
    std::string text;
    int rank = 0;
  };

  int id = 0;
  std::string name;
  Type type;
  std::vector<Dimension> dimensions;
  Origin origin = Origin::Temporary;
  Layout layout = Layout::Contiguous;
  Sharing sharing = Sharing::None;
  std::vector<Part> spelling;
  /// Variables with the same non-empty `object` are distinct components of it.
  std::string object;
  /// Conditions in the user's scope, in order, under which it may be named: `present(w)`, `allocated(g%a)`.
  std::vector<std::string> availability;
  /// What the spelling reads: `k` in `blocks(k)%a`.
  VarSet selectors;
  /// Naming it follows a pointer or a subscript, which may be invalid wherever the program does not use it.
  bool fragile = false;
  /// Only this procedure's own statements can see it.
  bool local = false;
  std::optional<Placement> placement; ///< Set if it may be spread over the ranks.
  std::string programName;            ///< What the facts about a cluster program call it, if anything.
  /// Set if it steers irregular subscripts, and the runtime hears of all that may change it.
  std::optional<Placement::Lifetime> guarded;
  bool isDummy = false;
  bool isScratch = false; ///< A temporary array that a call of "allocate" makes.
  bool isVolatile = false;
  /// It is the runtime's variable of this name.
  bool isRuntimes = false;

  int rank() const { return static_cast<int>(dimensions.size()); }
  bool isArray() const { return !dimensions.empty(); }
  /// Old programs declare a dummy array as `a(1)`, whatever its size.
  bool hasTrueUpperBound(int dimension) const {
    return dimensions[dimension].upper &&
           !(isDummy && layout == Layout::Contiguous && dimension + 1 == rank());
  }
};

Var makeVariable(Variable variable);
Var temporary(std::string name, Type type);
/// An array with bounds `lower:upper`.
Var temporaryArray(std::string name, Type type, std::int64_t lower, std::int64_t upper);

enum class Op {
  Constant,
  Read,    ///< A scalar, or a whole array as an argument.
  Element, ///< The operands are subscripts.
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Negate,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Not,
  Eqv,
  Neqv,
  Parentheses,
  Convert,
  Intrinsic,
  Select,  ///< Condition, then two arms, of which only one is evaluated. Only in analysis results.
  Unknown, ///< Some value, equal to no other. Only in analysis results.
};

struct Node {
  Op op = Op::Constant;
  Type type;
  std::vector<Expr> operands;
  Var variable = nullptr;
  std::int64_t integer = 0; ///< An integer or logical constant.
  std::string text;         ///< A real constant's digits, or an intrinsic's generic name.
  int id = 0;

  Expr operator[](std::size_t i) const { return operands[i]; }
};

/// The one node with this structure.
Expr intern(Node node);

} // namespace narabi::ir
