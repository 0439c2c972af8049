#include "emit/call_site.h"

#include "ir/build.h"

namespace narabi::emit {

using namespace ir;

namespace {

class CallSite {
public:
  CallSite(const Outline& outline, const SiteNames& site)
      : outline(outline), site(site), scope(site, outline.extent.result) {}

  void write(Writer& out) {
    scope.writeBlock(out, [&](Writer& to) { interface(to); }, [&](Writer& to) { body(to); });
  }

private:
  bool usesEntry() const { return !isLogical(outline.worthwhile, false); }

  void interface(Writer& out) const {
    if (!usesEntry())
      return;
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

  /// What the loop only might assign can be a constant, in memory that cannot be written, or be another
  /// thread's to set. So only changes are stored.
  static bool needsCare(Var variable) {
    return variable->origin == Variable::Origin::User && !variable->local;
  }

  void remember(Var variable, Writer& out) {
    if (!needsCare(variable))
      return;
    Var& old = originals[variable];
    old = old ? old : temporary(variable->name + "_old", variable->type);
    out.statements({assign(old, read(variable))}, notation);
  }

  void copyBack(const VarMap<Var>& results, Writer& out) {
    for (const auto& [variable, copy] : results)
      out.statements(
          {ifThen(needsCare(variable) ? mayDiffer(read(originals.at(variable)), read(copy)) : logical(true),
                  {assign(variable, read(copy))})},
          notation);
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
      remember(binding.dummy, out);
      arguments.back() = read(copy);
    }
    arguments.push_back(read(done));
    out.statements({assign(done, logical(false)), call(outline.entry.name, arguments)}, notation);
    out.open("if (" + print(read(done), notation) + ") then");
    copyBack(copies, out);
  }

  void body(Writer& out) {
    for (const std::string& assumption : outline.assumptions)
      scope.require(out, assumption);
    scope.require(out, outline.runs);
    for (const std::string& condition : outline.availability)
      scope.require(out, condition);
    scope.require(out, outline.precondition);
    out.open("if (" + print(outline.worthwhile, notation) + ") then");
    if (usesEntry())
      callEntry(out);
    if (!outline.inlineBody.empty()) {
      out.divide("else if (" + print(outline.inlineWorthwhile, notation) + ") then");
      for (const auto& [variable, copy] : outline.inlineResults)
        remember(variable, out);
      out.statements(outline.inlineBody, notation);
      out.open("if (" + print(outline.inlineSucceeded, notation) + ") then");
      copyBack(outline.inlineResults, out);
    }
    out.close("end if");
  }

  const Outline& outline;
  const SiteNames& site;
  UserScope scope;
  const Notation& notation = scope.notation;
  VarMap<Var> originals;
  VarMap<Var> copies;
  Var done = temporary("done", logicalType);
};

} // namespace

void writeCallSite(const Outline& outline, const SiteNames& site, Writer& out) {
  CallSite(outline, site).write(out);
}

} // namespace narabi::emit
