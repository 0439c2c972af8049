#include "fortran/modules/sexpr.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <zlib.h>

namespace narabi::fortran::modules {
namespace {

constexpr size_t maxTextSize = size_t{1} << 28;
constexpr int maxDepth = 1000;
constexpr llvm::StringLiteral header = "GFORTRAN module version '15'";

std::string gunzip(std::string gzipped) {
  z_stream stream{};
  constexpr int gzipWindowBits = MAX_WBITS + 16;
  if (inflateInit2(&stream, gzipWindowBits) != Z_OK)
    throw MalformedModule("zlib did not start");
  stream.next_in = reinterpret_cast<Bytef*>(gzipped.data());
  stream.avail_in = gzipped.size();
  std::string text;
  std::array<char, 1 << 16> buffer;
  int status = Z_OK;
  while (status == Z_OK && text.size() < maxTextSize) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(buffer.data(), buffer.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END)
    throw MalformedModule("not a whole gzip stream");
  return text;
}

/// Reads up to and including the closing quote. A doubled quote stands for one.
std::string takeQuoted(llvm::StringRef& rest) {
  std::string text;
  while (true) {
    const size_t quote = rest.find('\'');
    if (quote == llvm::StringRef::npos)
      throw MalformedModule("unterminated string");
    text += rest.take_front(quote);
    rest = rest.drop_front(quote + 1);
    if (!rest.consume_front("'"))
      return text;
    text += '\'';
  }
}

/// Reads items up to the closing parenthesis, or at depth 0 to the end.
Sexpr takeList(llvm::StringRef& rest, int depth) {
  if (depth > maxDepth)
    throw MalformedModule("nested too deeply");
  Sexpr list;
  while (true) {
    rest = rest.ltrim(" \r\n");
    if (rest.empty() || rest.front() == ')') {
      if (rest.consume_front(")") != (depth > 0))
        throw MalformedModule("unbalanced parentheses");
      return list;
    }
    if (rest.consume_front("(")) {
      list.items.push_back(takeList(rest, depth + 1));
    } else if (rest.consume_front("'")) {
      list.items.push_back({.text = takeQuoted(rest)});
    } else {
      const llvm::StringRef word = rest.take_front(rest.find_first_of(" \r\n()'"));
      list.items.push_back({.text = word.str()});
      rest = rest.drop_front(word.size());
    }
  }
}

} // namespace

const Sexpr& Sexpr::operator[](size_t index) const {
  if (index >= items.size())
    throw MalformedModule("list too short");
  return items[index];
}

long Sexpr::integer() const {
  long value = 0;
  if (llvm::StringRef(text).getAsInteger(10, value))
    throw MalformedModule("not an integer");
  return value;
}

Sexpr parseModuleFile(const std::string& gzipped) {
  const std::string text = gunzip(gzipped);
  auto [firstLine, rest] = llvm::StringRef(text).split('\n');
  if (!firstLine.starts_with(header))
    throw MalformedModule("unknown version");
  return takeList(rest, 0);
}

} // namespace narabi::fortran::modules
