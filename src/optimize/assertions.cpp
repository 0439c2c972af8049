#include "optimize/assertions.h"

#include "analysis/dependences.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/scratch.h"
#include "ir/traverse.h"
#include "optimize/eligibility.h"
#include "optimize/prepare.h"
#include "optimize/reasons.h"

#include <algorithm>

namespace narabi::optimize {

using namespace ir;

namespace {

bool isNew(const Loop& loop, Var variable) {
  return loop.assertion && isListed(loop.assertion->fresh, variable);
}

} // namespace

VarSet privateArraysOf(const Stmt& loop) {
  VarSet arrays = arraysOf(writtenBy({loop}));
  std::erase_if(arrays, [&](Var array) {
    Expr upper = array->dimensions.back().upper;
    return !isNew(*loop->as<Loop>(), array) || array->sharing > Variable::Sharing::Argument || !upper ||
           (integerValue(upper) && !array->hasTrueUpperBound(array->rank() - 1));
  });
  return arrays;
}

Block withPrivateCopies(const Block& body, const VarSet& arrays, Block& setup) {
  VarMap<Var> copies;
  for (Var array : arrays) {
    std::vector<Dimension> bounds;
    std::vector<Expr> subscripts;
    for (const auto& [lower, upper] : array->dimensions) {
      bounds.push_back({read(temporary("lower", indexType)), read(temporary("upper", indexType))});
      append(setup, {assign(bounds.back().lower, lower), assign(bounds.back().upper, upper)});
      subscripts.push_back(read(temporary("at", indexType)));
    }
    copies[array] = scratchArray(array->name + "_own", array->type, bounds, setup);
    // NEW lets no value in, but programs that set a few elements beforehand work under gfortran.
    Stmt fill = assign(element(copies[array], subscripts), element(array, subscripts));
    for (int d = 0; d < array->rank(); ++d)
      fill = doLoop(subscripts[d]->variable, bounds[d].lower, bounds[d].upper, {fill});
    setup.push_back(fill);
  }
  return arrays.empty() ? body : mapExpressions(body, [&](Expr value) {
    return rewrite(value, [&](Expr node) {
      return node->op == Op::Element && copies.contains(node->variable)
                 ? element(copies[node->variable], node->operands)
                 : node;
    });
  });
}

std::vector<Warning> falseAssertions(const Program& program) {
  std::vector<Warning> warnings;
  for (const Procedure& procedure : program.procedures)
    forEachStmt(procedure.body, [&](const Stmt& statement) {
      const auto* loop = statement->as<Loop>();
      if (!loop || !loop->assertion || !loop->assertion->independent || !statement->extent ||
          obstacleTo(statement, {}))
        return;
      const auto& carried = analysis::dependencesOf(flatten({statement}).back()).carried;
      const auto proven = std::ranges::find_if(carried, [&](const analysis::Dependence& d) {
        return d.isFlow() && d.distance && !d.earlier->isConditional && !d.later->isConditional &&
               d.earlier->loops.size() == d.later->loops.size() && !isNew(*loop, d.later->array());
      });
      if (proven != carried.end())
        warnings.push_back(
            {statement->extent->begin,
             "this loop is not INDEPENDENT, and keeps its serial meaning: " + describe(*proven)});
    });
  return warnings;
}

} // namespace narabi::optimize
