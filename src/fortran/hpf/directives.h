// High Performance Fortran's directives, as they are written. Names are in lower case. Expressions are text
// without blanks or continuation marks, in lower case. This header is C++17, as the files that see Flang read
// it.
#pragma once

#include "fortran/dialect.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace narabi::fortran::hpf {

/// `lower` is "1" if it is not written. Both are empty for `:`.
struct Bounds {
  std::string lower;
  std::string upper;
};

struct Processors {
  std::string name;
  std::vector<Bounds> shape;
};

struct Template {
  std::string name;
  std::vector<Bounds> shape;
};

struct Format {
  enum class Kind { Collapsed, Block, Cyclic, GenBlock, Indirect };
  Kind kind = Kind::Block;
  std::string argument; ///< Empty if there is none.
};

struct Distribute {
  std::string name;
  std::vector<Format> formats; ///< Empty if none are written.
  std::string onto;
};

/// One subscript of an alignment's target.
struct AlignSubscript {
  enum class Kind {
    Dummy,   ///< `stride * s + offset`, where s is the subscript of the alignee's `dimension`.
    Triplet, ///< `offset::stride`, paired with a colon in `dimension`. An empty `offset` is the lower bound.
    Fixed,   ///< `offset`
    Replicated, ///< `*`
  };
  Kind kind = Kind::Triplet;
  int dimension = 0; ///< Counted from 0.
  std::string stride = "1";
  std::string offset;
};

struct Align {
  std::string name;
  int rank = 0; ///< Of the alignee's list. 0 if it is left out, when it is all colons.
  std::string target;
  /// Empty if left out. `colons` then lists the alignee's dimensions that pair with the target's, in order;
  /// that is all of them if `rank` is 0.
  std::vector<AlignSubscript> subscripts;
  std::vector<int> colons;
};

/// The array, and the text of each subscript.
struct Home {
  std::string name;
  std::vector<std::string> subscripts;
};

struct Independent {
  std::vector<std::string> fresh; ///< NEW
  std::vector<std::string> reductions;
  std::optional<Home> home;
};

struct OnHome {
  Home home;
};

struct IndexReuse {
  std::string condition;
  std::vector<std::string> names;
};

/// One that has at most a list of names: DYNAMIC, INHERIT, EXECUTE, EXTRINSIC, and those that have no effect,
/// such as SHADOW, REFLECT and SEQUENCE.
struct Hint {
  std::string keyword;
  std::vector<std::string> names;
};

/// A line that declares several names, or combines attributes, gives one of these for each.
struct Directive {
  std::variant<Processors, Template, Distribute, Align, Independent, OnHome, IndexReuse, Hint> kind;
  std::size_t offset = 0; ///< In the text, of the name that it is about, or else of its keyword.
  bool remaps = false;    ///< It is REDISTRIBUTE or REALIGN.
};

struct Diagnostic {
  std::size_t offset = 0;
  bool isError = false; ///< Otherwise a warning.
  std::string message;
};

struct Directives {
  std::vector<Directive> directives; ///< In the order of the text.
  std::vector<Diagnostic> diagnostics;
};

/// `text` is preprocessed, with INCLUDE lines expanded, and may hold line markers. A malformed directive
/// gives a diagnostic and no Directive.
Directives readDirectives(const std::string& text, const Dialect& dialect);

/// Whether any line of `text` is a directive, well formed or not.
bool hasDirectives(const std::string& text, const Dialect& dialect);

/// `file:line:column: error: message`, the line, and a caret, with a line end after each.
std::string render(const Diagnostic& diagnostic, const std::string& text);

} // namespace narabi::fortran::hpf
