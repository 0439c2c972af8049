// Reads and checks the arguments of one call, in order.
#pragma once

#include "library/array.h"

#include <cstdarg>
#include <optional>

namespace narabi::library {

/// Stops the program with a message that starts with the routine's generic name.
[[noreturn]] __attribute__((format(printf, 2, 3))) void fail(const char* routine, const char* format, ...);

/// Every argument is the address of a descriptor, or null if it is absent. To keep the module small, only one
/// has a declared type and rank; the others are checked here.
class Call {
public:
  Call(const char* routine, const Descriptor& result, va_list& arguments);

  /// One that gfortran has checked.
  Array array();
  /// What a scatter sends. gfortran has checked its type, unless it must be logical.
  Array source(const char* name, bool isLogical);
  /// Counted from 0.
  std::optional<int> dimension(const Array& array);
  /// True if it is absent.
  Array mask(const Array& array);
  /// All one segment if it is absent.
  Array segment(const Array& array);
  bool exclusive();
  Array index(int dimension, const Array& array);

  /// The result may be the left side of an assignment, whose shape nothing else checks.
  void requireResultLike(const char* name, const Array& array) const;

  const char* const routine;
  const Array result;

private:
  const Descriptor* next();
  Array checked(const char* name, const Descriptor& argument, outside::TypeCode code) const;
  void requireShape(const char* name, const Array& given, const Array& wanted) const;

  const outside::TypeCode resultCode;
  va_list& arguments;
};

} // namespace narabi::library
