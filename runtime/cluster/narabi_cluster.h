// The interface between generated Fortran and the runtime for programs that run on several ranks.
//
// Every rank runs the whole program, so all make the same calls with the same words, apart from addresses. An
// array keeps its declared shape on every rank, and a rank touches only the pages that it needs. An array is
// *whole*, with the same contents on all ranks, until a shared loop writes it. It is then *spread*: each
// element is current on its one owner, and elsewhere only where it has been fetched since. A store that all
// ranks make needs no call, in either state.
//
// Arguments are passed by reference. Variable-length requests are arrays of words, laid out as below.
#pragma once

#include <stdint.h>

extern "C" {

enum NarabiClusterLimits : int64_t {
  NarabiMaxAxes = 7, ///< Of a grid of ranks, and partitioned loops in a nest.
};

/// What happens to a spread array when the procedure that spread it returns.
enum NarabiLifetime : int64_t {
  NarabiLasting,  ///< It stays spread until it is freed: saved, allocatable, module and COMMON arrays.
  NarabiOwn,      ///< It ceases to exist.
  NarabiBorrowed, ///< A dummy argument. If it came spread it stays so; if it came whole it is made whole.
};

/// In a request, this is followed by `rank` NarabiDimension and then `axes` NarabiAxis.
struct NarabiArray {
  /// Of the first element. If it is a section of a spread array, it keeps that array's owners, whatever its
  /// axes.
  int64_t address;
  int64_t elementBytes;
  int64_t lifetime;
  int64_t rank;
  int64_t axes; ///< 0 if it has no mapping here. It may still be spread, by a mapping declared elsewhere.
  /// 1 if the axes hold only for want of a mapping from narabi_remap, or one by which it is spread.
  int64_t isDynamic;
};

/// The bounds must not reach past the array's storage, since what follows it differs between ranks.
struct NarabiDimension {
  int64_t lower, upper;
  int64_t strideBytes; ///< 0 means as in a contiguous array.
};

enum NarabiFormat : int64_t {
  NarabiBlock,
  NarabiCyclic,
  NarabiGenBlock, ///< Without a table from narabi_give_table, this and the next mean NarabiBlock.
  NarabiIndirect,
};

/// One axis of the grid of ranks. Subscript s of `dimension` lies at position `stride * s + offset` of a
/// template that runs from `lower` to `upper`, and is cut into blocks. Positions outside it count as its
/// ends, unless it is cyclic.
struct NarabiAxis {
  int64_t dimension; ///< Counted from 0. With -1, the whole array lies at position `offset`.
  int64_t stride, offset;
  int64_t lower, upper;
  /// If it is cyclic, 0 means 1. Otherwise 0, or too little to cover the template, means the extent over the
  /// ranks, rounded up.
  int64_t blockSize;
  int64_t ranks; ///< Along this axis, as the program declares them, or 0. Heeded if the product fits.
  int64_t format;
};

enum NarabiMode : int64_t {
  NarabiRead,
  /// Like a read, but what earlier iterations on other ranks write must be seen. The nest is a pipeline.
  NarabiReadNew,
  /// May write part of its box, and reads the rest. Different ranks' boxes for one array are disjoint, unless
  /// there are no partitions. Afterwards the owners have the values; all ranks do if the array has no
  /// mapping.
  NarabiWrite,
  NarabiOverwrite, ///< The same, but surely writes all of its box and reads none of it.
  /// Reads and writes. Ranks' boxes are the same or disjoint, and ranks with the same one take turns, in a
  /// pipeline. It is its array's only access.
  NarabiUpdateInTurn,
  /// Only folds values into elements, in boxes that may be the same on several ranks. It is its array's only
  /// access.
  NarabiCombine,
};

enum NarabiOperation : int64_t {
  NarabiReplace,
  NarabiAdd,
  NarabiMultiply,
  NarabiMin,
  NarabiMax,
  NarabiAnd, ///< This and the next two are bitwise.
  NarabiOr,
  NarabiXor,
};

/// What an array's elements are made of.
enum NarabiNumbers : int64_t { NarabiIntegers, NarabiLogicals, NarabiReals4, NarabiReals8 };

/// In a request, this is followed by a NarabiSubscript for each dimension of the array.
struct NarabiAccess {
  int64_t array; ///< Counted from 0.
  int64_t mode;
  int64_t operation, numbers; ///< For NarabiCombine.
  /// If not 0, this stage of the inspector notes the elements, and the subscripts only bound them. The array
  /// is contiguous, and the mode is NarabiRead, NarabiWrite or NarabiCombine. NarabiWrite then surely writes
  /// them, and reads none. Other iterations touch those only under NarabiInOrder.
  int64_t stage;
};

/// `coefficient * index + least` to `coefficient * index + greatest`, for each index in a rank's range of
/// `partition`. What lies outside the array is not touched.
struct NarabiSubscript {
  int64_t partition; ///< Counted from 0. With -1, `coefficient` is 0.
  int64_t coefficient;
  int64_t least, greatest;
};

/// The values of one loop's index. The nest's partitions are listed outermost first.
struct NarabiPartition {
  int64_t least, greatest; ///< Not empty.
  int64_t direction;       ///< 1 or -1: the order in which the loop takes them.
  int64_t takesSteps;      ///< 1 if a strip may have gaps.
};

enum NarabiRunning : int64_t {
  NarabiInOrder,    ///< A rank runs its iterations in one piece, or in a pipeline's strips.
  NarabiEverywhere, ///< There is no home and no partition, and every rank runs all of it. It only reads.
  NarabiInAnyOrder, ///< Any iterations may go to any rank, which may run them in any order.
  /// The same, and a rank may first run the iterations that need no message, while messages travel.
  NarabiOverlapping,
};

/// A request is this, its partitions, its arrays, and its accesses.
///
/// Access 0 is the home: its array has a mapping, and an iteration runs on the owner of the home's `least`
/// subscripts, clamped to the array. A partition that reaches no axis in that way is not split. If the home
/// has a stage, or would leave gaps in iterations that must run in order, one partition is cut into blocks.
struct NarabiNest {
  int64_t site; ///< Identifies the statement, for caches and counts.
  int64_t partitions, arrays, accesses;
  int64_t running;
  /// In a pipeline, a partition that may be cut into strips, so that later ranks start sooner; or -1.
  int64_t stripped;
};

/// Fetches what the nest reads and the rank lacks. Mapped arrays that it writes become spread, by the mapping
/// given here. `strips` receives how often to call narabi_next_strip, which is 0 on a rank with no
/// iterations. Nests do not nest. One that runs everywhere needs no further call.
void narabi_begin_nest(const int64_t* request, int64_t* strips);

/// Passes on what the last strip wrote, waits for what this one reads, and gives its least and greatest index
/// and its step, for each partition.
void narabi_next_strip(int64_t* ranges);

/// Called by every rank. Passes on what the last strip wrote, and delivers what was written away from its
/// owner.
void narabi_end_nest();

// ---- For a nest with accesses that have stages.

/// All that the inspector's notes depend on. This is followed by its scalars, and then by a NarabiTrust and a
/// NarabiArray for each array.
struct NarabiSteering {
  int64_t scalars, arrays;
  int64_t isAsserted; ///< 1 if the program says that its arrays are as they were the last time.
};

struct NarabiTrust {
  int64_t isGuarded; ///< narabi_change is called wherever this name may change it.
  int64_t isSized;   ///< 0 if its last upper bound is not known.
};

/// In place of narabi_begin_nest.
void narabi_begin_inspected_nest(const int64_t* request, const int64_t* steering);

/// Called until `stage` is 0, when all is fetched and the nest may run. Otherwise the rank must note what the
/// accesses of that stage touch, in each strip. `own` receives, for each access that has a stage, the least
/// and greatest of some elements that need no note.
void narabi_next_stage(int64_t* stage, int64_t* strips, int64_t* own);

/// `access` counts those that have a stage, and elements count in the order of storage, both from 0.
void narabi_note(const int64_t* access, const int64_t* count, const int64_t* elements);

/// Ends the job. `words` are the line, the dimension, the subscript and its bounds, and then the names of the
/// array and the file, each ended by a zero byte.
void narabi_refuse_subscript(const int64_t* words);

/// Promises a call of narabi_change before anything changes `array`, a NarabiArray.
void narabi_guard(const int64_t* array);
void narabi_change(const int64_t* address);

/// Around a loop in each of whose passes the nests touch what they did in the first, and before each pass.
/// `ends` is 1 if the loop is to be left, as in a run that only inspects.
void narabi_begin_passes();
void narabi_next_pass(int64_t* ends);
void narabi_end_passes();

// ---- The scalars of the latest nest. `scalars` holds `count` pairs of an address and a size in bytes.

/// How many ranks have iterations, and this rank's place among them in the order of their first, or -1.
void narabi_find_place(int64_t* ranks, int64_t* place);

/// Keeps this rank's share of the scalars, for the next exchange. Every rank calls this.
void narabi_offer_share(const int64_t* count, const int64_t* scalars);
/// Turns to the oldest offer that has not had its turn, and says how many ranks had iterations in its nest.
/// One collective exchanges all the offers that wait, and all must have their turn before the next is made.
void narabi_collect_shares(int64_t* shares);
/// Gives the scalars the values of one share, counted from 0 in the order of the ranks' first iterations.
void narabi_take_share(const int64_t* count, const int64_t* scalars, const int64_t* share);

/// After narabi_end_nest, on every rank: gives the scalars the result of the ranks before this one in a
/// wavefront. The first keeps its own.
void narabi_receive_so_far(const int64_t* count, const int64_t* scalars);
/// Hands the result on. Unless it `suffices`, waits for a later rank's that does, or for the last rank's, and
/// gives the scalars that.
void narabi_pass_so_far(const int64_t* count, const int64_t* scalars, const int64_t* suffices);

/// In a nest with one partition and no strips, after narabi_next_strip: gives the scalars the values that the
/// rank with the iterations just before passes on. The first such rank keeps its own.
void narabi_receive_scalars(const int64_t* count, const int64_t* scalars);
/// Before narabi_end_nest, on a rank that has received them.
void narabi_pass_scalars(const int64_t* count, const int64_t* scalars);

// ---- For statements that every rank runs. Each takes the address of an array's first element, or of any
// place in it, and does nothing if the array is whole.

/// Makes the `bytes` at `place` current on all ranks, if they lie in the array.
void narabi_fetch_element(const int64_t* array, const int64_t* place, const int64_t* bytes);
/// Makes the array whole.
void narabi_make_whole(const int64_t* array);
/// Counts a whole array as spread, by the mapping in `array`, a NarabiArray. A procedure that it is passed to
/// then leaves it spread, and input and random numbers go only to its owners.
void narabi_spread(const int64_t* array);

/// Fortran's C descriptor, as far as its first dimension.
struct NarabiVector {
  const char* first;
  int64_t elementBytes, versionAndType;
  int64_t lower, extent, strideBytes;
};

/// Gives `array`, a NarabiArray, a mapping for as long as its lifetime says. Elements move when they are next
/// used. The tables of its axes, vectors of integers, are given first, in order. One may be null.
void narabi_give_table(const NarabiVector* table);
void narabi_remap(const int64_t* array);

/// `lacks` is 1 if narabi_remap has given the array no mapping.
void narabi_lacks_mapping(const int64_t* array, int64_t* lacks);

/// The `dimension` of an axis of a local procedure's dummy, along which each rank has a copy.
constexpr int64_t NarabiReplicated = -2;

/// How a local procedure's dummy is cut. This is followed by `axes` NarabiAxis, for subscripts that start
/// at 1. Their tables are given first, by narabi_give_table.
struct NarabiDummy {
  /// NarabiDeclared, NarabiInherited, or an earlier part. Axis d is then that part's dimension d.
  int64_t leader;
  int64_t axes;
};
enum NarabiLeader : int64_t {
  NarabiDeclared = -1,
  NarabiInherited = -2, ///< As the array's own mapping cuts it. If it has none, each rank gets all.
};

/// For a procedure that each rank calls with its own part of a section of `array`, a NarabiArray. Makes that
/// part current, whoever owns it. `section` has the first subscript, the last and the step for each
/// dimension, with the step 0 for a single subscript. For each, `ranges` receives the part's number of
/// subscripts, its first, its last and its step, which is 0 if they are no progression.
void narabi_add_part(const int64_t* array, const int64_t* section, const int64_t* dummy, int64_t* part,
                     int64_t* ranges);

/// Copies a part to `copy`, or from it if `isBack` is 1.
void narabi_copy_part(const int64_t* part, const int64_t* copy, const int64_t* isBack);

/// Ends the latest part. If it `isWritten`, its owners get it, or all ranks if the array is whole. A whole
/// array is stored to only if it has changed, since it may be a constant.
void narabi_end_part(const int64_t* isWritten);

/// Around code that a rank runs on its own. In between, it counts as the only rank, and all arrays as whole.
void narabi_begin_local();
void narabi_end_local();

/// As gfortran's LOC, which is neither pure nor standard.
int64_t narabi_address(const void* place);
/// The same for whole arrays, which may have no element to name.
int64_t narabi_start(const void* array);
int64_t narabi_strided_start(const NarabiVector* array);
/// As NarabiDimension's. `dimension` counts from 0.
int64_t narabi_stride(const NarabiVector* array, int64_t dimension);

/// Around the body of a procedure that may spread its own arrays or its dummy arguments.
void narabi_enter();
void narabi_leave();
}
