// Statements, and the procedures and files that hold them. Statements are immutable and shared.
#pragma once

#include "ir/decision.h"
#include "ir/expr.h"

#include <memory>
#include <optional>
#include <variant>

namespace narabi::ir {

struct Statement;
using Stmt = std::shared_ptr<const Statement>;
using Block = std::vector<Stmt>;

/// Why something is left as it is, as a clause that can follow "because".
struct Obstacle {
  std::string reason;
  std::string advice;
};

struct Assign {
  Expr target;
  Expr value;
};

struct If {
  Expr condition;
  Block whenTrue;
  Block whenFalse;
};

struct Loop {
  /// What the loop must satisfy to mean the same as the array statement that it stands for.
  enum class Requirement { None, NoFlowDependence, NoDependence };

  Var index;
  Expr first;
  Expr last;
  Expr step;
  Block body;
  std::string subject; ///< "do i". Empty for a loop that the user did not write.
  Requirement requirement = Requirement::None;
  bool cold = false;      ///< Rarely runs, and is never transformed.
  Expr settled = nullptr; ///< Once this holds, further iterations change nothing.
  std::shared_ptr<const Assertion> assertion = nullptr;
  VarSet inLanes = {}; ///< Sums that are to be kept in lanes, whatever else happens to the loop.
};

/// One statement of the source that stands for several of ours.
struct Group {
  std::string subject;
  Block body;
  std::vector<Expr> preconditions; ///< `body` is right only where these hold.
  bool reordersFloats = false;     ///< `body` rounds differently from gfortran's code.
  bool isRewritten = false;        ///< `body` must run in the statement's place, since it fixes an order.
};

/// Something not understood. It may read or write `mentions` and anything not local, run `children` any
/// number of times, and leave any construct around it.
struct Opaque {
  Obstacle obstacle;
  VarSet mentions;
  std::vector<Block> children;
  std::string subject;  ///< Set if it is a loop or an array statement, which a report must list.
  bool mayLeave = true; ///< If not, the next statement follows, unless `children` leave or the program ends.
  /// Apart from `children`, it changes no variable, and the only scalars that it reads are `mentions`.
  bool isInert = false;
  /// If set, it is a DO loop that runs its first child for as long as this holds.
  Expr repeatsWhile = nullptr;
  /// If only calls are in the way, and one rank alone may make them: the statement in the terms of calls.h.
  Block withCalls = {};
};

/// Jumps and labels are those that could not be made into structure.
struct Jump {
  std::int64_t label;
};
struct Label {
  std::int64_t label;
};

// The rest occur only in generated code.

struct Call {
  std::string name;
  std::vector<Expr> arguments;
  /// If set, `name` is a kernel, and this team calls it for each chunk, with the chunk's range and number
  /// before `arguments`. Those start with any elements of arrays: the first chunk's, of arrays with one for
  /// each.
  Expr team = nullptr;
};
/// Chooses, for later calls of `kernel`, its version for the widest vectors or the next.
struct ChooseVersion {
  std::string kernel;
  Expr widest;
};
struct Forever {
  Block body;
};
struct Exit {};
struct Return {};

/// Where code can be spliced around a statement. Offsets are into Program::text.
struct Extent {
  std::size_t begin = 0; ///< The first character of the statement, or of its label.
  std::size_t end = 0;   ///< One past the last character.
  int sequence = 0;      ///< The same for statements of one block of the source.
  /// Its last line also ends the DO loop around it, so what follows it is that loop's next iteration.
  bool endsEnclosingLoop = false;
  /// The implicitly typed scalars that it names. gfortran gives one to the BLOCK that names it first.
  std::set<std::string> implicitNames;
  /// For a statement that is not understood as a whole, the part that its Group computes into `result`.
  std::size_t partBegin = 0;
  std::size_t partEnd = 0;
  Var result = nullptr;
};

struct Statement {
  using Kind =
      std::variant<Assign, If, Loop, Group, Opaque, Jump, Label, Call, ChooseVersion, Forever, Exit, Return>;

  Kind kind;
  Location location;
  std::optional<Extent> extent;
  /// Constant conditions in the user's scope that hold if gfortran folds constants as Flang did.
  std::vector<std::string> assumptions;

  template <class T> const T* as() const { return std::get_if<T>(&kind); }
};

Stmt makeStmt(Statement::Kind kind, Location location = {});
/// A statement in the place of `original`.
Stmt replaceKind(const Stmt& original, Statement::Kind kind);
Stmt assign(Expr target, Expr value, Location location = {});
Stmt assign(Var target, Expr value, Location location = {});
Stmt ifThen(Expr condition, Block whenTrue, Block whenFalse = {});
Stmt doLoop(Var index, Expr first, Expr last, Block body, std::int64_t step = 1);
Stmt call(std::string name, std::vector<Expr> arguments);
void append(Block& block, const Block& more);

/// How often the body runs, as an 8-byte integer; zero or less if never.
Expr tripCount(const Loop& loop);
/// The index in iteration number `iteration`, counted from 0.
Expr indexAt(const Loop& loop, Expr iteration);

struct Procedure {
  std::string name;
  Location location;
  Block body;
  std::optional<Obstacle> obstacle; ///< Nothing in it may be transformed.
};

struct Program {
  std::string text; ///< The source, as offsets count it.
  std::vector<Procedure> procedures;
  std::optional<Obstacle> obstacle; ///< The file could not be read at all.
  Location location;
  std::string freePrefix; ///< No name in the text starts with this.
  std::set<std::int64_t> labels;
};

} // namespace narabi::ir
