#include "driver/arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

namespace narabi::driver {

bool matches(llvm::StringRef word, Patterns patterns) {
  return llvm::any_of(patterns, [&](llvm::StringRef pattern) {
    return pattern.consume_back("*") ? word.starts_with(pattern) : word == pattern;
  });
}

Arguments allMatching(const Arguments& words, Patterns patterns) {
  Arguments found;
  llvm::copy_if(words, std::back_inserter(found),
                [&](const std::string& word) { return matches(word, patterns); });
  return found;
}

std::string lastMatching(const Arguments& words, Patterns patterns) {
  Arguments found = allMatching(words, patterns);
  return found.empty() ? "" : found.back();
}

bool anyMatching(const Arguments& words, Patterns patterns) {
  return !allMatching(words, patterns).empty();
}

std::optional<std::string> takeValue(const Arguments& words, size_t& index, llvm::StringRef option) {
  llvm::StringRef rest = words[index];
  if (!rest.consume_front(option))
    return std::nullopt;
  if (rest.empty())
    return index + 1 < words.size() ? std::optional(words[++index]) : std::nullopt;
  bool isLong = option.size() > 2;
  if (isLong && !rest.consume_front("="))
    return std::nullopt;
  return rest.str();
}

Arguments valuesOf(const Arguments& words, llvm::StringRef option) {
  Arguments values;
  for (size_t index = 0; index < words.size(); ++index)
    if (auto value = takeValue(words, index, option))
      values.push_back(*value);
  return values;
}

Arguments expandResponseFiles(const Arguments& words) {
  llvm::SmallVector<const char*> expanded;
  for (const std::string& word : words)
    expanded.push_back(word.c_str());
  llvm::BumpPtrAllocator storage;
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::errorToBool(context.expandResponseFiles(expanded)))
    return words;
  return {expanded.begin(), expanded.end()};
}

std::string responseFileText(const Arguments& words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (char letter : word) {
      if (letter == '"' || letter == '\\')
        text += '\\';
      text += letter;
    }
    text += "\"\n";
  }
  return text;
}

} // namespace narabi::driver
