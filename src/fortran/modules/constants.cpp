#include "fortran/modules/constants.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace narabi::fortran::modules {
namespace {

/// Flang recurses once for each concatenation.
constexpr size_t maxStringPieces = 300;

const llvm::fltSemantics& realFormat(long kind) {
  switch (kind) {
  case 4: return llvm::APFloat::IEEEsingle();
  case 8: return llvm::APFloat::IEEEdouble();
  case 10: return llvm::APFloat::x87DoubleExtended();
  case 16: return llvm::APFloat::IEEEquad();
  default: throw MalformedModule("unknown real kind");
  }
}

/// gfortran writes a hexadecimal fraction and a power of 16: "-0.3243f@1", "0.@Inf@@0".
std::string realText(llvm::StringRef stored, long kind) {
  const std::string suffix = "_" + std::to_string(kind);
  const std::string sign = stored.consume_front("-") ? "-" : "";
  if (stored.contains("Inf") || stored.contains("NaN"))
    return "(" + sign + (stored.contains("Inf") ? "1." : "0.") + suffix + "/0.)";
  const auto [fraction, exponentText] = stored.split('@');
  int exponent = 0;
  if (exponentText.getAsInteger(10, exponent))
    throw MalformedModule("real without an exponent");
  llvm::APFloat value(realFormat(kind));
  const std::string hexadecimal = "0x" + fraction.str() + "p" + std::to_string(4L * exponent);
  if (llvm::errorToBool(value.convertFromString(hexadecimal, llvm::APFloat::rmNearestTiesToEven).takeError()))
    throw MalformedModule("not a real");
  llvm::SmallString<64> decimal;
  value.toString(decimal, /*FormatPrecision=*/0, /*FormatMaxPadding=*/0);
  return sign + decimal.str().str() + suffix;
}

/// gfortran doubles a backslash, and writes what is not printable as \U and eight hexadecimal digits.
unsigned takeCharacter(llvm::StringRef& stored) {
  constexpr size_t digits = 8;
  unsigned code = static_cast<unsigned char>(stored.front());
  if (stored.consume_front("\\U")) {
    if (stored.take_front(digits).getAsInteger(16, code))
      throw MalformedModule("bad escape");
    stored = stored.substr(digits);
  } else if (!stored.consume_front("\\\\")) {
    stored = stored.drop_front();
  }
  return code;
}

std::optional<std::string> characterText(llvm::StringRef stored, long kind) {
  const std::string opening = std::to_string(kind) + "_'";
  std::string text = opening;
  size_t pieces = 0;
  while (!stored.empty()) {
    const unsigned code = takeCharacter(stored);
    if (code >= ' ' && code <= '~' && code != '\\') {
      text.append(code == '\'' ? 2 : 1, static_cast<char>(code));
    } else {
      text += "'//char(" + std::to_string(code) + "_8," + std::to_string(kind) + ")//" + opening;
      pieces += 2;
    }
  }
  return pieces <= maxStringPieces ? std::optional(text + "'") : std::nullopt;
}

std::string integerText(llvm::StringRef stored, long kind) {
  const llvm::StringRef digits = stored.ltrim('-');
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit))
    throw MalformedModule("not an integer");
  return stored.str() + "_" + std::to_string(kind);
}

} // namespace

std::optional<std::string> literalText(const Sexpr& constant) {
  enum { Kind, TypeSpec, Rank, First, Second };
  const std::string& category = constant[TypeSpec][0].text;
  const long kind = constant[TypeSpec][1].integer();
  if (category == "INTEGER")
    return integerText(constant[First].text, kind);
  if (category == "REAL")
    return realText(constant[First].text, kind);
  if (category == "COMPLEX")
    return "(" + realText(constant[First].text, kind) + "," + realText(constant[Second].text, kind) + ")";
  if (category == "LOGICAL")
    return (constant[First].integer() != 0 ? ".true._" : ".false._") + std::to_string(kind);
  if (category == "CHARACTER")
    return characterText(constant[Second].text, kind);
  return std::nullopt;
}

} // namespace narabi::fortran::modules
