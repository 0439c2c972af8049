// Finds the way among the letters of one statement, which hold no blanks and hide what is in literals.
#pragma once

#include "driver/statements.h"

namespace narabi::driver {

/// A statement's letters without its label. Every other piece is a slice of these.
llvm::StringRef lettersOf(const Statement& statement);

/// The first of `wanted` that is outside all brackets, or npos.
size_t findOutsideBrackets(llvm::StringRef letters, llvm::StringRef wanted);

std::vector<llvm::StringRef> splitAtCommas(llvm::StringRef letters);

/// Each of these removes something from the front of `rest` and returns it, or else returns nothing.
llvm::StringRef takeName(llvm::StringRef& rest);
/// Such as `real*8` or `type(t)`.
llvm::StringRef takeType(llvm::StringRef& rest);
/// Gives what is between the parentheses.
std::optional<llvm::StringRef> takeParenthesised(llvm::StringRef& rest);

/// A slice of the statement's letters as it is written in `text`, on one line.
std::string spellingOf(llvm::StringRef slice, const Statement& statement, llvm::StringRef text);

} // namespace narabi::driver
