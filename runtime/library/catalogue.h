// The specific procedures of HPF_LIBRARY. From this one list the driver writes their interfaces, and the
// runtime defines their symbols.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

// Each type has a tag, which is a letter and a kind, and a C++ type.
#define NARABI_INTEGERS(X, ...)                                                                              \
  X(i1, int8_t, __VA_ARGS__)                                                                                 \
  X(i2, int16_t, __VA_ARGS__)                                                                                \
  X(i4, int32_t, __VA_ARGS__) X(i8, int64_t, __VA_ARGS__) X(i16, Integer16, __VA_ARGS__)
#define NARABI_LOGICALS(X, ...)                                                                              \
  X(l1, int8_t, __VA_ARGS__)                                                                                 \
  X(l2, int16_t, __VA_ARGS__)                                                                                \
  X(l4, int32_t, __VA_ARGS__) X(l8, int64_t, __VA_ARGS__) X(l16, Integer16, __VA_ARGS__)
#define NARABI_CHARACTERS(X, ...) X(s1, Text<uint8_t>, __VA_ARGS__) X(s4, Text<uint32_t>, __VA_ARGS__)

#ifdef __x86_64__
#define NARABI_WIDE(X, letter, Of, ...)                                                                      \
  X(letter##10, Of<long double>, __VA_ARGS__) X(letter##16, Of<Real16>, __VA_ARGS__)
#else
#define NARABI_WIDE(X, letter, Of, ...) X(letter##16, Of<long double>, __VA_ARGS__)
#endif
#define NARABI_FLOATING(X, letter, Of, ...)                                                                  \
  X(letter##4, Of<float>, __VA_ARGS__)                                                                       \
  X(letter##8, Of<double>, __VA_ARGS__) NARABI_WIDE(X, letter, Of, __VA_ARGS__)

#define NARABI_ORDERED(X, ...) NARABI_INTEGERS(X, __VA_ARGS__) NARABI_FLOATING(X, r, Real, __VA_ARGS__)
#define NARABI_NUMBERS(X, ...) NARABI_ORDERED(X, __VA_ARGS__) NARABI_FLOATING(X, c, Complex, __VA_ARGS__)
#define NARABI_SORTABLE(X, ...) NARABI_ORDERED(X, __VA_ARGS__) NARABI_CHARACTERS(X, __VA_ARGS__)
#define NARABI_ANY_TYPE(X, ...)                                                                              \
  NARABI_NUMBERS(X, __VA_ARGS__) NARABI_LOGICALS(X, __VA_ARGS__) NARABI_CHARACTERS(X, __VA_ARGS__)

#define NARABI_FAMILY(X, stem, Operation, TYPES, scanForm, scatterForm)                                      \
  TYPES(X, stem##_prefix, scanForm, Operation, false)                                                        \
  TYPES(X, stem##_suffix, scanForm, Operation, true) TYPES(X, stem##_scatter, scatterForm, Operation, false)

#define NARABI_SORTS(X, direction, isReversed)                                                               \
  NARABI_SORTABLE(X, sort_##direction, sort, Order, isReversed)                                              \
  NARABI_SORTABLE(X, grade_##direction, grade, Order, isReversed)                                            \
  NARABI_SORTABLE(X, grade_##direction##_along, gradeAlong, Order, isReversed)

/// X(tag, Type, routine, form, Operation, isReversed) for the transformational functions. A form is a list of
/// arguments. The type is that of BASE if there is one, and otherwise that of the first argument. A
/// routine's generic name is its first two words.
#define NARABI_FUNCTIONS(X)                                                                                  \
  NARABI_FAMILY(X, sum, Sum, NARABI_NUMBERS, maskedScan, maskedScatter)                                      \
  NARABI_FAMILY(X, product, Product, NARABI_NUMBERS, maskedScan, maskedScatter)                              \
  NARABI_FAMILY(X, maxval, Maximum, NARABI_ORDERED, maskedScan, maskedScatter)                               \
  NARABI_FAMILY(X, minval, Minimum, NARABI_ORDERED, maskedScan, maskedScatter)                               \
  NARABI_FAMILY(X, iall, BitAnd, NARABI_INTEGERS, maskedScan, maskedScatter)                                 \
  NARABI_FAMILY(X, iany, BitOr, NARABI_INTEGERS, maskedScan, maskedScatter)                                  \
  NARABI_FAMILY(X, iparity, BitXor, NARABI_INTEGERS, maskedScan, maskedScatter)                              \
  NARABI_FAMILY(X, all, All, NARABI_LOGICALS, logicalScan, logicalScatter)                                   \
  NARABI_FAMILY(X, any, BitOr, NARABI_LOGICALS, logicalScan, logicalScatter)                                 \
  NARABI_FAMILY(X, parity, BitXor, NARABI_LOGICALS, logicalScan, logicalScatter)                             \
  NARABI_FAMILY(X, copy, Copy, NARABI_ANY_TYPE, copyScan, maskedScatter)                                     \
  NARABI_LOGICALS(X, count_prefix, countScan, Count, false)                                                  \
  NARABI_LOGICALS(X, count_suffix, countScan, Count, true)                                                   \
  NARABI_INTEGERS(X, count_scatter, countScatter, Count, false)                                              \
  NARABI_SORTS(X, up, false) NARABI_SORTS(X, down, true)

/// The name of a specific function, but for the rank that ends it.
#define NARABI_SPECIFIC(routine, tag) "narabi_" #routine "_" #tag "_"
/// What gfortran puts before the name of a procedure of the module.
#define NARABI_MODULE_PREFIX "__hpf_library_MOD_"
#define NARABI_LOCAL_MODULE_PREFIX "__hpf_local_library_MOD_"

// NOLINTEND(bugprone-macro-parentheses)
