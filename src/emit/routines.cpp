#include "emit/routines.h"

#include "emit/writer.h"
#include "ir/build.h"
#include "ir/traverse.h"

#include <algorithm>

namespace narabi::emit {

using namespace ir;

namespace {

class RoutineWriter {
public:
  RoutineWriter(const Routine& routine, Writer& out, bool exactProducts) : routine(routine), out(out) {
    for (const char* name :
         {"int", "real", "cmplx", "logical", "transfer", "huge", "merge", "aimag", "loc", "times4", "times8"})
      names.reserve(name);
    forEachStmt(routine.body, [&](const Stmt& statement) {
      forEachNode(expressionsOf(*statement), [&](Expr node) { names.reserve(node->text); });
    });
    notation.variable = [this](Var variable, const std::vector<std::string>& subscripts) {
      return names.of(variable) + (subscripts.empty() ? "" : "(" + join(subscripts) + ")");
    };
    notation.function = [this, exactProducts](const std::string& name) -> std::string {
      if (!name.starts_with("times"))
        return name;
      const bool wanted = exactProducts && (name == "times4" || name == "times8");
      return wanted ? *products.insert(name).first : "";
    };
  }

  /// `attributes` gives those of each argument; `extra` declares what is no variable.
  void write(const std::string& name, const std::function<std::string(Var)>& attributes,
             const std::vector<std::string>& extra) {
    std::vector<std::string> arguments;
    arguments.reserve(routine.arguments.size());
    for (Var argument : routine.arguments)
      arguments.push_back(names.of(argument));
    out.attributeTo(routine.location);
    out.open("subroutine " + name + "(" + join(arguments) + ")");
    out.line("implicit none");
    // Bounds are declared before the arrays that use them.
    for (const bool arrays : {false, true})
      for (Var argument : routine.arguments)
        if (argument->isArray() == arrays)
          out.line(declaration(argument, names.of(argument), attributes(argument), bounds(argument, true)));
    for (Var variable : variablesOf(routine.body))
      if (std::ranges::find(routine.arguments, variable) == routine.arguments.end()) {
        out.line(declaration(variable, names.of(variable),
                             variable->isVolatile  ? "volatile"
                             : variable->isScratch ? "allocatable"
                                                   : "",
                             bounds(variable, false)));
        if (variable->isRuntimes)
          out.line("common /" + variable->name + "/ " + names.of(variable));
      }
    for (const std::string& line : extra)
      out.line(line);
    out.statements(routine.body, notation);
    writeProducts();
    out.close("end subroutine");
  }

private:
  std::string bounds(Var variable, bool isArgument) {
    if (variable->isScratch)
      return join(std::vector<std::string>(variable->rank(), ":"));
    const Notation plain{notation.variable, notation.function, false};
    std::vector<std::string> texts;
    for (const Dimension& dimension : variable->dimensions) {
      const bool open = isArgument && &dimension == &variable->dimensions.back();
      texts.push_back((isNumber(dimension.lower, 1) ? "" : print(dimension.lower, plain) + ":") +
                      (open ? "*" : print(dimension.upper, plain)));
    }
    return join(texts);
  }

  void writeProducts() {
    if (!products.empty())
      out.divide("contains");
    for (const std::string& name : products) {
      const std::string kind = name.substr(5);
      out.open("pure complex(" + kind + ") function " + name + "(a, b)");
      out.line("complex(" + kind + "), value :: a, b");
      out.line(name + " = cmplx((a%re*b%re) - (a%im*b%im), (a%re*b%im) + (a%im*b%re), " + kind + ")");
      out.close("end function");
    }
  }

  const Routine& routine;
  Writer& out;
  Names names;
  Notation notation;
  std::set<std::string> products;
};

void introduce(Writer& out, const Outline& outline, const std::string& role) {
  out.raw("\n! " + role + " of the " + outline.entry.purpose + ", line " +
          std::to_string(outline.location.line) + ".");
}

} // namespace

std::string entriesFile(const std::vector<Outline>& outlines, const std::string& externalSuffix,
                        bool kernelsHaveVersions) {
  Writer out({});
  out.kernelsHaveVersions = kernelsHaveVersions;
  for (const Outline& outline : outlines) {
    Routine entry = outline.entry;
    entry.arguments.push_back(temporary("done", logicalType));
    entry.body.push_back(assign(entry.arguments.back(), logical(true)));
    std::vector<std::string> externals;
    for (const Routine& kernel : outline.kernels)
      if (kernelsHaveVersions) {
        externals.push_back("external :: " + kernel.name + avx2Suffix + ", " + kernel.name + avx512Suffix);
        externals.push_back("procedure(), pointer :: " + kernel.name);
      } else {
        externals.push_back("external :: " + kernel.name);
      }
    auto attributes = [&](Var argument) {
      const auto binding = std::ranges::find(outline.bindings, argument, &Binding::dummy);
      return binding != outline.bindings.end() && binding->mode == Binding::Mode::Value ? "value" : "";
    };
    introduce(out, outline, "Guards and threads");
    RoutineWriter(entry, out, false).write(entry.name + externalSuffix, attributes, externals);
  }
  return out.text();
}

std::string kernelsFile(const std::vector<Outline>& outlines, const std::string& suffix, bool exactProducts) {
  Writer out({});
  for (const Outline& outline : outlines)
    for (const Routine& kernel : outline.kernels) {
      if (suffix == avx512Suffix && !kernel.gainsFromWidest)
        continue;
      introduce(out, outline, "Iterations from..to-1, counted from 0,");
      RoutineWriter(kernel, out, exactProducts).write(kernel.name + suffix, [](Var) { return ""; }, {});
    }
  return out.text();
}

} // namespace narabi::emit
