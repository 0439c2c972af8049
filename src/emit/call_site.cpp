#include "emit/call_site.h"

#include "ir/build.h"

#include <algorithm>

namespace narabi::emit {

using namespace ir;

namespace {

class CallSite {
public:
  CallSite(const Outline& outline, const SiteNames& site) : outline(outline), site(site), names(site.prefix) {
    names.reserve(site.block);
    notation.variable = [this](Var variable, const std::vector<std::string>& subscripts) {
      return spell(variable, subscripts);
    };
    notation.function = [this](const std::string& name) {
      return name.starts_with("times") ? "" : *intrinsics.insert(name).first;
    };
  }

  void write(Writer& out) {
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
    if (!intrinsics.empty())
      out.line("intrinsic :: " + join({intrinsics.begin(), intrinsics.end()}));
    if (usesEntry())
      interface(out);
    for (Var variable : own)
      out.line(declaration(variable, names.of(variable), "", ""));
    body(out);
    out.close("end block " + site.block);
    if (!renames.empty())
      out.close("end associate");
  }

private:
  bool usesEntry() const { return !isLogical(outline.worthwhile, false); }

  void noteIntrinsicsIn(const std::string& text) {
    for (const std::string name : {"lbound", "ubound", "kind", "present", "allocated", "associated"})
      if (text.starts_with(name + "("))
        intrinsics.insert(name);
  }

  std::string spell(Var variable, const std::vector<std::string>& subscripts) {
    if (variable == outline.extent.result)
      return site.result;
    if (variable->origin == Variable::Origin::Temporary)
      return names.of(*own.insert(variable).first);
    if (variable->origin == Variable::Origin::Captured)
      noteIntrinsicsIn(variable->spelling[0].text);
    else if (!variable->isArray())
      usersScalars.insert(variable);
    return renamed.contains(variable) ? names.of(variable) : userSpelling(variable, subscripts);
  }

  void interface(Writer& out) const {
    Names dummies;
    std::vector<std::string> arguments;
    std::vector<std::string> declarations;
    auto add = [&](Var dummy, const char* attributes, bool isArray) {
      arguments.push_back(dummies.of(dummy));
      declarations.push_back(declaration(dummy, arguments.back(), attributes, isArray ? "*" : ""));
    };
    for (const Binding& binding : outline.bindings)
      add(binding.dummy,
          binding.mode == Binding::Mode::Value ? "value"
          : binding.isWritten                  ? "intent(inout)"
                                               : "intent(in)",
          binding.mode == Binding::Mode::Array);
    add(done, "intent(inout)", false);
    out.open("interface");
    out.open("pure subroutine " + outline.entry.name + "(" + join(arguments) + ")");
    for (const std::string& line : declarations)
      out.line(line);
    out.close("end subroutine");
    out.close("end interface");
  }

  /// An argument that the loop only might assign can be a constant, in memory that cannot be written.
  void copyBack(const VarMap<Var>& results, Writer& out) {
    for (const auto& [variable, copy] : results) {
      Block store = {assign(variable, read(copy))};
      if (variable->sharing == Variable::Sharing::Argument && !variable->type.isFloating())
        store = {ifThen(
            binary(variable->type.isLogical() ? Op::Neqv : Op::NotEqual, read(variable), read(copy)), store)};
      out.statements(store, notation);
    }
    out.line(site.skip);
    out.close("end if");
  }

  void callEntry(Writer& out) {
    std::vector<Expr> arguments;
    for (const Binding& binding : outline.bindings) {
      arguments.push_back(binding.actual);
      if (binding.mode != Binding::Mode::Result)
        continue;
      Var& copy = copies[binding.dummy];
      copy = copy ? copy : temporary(binding.dummy->name, binding.dummy->type);
      out.statements({assign(copy, binding.actual)}, notation);
      arguments.back() = read(copy);
    }
    arguments.push_back(read(done));
    out.statements({assign(done, logical(false)), call(outline.entry.name, arguments)}, notation);
    out.open("if (" + print(read(done), notation) + ") then");
    copyBack(copies, out);
  }

  void body(Writer& out) {
    auto require = [&](const std::string& condition) {
      noteIntrinsicsIn(condition);
      out.line("if (.not. (" + condition + ")) exit " + site.block);
    };
    std::ranges::for_each(outline.assumptions, require);
    std::ranges::for_each(outline.availability, require);
    if (!isLogical(outline.precondition, true))
      require(print(outline.precondition, notation));
    out.open("if (" + print(outline.worthwhile, notation) + ") then");
    if (usesEntry())
      callEntry(out);
    if (!outline.inlineBody.empty()) {
      out.divide("else if (" + print(outline.inlineWorthwhile, notation) + ") then");
      out.statements(outline.inlineBody, notation);
      out.open("if (" + print(outline.inlineSucceeded, notation) + ") then");
      copyBack(outline.inlineResults, out);
    }
    out.close("end if");
  }

  const Outline& outline;
  const SiteNames& site;
  Names names;
  Notation notation;
  std::set<std::string> intrinsics;
  VarSet own;
  VarSet usersScalars;
  VarSet renamed;
  VarMap<Var> copies;
  Var done = temporary("done", logicalType);
};

} // namespace

void writeCallSite(const Outline& outline, const SiteNames& site, Writer& out) {
  CallSite(outline, site).write(out);
}

} // namespace narabi::emit
