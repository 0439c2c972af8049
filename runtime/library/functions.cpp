// The symbols of the module's functions.
#include "library/catalogue.h"
#include "library/scans.h"
#include "library/scatters.h"
#include "library/sorts.h"

namespace narabi::library {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

/// gfortran passes the descriptor of an array result first. Since descriptors hold the rank, the specific
/// functions of all ranks are aliases of one.
#define NARABI_DEFINE(tag, Type, routine, form, Operation, isReversed)                                       \
  extern "C" __attribute__((used)) void narabi_hpf_##routine##_##tag(const Descriptor* result, ...) {        \
    va_list arguments;                                                                                       \
    va_start(arguments, result);                                                                             \
    Call call(#routine, *result, arguments);                                                                 \
    form<Operation<Type>>(call, isReversed);                                                                 \
    va_end(arguments);                                                                                       \
  }                                                                                                          \
  NARABI_ALIASES(NARABI_MODULE_PREFIX NARABI_SPECIFIC(routine, tag) "\\rank", "narabi_hpf_" #routine "_" #tag)
#define NARABI_ALIASES(alias, function)                                                                      \
  asm(".irp rank,1,2,3,4,5,6,7\n.globl " alias "\n.hidden " alias "\n.set " alias "," function "\n.endr");

NARABI_FUNCTIONS(NARABI_DEFINE)

/// The bits that a two's complement integer needs besides its sign.
template <class T> T bitLength(T value) {
  T length = 0;
  for (T rest = value < 0 ? ~value : value; rest != 0; rest >>= 1)
    ++length;
  return length;
}

#define NARABI_DEFINE_ILEN(tag, Type, routine)                                                               \
  Type routine##_##tag(const Type* value) asm(NARABI_MODULE_PREFIX NARABI_SPECIFIC(routine, tag) "0");       \
  Type routine##_##tag(const Type* value) {                                                                  \
    return bitLength(*value);                                                                                \
  }

NARABI_INTEGERS(NARABI_DEFINE_ILEN, ilen)

// NOLINTEND(bugprone-macro-parentheses)

} // namespace narabi::library
