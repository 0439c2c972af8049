#include "library/call.h"

#include <algorithm>
#include <cctype>
#include <cinttypes>
#include <cstdio>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[noreturn]] void _gfortran_runtime_error(const char* format, ...);

namespace narabi::library {
namespace {

using outside::TypeCode;
constexpr TypeCode logicalCode{2};

using Words = std::array<char, 400>;

Words shapeOf(const Array& array) {
  Words words{"a scalar"};
  size_t used = 0;
  for (int d = 0; d < array.rank; ++d)
    used += std::snprintf(&words[used], words.size() - used, "%s%td%s", d == 0 ? "of shape (" : ",",
                          array.extents[d], d + 1 == array.rank ? ")" : "");
  return words;
}

} // namespace

void fail(const char* routine, const char* format, ...) {
  Words name{};
  for (int i = 0; routine[i] != 0 && std::strcmp(&routine[i], "_along") != 0; ++i)
    name[i] = static_cast<char>(std::toupper(routine[i]));
  Words message;
  va_list values;
  va_start(values, format);
  std::vsnprintf(message.data(), message.size(), format, values);
  va_end(values);
  _gfortran_runtime_error("%s: %s", name.data(), message.data());
}

Call::Call(const char* routine, const Descriptor& result, va_list& arguments)
    : routine(routine), result(result), resultCode(result.type.code), arguments(arguments) {
  if (resultCode == TypeCode::Character)
    va_arg(arguments, size_t); // Its length comes first.
}

const Descriptor* Call::next() {
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the entry point has started the list.
  return va_arg(arguments, const Descriptor*);
}

Array Call::checked(const char* name, const Descriptor& argument, TypeCode code) const {
  if (argument.type.code != code)
    fail(routine, "%s must be %s", name, code == logicalCode ? "logical" : "an integer");
  return Array(argument);
}

void Call::requireShape(const char* name, const Array& given, const Array& wanted) const {
  if (given.rank != wanted.rank || given.extents != wanted.extents)
    fail(routine, "%s is %s, but must be %s", name, shapeOf(given).data(), shapeOf(wanted).data());
}

void Call::requireResultLike(const char* name, const Array& array) const {
  if (result.extents != array.extents)
    fail(routine, "%s is %s, but the result is assigned to an array %s", name, shapeOf(array).data(),
         shapeOf(result).data());
}

Array Call::array() {
  return Array(*next());
}

Array Call::source(const char* name, bool isLogical) {
  const Array source = isLogical ? checked(name, *next(), logicalCode) : array();
  if (source.rank == 0)
    fail(routine, "%s is a scalar, but must be an array", name);
  return source;
}

std::optional<int> Call::dimension(const Array& array) {
  const Descriptor* argument = next();
  if (!argument)
    return std::nullopt;
  const Array dim = checked("DIM", *argument, TypeCode::Integer);
  requireShape("DIM", dim, {});
  const int64_t value = dim.integerAt(dim.address);
  if (value < 1 || value > array.rank)
    fail(routine, "DIM is %" PRId64 ", but must be from 1 to %d", value, array.rank);
  return static_cast<int>(value) - 1;
}

Array Call::mask(const Array& array) {
  const Descriptor* argument = next();
  const Array mask = argument ? checked("MASK", *argument, logicalCode) : Array::always(true);
  if (mask.rank != 0)
    requireShape("MASK", mask, array);
  return mask;
}

Array Call::segment(const Array& array) {
  const Descriptor* argument = next();
  if (!argument)
    return Array::always(true);
  const Array segment = checked("SEGMENT", *argument, logicalCode);
  requireShape("SEGMENT", segment, array);
  return segment;
}

bool Call::exclusive() {
  const Descriptor* argument = next();
  const Array exclusive = argument ? checked("EXCLUSIVE", *argument, logicalCode) : Array::always(false);
  requireShape("EXCLUSIVE", exclusive, {});
  return isTrue(exclusive.address);
}

Array Call::index(int dimension, const Array& array) {
  const char name[] = {'I', 'N', 'D', 'X', static_cast<char>('1' + dimension), 0};
  const Array index = checked(name, *next(), TypeCode::Integer);
  if (index.rank != 0)
    requireShape(name, index, array);
  return index;
}

} // namespace narabi::library
