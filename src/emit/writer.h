// Lines of Fortran, in either source form, and statements of the IR as such lines.
#pragma once

#include "ir/print.h"
#include "ir/stmt.h"

namespace narabi::emit {

/// Gives each variable a name of its own.
class Names {
public:
  explicit Names(std::string prefix = "") : prefix(std::move(prefix)) {}
  void reserve(const std::string& name) { taken.insert(name); }
  const std::string& of(ir::Var variable);

private:
  std::string prefix;
  std::set<std::string> taken;
  ir::VarMap<std::string> names;
};

struct Form {
  bool fixed = false;
  std::size_t columns = 120;
  std::size_t margin = 0;
};

class Writer {
public:
  explicit Writer(Form form, int depth = 0) : form(form), depth(depth) {}

  /// Later statements count as this line of the user's source, for debuggers and backtraces.
  void attributeTo(const ir::Location& location);
  /// A statement, continued over as many lines as it needs. `label` goes before it.
  void line(const std::string& statement, const std::string& label = "");
  /// A line that is not indented or continued: a comment or a directive.
  void raw(const std::string& content) { lines += content + "\n"; }
  void open(const std::string& statement);
  void close(const std::string& statement);
  /// ELSE and the like.
  void divide(const std::string& statement);

  void statements(const ir::Block& block, const ir::Notation& notation);
  /// Whether a kernel has a version for each vector width, among which a procedure pointer chooses.
  bool kernelsHaveVersions = false;

  const std::string& text() const { return lines; }

private:
  void statement(const ir::Statement& statement, const ir::Notation& notation);
  void branch(const ir::If& branch, const ir::Notation& notation);
  void loop(const ir::Loop& loop, const ir::Notation& notation);

  Form form;
  int depth;
  std::string marker;
  std::string lines;
};

/// `real(8), value :: x`, for a variable spelled `name`.
std::string declaration(ir::Var variable, const std::string& name, const std::string& attributes,
                        const std::string& bounds);

inline const char* const avx2Suffix = "_avx2";
inline const char* const avx512Suffix = "_avx512";

} // namespace narabi::emit
