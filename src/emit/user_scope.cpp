#include "emit/user_scope.h"

#include "ir/build.h"
#include "ir/calls.h"

namespace narabi::emit {

using namespace ir;

namespace {

std::string declarationOf(Var variable, const std::string& name) {
  std::vector<std::string> bounds;
  bounds.reserve(variable->dimensions.size());
  for (const auto& [lower, upper] : variable->dimensions)
    bounds.push_back(
        !variable->isScratch ? std::to_string(lower->integer) + ":" + std::to_string(upper->integer) : ":");
  return declaration(variable, name, variable->isScratch ? "allocatable" : "", join(bounds));
}

} // namespace

UserScope::UserScope(const SiteNames& site, Var result) : site(site), result(result), names(site.prefix) {
  names.reserve(site.block);
  notation.variable = [this](Var variable, const std::vector<std::string>& subscripts) {
    return spell(variable, subscripts);
  };
  notation.function = [this](const std::string& name) -> std::string {
    if (const auto callee = calleeIn(name)) {
      if (!callee->type.empty())
        externals.insert(callee->type + ", external :: " + callee->name);
      return callee->name;
    }
    return name.starts_with("times")     ? ""
           : name.starts_with("narabi_") ? name
                                         : *intrinsics.insert(name).first;
  };
}

void UserScope::writeBlock(Writer& out, const Part& specification, const Part& body) {
  // A first pass finds what must be declared.
  Writer discarded({});
  body(discarded);
  // A scalar with the name of an intrinsic that the block needs goes by another name there.
  std::vector<std::string> renames;
  for (Var variable : usersScalars)
    if (intrinsics.contains(userSpelling(variable, {})))
      renames.push_back(names.of(*renamed.insert(variable).first) + " => " + userSpelling(variable, {}));
  if (!renames.empty())
    out.open("associate (" + join(renames) + ")");
  out.open(site.block + ": block");
  specification(out);
  if (!intrinsics.empty())
    out.line("intrinsic :: " + join({intrinsics.begin(), intrinsics.end()}));
  for (const std::string& external : externals)
    out.line(external);
  for (Var variable : own)
    out.line(declarationOf(variable, names.of(variable)));
  body(out);
  out.close("end block " + site.block);
  if (!renames.empty())
    out.close("end associate");
}

void UserScope::require(Writer& out, const std::string& condition) {
  noteIntrinsicsIn(condition);
  out.line("if (.not. (" + condition + ")) exit " + site.block);
}

void UserScope::require(Writer& out, Expr condition) {
  if (condition && !isLogical(condition, true))
    require(out, print(condition, notation));
}

void UserScope::noteIntrinsicsIn(const std::string& text) {
  for (const std::string name :
       {"lbound", "ubound", "kind", "present", "allocated", "associated", "is_contiguous"})
    if (text.starts_with(name + "("))
      intrinsics.insert(name);
}

std::string UserScope::spell(Var variable, const std::vector<std::string>& subscripts) {
  if (variable == result)
    return site.result;
  if (variable->origin == Variable::Origin::Temporary)
    return names.of(*own.insert(variable).first) + (subscripts.empty() ? "" : "(" + join(subscripts) + ")");
  if (variable->origin == Variable::Origin::Captured)
    noteIntrinsicsIn(variable->spelling[0].text);
  else if (!variable->isArray())
    usersScalars.insert(variable);
  return renamed.contains(variable) ? names.of(variable) : userSpelling(variable, subscripts);
}

} // namespace narabi::emit
