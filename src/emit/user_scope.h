// A BLOCK of generated statements in the user's own scope.
#pragma once

#include "emit/writer.h"

namespace narabi::emit {

struct SiteNames {
  std::string prefix; ///< Of every name that the block declares.
  std::string block;  ///< Unique in the procedure.
  std::string result; ///< Of the variable that stands for a part of the statement.
  std::string skip;   ///< The statement that passes over the original.
};

class UserScope {
public:
  using Part = std::function<void(Writer&)>;

  /// `result` is as in Extent.
  UserScope(const SiteNames& site, ir::Var result);
  UserScope(const UserScope&) = delete;

  /// Declares what `body` names, after `specification`. `body` is called twice.
  void writeBlock(Writer& out, const Part& specification, const Part& body);
  /// Leaves the block unless `condition` holds.
  void require(Writer& out, const std::string& condition);
  void require(Writer& out, ir::Expr condition);

  ir::Notation notation;

private:
  void noteIntrinsicsIn(const std::string& text);
  std::string spell(ir::Var variable, const std::vector<std::string>& subscripts);

  const SiteNames& site;
  ir::Var result;
  Names names;
  std::set<std::string> intrinsics;
  std::set<std::string> externals; ///< Their declarations.
  ir::VarSet own;
  ir::VarSet usersScalars;
  ir::VarSet renamed;
};

} // namespace narabi::emit
