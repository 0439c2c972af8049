// HPF_LOCAL_LIBRARY, but for the routines that inquiries.cpp shares with HPF_LIBRARY.
#include "library/answer.h"
#include "library/catalogue.h"
#include "library/dummy.h"

#include <cinttypes>
#include <cstdlib>

namespace narabi::library {
namespace {

int64_t checkedValue(const char* routine, const char* name, int64_t value, int64_t least, int64_t greatest) {
  if (value < least || value > greatest)
    fail(routine, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, name, value, least,
         greatest);
  return value;
}

int scalarIn(const Dummy& dummy, const char* name, Argument argument, int least, int greatest) {
  const Array scalar(*argument);
  if (scalar.rank != 0)
    fail(dummy.routine, "%s is an array, but must be a scalar", name);
  return static_cast<int>(
      checkedValue(dummy.routine, name, scalar.integerAt(scalar.address), least, greatest));
}

int dimensionIn(const Dummy& dummy, Argument dim) {
  return scalarIn(dummy, "DIM", dim, 1, dummy.local.rank) - 1;
}

int processorIn(const Dummy& dummy, Argument proc) {
  return proc ? scalarIn(dummy, "PROC", proc, 0, dummy.processors.count - 1) : dummy.processors.own;
}

using Subscripts = std::array<int64_t, maxRank>;

/// They count from 1 in the argument, and from 0 in the result.
Subscripts subscriptsIn(const Dummy& dummy, const char* name, Argument argument, const Array& shape) {
  const Array vector(*argument);
  if (vector.size() != shape.rank)
    fail(dummy.routine, "%s has %td elements, but must have %d", name, vector.size(), shape.rank);
  Subscripts subscripts{};
  for (int d = 0; d < shape.rank; ++d) {
    const int64_t value = vector.integerAt(vector.address + d * vector.strides[0]);
    subscripts[d] = checkedValue(dummy.routine, name, value, 1, shape.extents[d]) - 1;
  }
  return subscripts;
}

/// Ranks fill it in array element order.
Array gridOf(const Dummy& dummy) {
  const Layout layout = dummy.distributedAxes();
  Array grid;
  for (; grid.rank < layout.rank; ++grid.rank)
    grid.extents[grid.rank] = layout.axes[grid.rank].processors;
  return grid;
}

int64_t globalExtent(const Dummy& dummy, int dimension, int) {
  return dummy.globalShape().extents[dimension];
}

int64_t globalLowerBound(const Dummy& dummy, int dimension, int processor) {
  return globalExtent(dummy, dimension, processor) == 0 ? 1 : dummy.globalLowerBound(dimension);
}

int64_t globalUpperBound(const Dummy& dummy, int dimension, int processor) {
  return globalLowerBound(dummy, dimension, processor) + globalExtent(dummy, dimension, processor) - 1;
}

int64_t blockCount(const Dummy& dummy, int dimension, int processor) {
  int64_t count = 0;
  dummy.forEachBlock(processor, dimension, [&](int64_t, int64_t) { ++count; });
  return count;
}

using Measure = int64_t(const Dummy& dummy, int dimension, int processor);

int64_t measureOne(const Dummy& dummy, Measure measure, Argument dim, Argument proc = nullptr) {
  return measure(dummy, dimensionIn(dummy, dim), processorIn(dummy, proc));
}

/// Allocates a function's result.
template <class Integer> Integer* allocate(const Dummy& dummy, Descriptor& result, int64_t count) {
  result.address = static_cast<char*>(std::malloc(std::max<size_t>(count * sizeof(Integer), 1)));
  if (!result.address)
    fail(dummy.routine, "there is no memory for the result");
  result.offset = -1;
  result.type = {
      .bytes = sizeof(Integer), .version = 0, .rank = 1, .code = outside::TypeCode::Integer, .attribute = 0};
  result.span = sizeof(Integer);
  result.dimensions[0] = {.stride = 1, .lower = 1, .upper = count};
  return reinterpret_cast<Integer*>(result.address);
}

template <class Integer>
void measureAll(Descriptor& result, const Dummy& dummy, Measure measure, Argument proc = nullptr) {
  const int processor = processorIn(dummy, proc);
  auto* values = allocate<Integer>(dummy, result, dummy.local.rank);
  for (int d = 0; d < dummy.local.rank; ++d)
    values[d] = static_cast<Integer>(measure(dummy, d, processor));
}

template <class Integer>
void listBlockEnds(Descriptor& result, const Dummy& dummy, bool isUpper, Argument dim, Argument proc) {
  auto* ends = allocate<Integer>(dummy, result, measureOne(dummy, blockCount, dim, proc));
  dummy.forEachBlock(processorIn(dummy, proc), dimensionIn(dummy, dim), [&](int64_t first, int64_t last) {
    *ends++ = static_cast<Integer>((isUpper ? last : first) + 1);
  });
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and lists.

/// A scalar result of 64 bits is right for either size of default integer.
#define NARABI_ROUTINE(Result, name, parameters)                                                             \
  Result name parameters asm(NARABI_LOCAL_MODULE_PREFIX "narabi_" #name);                                    \
  Result name parameters

NARABI_ROUTINE(int64_t, my_processor, ()) {
  return processorsFor("my_processor").own;
}

NARABI_ROUTINE(int64_t, global_size, (Argument array, Argument dim)) {
  const Dummy dummy("global_size", *array);
  return dim ? measureOne(dummy, globalExtent, dim) : dummy.globalShape().size();
}

NARABI_ROUTINE(int64_t, global_lbound, (Argument array, Argument dim)) {
  return measureOne({"global_lbound", *array}, globalLowerBound, dim);
}

NARABI_ROUTINE(int64_t, global_ubound, (Argument array, Argument dim)) {
  return measureOne({"global_ubound", *array}, globalUpperBound, dim);
}

NARABI_ROUTINE(int64_t, local_blkcnt, (Argument array, Argument dim, Argument proc)) {
  return measureOne({"local_blkcnt", *array}, blockCount, dim, proc);
}

#define NARABI_VECTOR_FUNCTIONS(kind, Integer)                                                               \
  NARABI_ROUTINE(void, global_shape_##kind, (Descriptor * result, Argument source)) {                        \
    measureAll<Integer>(*result, {"global_shape", *source}, globalExtent);                                   \
  }                                                                                                          \
  NARABI_ROUTINE(void, global_lbound_##kind, (Descriptor * result, Argument array)) {                        \
    measureAll<Integer>(*result, {"global_lbound", *array}, globalLowerBound);                               \
  }                                                                                                          \
  NARABI_ROUTINE(void, global_ubound_##kind, (Descriptor * result, Argument array)) {                        \
    measureAll<Integer>(*result, {"global_ubound", *array}, globalUpperBound);                               \
  }                                                                                                          \
  NARABI_ROUTINE(void, local_blkcnt_##kind, (Descriptor * result, Argument array, void*, Argument proc)) {   \
    measureAll<Integer>(*result, {"local_blkcnt", *array}, blockCount, proc);                                \
  }                                                                                                          \
  NARABI_ROUTINE(void, local_lindex_##kind,                                                                  \
                 (Descriptor * result, Argument array, Argument dim, Argument proc)) {                       \
    listBlockEnds<Integer>(*result, {"local_lindex", *array}, false, dim, proc);                             \
  }                                                                                                          \
  NARABI_ROUTINE(void, local_uindex_##kind,                                                                  \
                 (Descriptor * result, Argument array, Argument dim, Argument proc)) {                       \
    listBlockEnds<Integer>(*result, {"local_uindex", *array}, true, dim, proc);                              \
  }

NARABI_VECTOR_FUNCTIONS(4, int32_t)
NARABI_VECTOR_FUNCTIONS(8, int64_t)

// NOLINTEND(bugprone-macro-parentheses)

NARABI_ROUTINE(void, local_to_global, (Argument array, Argument localIndex, Argument globalIndex)) {
  const Dummy dummy("local_to_global", *array);
  const Subscripts subscripts = subscriptsIn(dummy, "L_INDEX", localIndex, dummy.local);
  const Answer answer(dummy.routine, "G_INDEX", globalIndex);
  for (int d = 0; d < dummy.local.rank; ++d)
    answer.set(d, dummy.toGlobal(d, subscripts[d]) + 1);
}

NARABI_ROUTINE(void, global_to_local,
               (Argument array, Argument globalIndex, Argument localIndex, Argument isLocal, Argument copies,
                Argument procs)) {
  const Dummy dummy("global_to_local", *array);
  const Subscripts subscripts = subscriptsIn(dummy, "G_INDEX", globalIndex, dummy.globalShape());
  int holders = 0;
  bool isHeldHere = false;
  for (int processor = 0; processor < dummy.processors.count; ++processor) {
    Subscripts there{};
    int found = 0;
    while (const auto subscript =
               found < dummy.local.rank ? dummy.toLocal(processor, found, subscripts[found]) : std::nullopt)
      there[found++] = *subscript;
    if (found < dummy.local.rank)
      continue;
    for (int d = 0; d < found; ++d)
      Answer(dummy.routine, "L_INDEX", localIndex).set(d, there[d] + 1);
    Answer(dummy.routine, "PROCS", procs).set(holders++, processor);
    isHeldHere = isHeldHere || processor == dummy.processors.own;
  }
  Answer(dummy.routine, "LOCAL", isLocal).set(0, isHeldHere ? 1 : 0);
  Answer(dummy.routine, "NCOPIES", copies).set(0, holders);
}

NARABI_ROUTINE(void, abstract_to_physical, (Argument array, Argument index, Argument proc)) {
  const Dummy dummy("abstract_to_physical", *array);
  const Array grid = gridOf(dummy);
  // Without --mpi no array has a grid, though the program may have declared one.
  const Subscripts place = grid.rank == 0 ? Subscripts() : subscriptsIn(dummy, "INDEX", index, grid);
  int64_t processor = 0;
  for (int a = grid.rank - 1; a >= 0; --a)
    processor = processor * grid.extents[a] + place[a];
  Answer(dummy.routine, "PROC", proc).set(0, processor);
}

NARABI_ROUTINE(void, physical_to_abstract, (Argument array, Argument proc, Argument index)) {
  const Dummy dummy("physical_to_abstract", *array);
  const Array grid = gridOf(dummy);
  int64_t rest = processorIn(dummy, proc);
  const Answer answer(dummy.routine, "INDEX", index);
  for (int a = 0; a < grid.rank; rest /= grid.extents[a++])
    answer.set(a, rest % grid.extents[a] + 1);
  for (int a = 0; grid.rank == 0 && a < Array(*index).size(); ++a)
    answer.set(a, 1);
}

} // namespace narabi::library
