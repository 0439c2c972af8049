// A call of an HPF_LOCAL procedure, and its form as a statement.
#pragma once

#include "ir/build.h"
#include "ir/calls.h"

namespace narabi::ir {

/// An argument of which each rank gets a part.
struct LocalPart {
  static constexpr int Declared = -1, Inherited = -2;
  static constexpr int Replicated = -2; ///< The dimension of an axis along which each rank has a copy.

  Var array;
  /// The first, the last and the step for each dimension. A single subscript has the constant step 0.
  std::vector<Expr> section;
  std::vector<Expr> axes; ///< The words of NarabiAxis, for subscripts that start at 1.
  std::vector<Expr> tables;
  int leader = Declared; ///< Or the index of the inherited part whose dimensions `axes` stand for.
  bool isWritten = true;
  bool maySpread = false; ///< The array is mapped, and is surely no constant.
  Expr placeholder;       ///< What stands for it in the call.
};

struct LocalCall {
  Expr call;
  std::vector<LocalPart> parts;
  std::vector<Var> wholeArrays; ///< Those that may be spread, and that other arguments name.

  /// Analyses see all that it names. It is never written out.
  Stmt packed(const Location& location) const {
    const auto list = [](std::vector<Expr> items) { return intrinsic("list", indexType, std::move(items)); };
    std::vector<Expr> packedParts, arrays;
    packedParts.reserve(parts.size());
    for (const LocalPart& part : parts)
      packedParts.push_back(list({read(part.array), list(part.section), list(part.axes), list(part.tables),
                                  integer(part.leader), integer(part.isWritten ? 1 : 0),
                                  integer(part.maySpread ? 1 : 0), part.placeholder}));
    arrays.reserve(wholeArrays.size());
    for (Var array : wholeArrays)
      arrays.push_back(read(array));
    return subroutineCall({localCallSubject}, {call, list(packedParts), list(arrays)}, location);
  }

  static LocalCall unpacked(const Stmt& statement) {
    const std::vector<Expr>& fields = statement->as<Assign>()->value->operands;
    LocalCall result{fields[0]};
    for (const Expr part : fields[1]->operands) {
      const std::vector<Expr>& of = part->operands;
      result.parts.push_back({of[0]->variable, of[1]->operands, of[2]->operands, of[3]->operands,
                              static_cast<int>(of[4]->integer), of[5]->integer != 0, of[6]->integer != 0,
                              of[7]});
    }
    for (const Expr array : fields[2]->operands)
      result.wholeArrays.push_back(array->variable);
    return result;
  }
};

} // namespace narabi::ir
