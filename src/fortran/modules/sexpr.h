// The outer syntax of a gfortran module file: gzip around a header line and parenthesised lists.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace narabi::fortran::modules {

struct MalformedModule : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An atom or a list. Accessors throw MalformedModule where the shape is not the expected one.
struct Sexpr {
  std::string text; ///< An atom without its quotes. Backslash escapes stay, as only constants have them.
  std::vector<Sexpr> items;

  const Sexpr& operator[](size_t index) const;
  size_t size() const { return items.size(); }
  long integer() const;
};

/// The list of the file's sections.
Sexpr parseModuleFile(const std::string& gzipped);

} // namespace narabi::fortran::modules
