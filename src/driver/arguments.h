// Command lines as lists of words, and the questions that the driver asks of them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace narabi::driver {

using Arguments = std::vector<std::string>;

/// Each pattern is a whole word, or a prefix followed by "*".
using Patterns = llvm::ArrayRef<llvm::StringRef>;

bool matches(llvm::StringRef word, Patterns patterns);

/// The words that match, in order.
Arguments allMatching(const Arguments& words, Patterns patterns);

/// The last word that matches, as the last of several rival flags wins. Empty if none does.
std::string lastMatching(const Arguments& words, Patterns patterns);

bool anyMatching(const Arguments& words, Patterns patterns);

/// The values given to an option, whether as "-Ivalue", "-I value" or "-I=value" for a long option.
Arguments valuesOf(const Arguments& words, llvm::StringRef option);

/// If the option is at `words[index]`, gives its value and moves `index` to the option's last word.
std::optional<std::string> takeValue(const Arguments& words, size_t& index, llvm::StringRef option);

/// Replaces each "@file" by the words in the file. Like GCC, keeps one that cannot be read.
Arguments expandResponseFiles(const Arguments& words);

/// The contents of a response file that holds the words.
std::string responseFileText(const Arguments& words);

} // namespace narabi::driver
