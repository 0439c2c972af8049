// What the front end finds for the distribution of a program, besides its statements, and what that makes.
#pragma once

#include "ir/stmt.h"

namespace narabi::ir {

/// What must be done to an array before every rank can run a statement that names it.
struct Need {
  enum class Kind {
    Element, ///< Fetch `element`.
    Whole,
    Spread, ///< The statement takes it spread: it is passed to a mapped dummy, or read into.
    Remap,  ///< A directive before the statement gives it `axes`.
    Change, ///< It is guarded, and the statement may change it.
    Guard,  ///< It is guarded, and is passed to a dummy that is too.
  };
  Kind kind;
  Var array;
  std::string element;
  std::size_t offset = 0; ///< Of its name in the statement.
  std::vector<Placement::Axis> axes = {};
};

/// A statement's needs, without those of the statements inside it.
struct Touch {
  Extent extent;
  Location location;
  std::string procedure;
  std::vector<Need> needs;
};

/// A place of which the runtime is told.
struct Boundary {
  enum class Kind {
    Enter, ///< This and the next are of a procedure whose own arrays the runtime may come to know.
    Leave,
    BeforePasses, ///< The rest are of a loop under EXECUTE.
    Pass,
    AfterPasses, ///< `offset` is the loop's end.
  };
  std::size_t offset;
  Location location;
  Kind kind;
};

/// Rewrites a statement so that others can be put before and after each of its parts.
struct Unfolding {
  enum class Kind {
    LogicalIf, ///< The statement runs from `middle` to `end` under a condition.
    Loop,      ///< The header runs from `begin` to `middle`, and becomes `header`.
  };
  Kind kind;
  std::size_t begin, middle, end;
  Location location;
  std::vector<std::string> header;
  bool lacksEndDo = false;
};

struct Warning {
  std::size_t offset;
  std::string message;
  bool isError = false;
};

struct ClusterView {
  std::vector<Touch> touches;
  std::vector<Boundary> boundaries;
  std::vector<Unfolding> unfoldings;
  std::vector<std::string> facts; ///< What the program's other files must know of this one.
  std::vector<Warning> warnings;
  std::vector<Decision> mappings;
  std::string whyNotDistributable;
};

/// Statements for the user's scope that go before one statement.
struct Preamble {
  Extent extent;
  Location location;
  std::vector<std::string>
      guards; ///< Conditions in the user's scope, in order, without which nothing is done.
  Block body;
  bool replaces = false;           ///< If the guards hold, the statement is then skipped.
  bool precedesLabel = false;      ///< A jump to the statement does not run it.
  Expr precondition = nullptr;     ///< A last guard, if it is set.
  std::vector<Preamble> otherwise; ///< Run if a guard fails.
  bool follows = false;            ///< It goes after the statement instead.
};

} // namespace narabi::ir
