// The interface between generated Fortran and the runtime. Every argument is passed by reference, so that
// Fortran needs no interface blocks.
#pragma once

#include <stdint.h>

extern "C" {

// ---- Teams: how one execution of a loop is cut into chunks and shared among threads.

enum NarabiSchedule : int64_t {
  NarabiEven = 0,     ///< Iterations cost the same: each thread takes one run of neighbouring chunks.
  NarabiSeamless = 1, ///< The same, where no result depends on the cuts: each thread gets one chunk.
  NarabiUneven = 2,   ///< Iterations differ in cost: chunks are handed out on demand.
  NarabiOrdered = 3,  ///< Chunks pass values on through chains: they are handed out in order.
};

enum NarabiLimits : int64_t {
  NarabiMaxChunks = 256,         ///< Of an even or uneven team.
  NarabiStretch = 256,           ///< Scans judge accuracy, and may be cut, at multiples of this.
  NarabiSerialStrip = 512,       ///< Iterations staged at a time by one thread working alone.
  NarabiOrderedChunk = 8192,     ///< The chunk of an ordered team with several threads.
  NarabiShortestShared = 65536,  ///< Shorter loops get no ordered team of several threads, unless forced.
  NarabiLeastSharedWork = 16000, ///< In cycles. Less gets one chunk, as not even spinning workers would help.
  NarabiMaxArguments = 256,      ///< Of a kernel.
  NarabiTeamWords = 32,          ///< A team is this many int64_t.
  NarabiChainWords = 16,         ///< A chain is this many int64_t, zero at first.
};

/// The start of a team, which generated code reads. The rest is the runtime's.
struct NarabiTeam {
  /// 0: do not use kernels, because floating-point traps are on. 1: the CPU family's baseline.
  /// 2: x86-64-v3. 3: x86-64-v4.
  int64_t level;
  int64_t threads;
  int64_t chunks;
  int64_t chunkSize;
  int64_t trips;
};

/// The CPU's level, as in a team, or 0 before the first plan. With it, generated code runs a loop of less
/// than NarabiLeastSharedWork cycles without a plan. To Fortran it is a COMMON block.
[[gnu::visibility("hidden")]] extern int32_t narabi_vector_level;

/// Plans `trips` > 0 iterations of about `work` cycles in all. For even and uneven teams the chunks depend
/// only on `trips`, `work` and `granule`, of which the chunk size is a multiple; little work gives one chunk.
/// An ordered team of one thread has one chunk. With `work` < 0 the loop is cut and threaded however short it
/// is.
void narabi_plan(NarabiTeam* team, const int64_t* trips, const double* work, const int64_t* granule,
                 const int64_t* schedule);

/// Takes the addresses of `from`, `to`, the chunk's number, and its own arguments.
using NarabiKernel = void (*)();

/// Calls `kernel` for each chunk, on the team's threads. `arguments` holds the addresses of the kernel's own
/// `count` arguments. The first `shares` of those are arrays with an element for each chunk, whose sizes in
/// bytes follow the addresses.
void narabi_run(NarabiTeam* team, NarabiKernel kernel, const int64_t* count, const int64_t* shares,
                const int64_t* arguments);

/// Sets `overlap` to 1 if one of the first `written` spans shares a byte with a span of another group, else
/// to 0. A span is three words: first byte, one past the last byte, group.
void narabi_overlap(const int64_t* spans, const int64_t* count, const int64_t* written, int64_t* overlap);

// ---- Chains: one carried value's way from chunk to chunk. `ticket` is the chunk's number, or -1 when one
// thread runs the whole loop. The carried state is shared, and only the holder of the turn touches it.

void narabi_await(int64_t* chain, const int64_t* ticket);
void narabi_pass(int64_t* chain, const int64_t* ticket);

// ---- Scans. Streams hold n elements, given by their lowest address, whichever way they run.
//
// A scan takes the turn, works from iteration range[0] (counted from 0) and passes the turn on. If it
// distrusts a stretch it returns early with the turn still held: the caller runs iterations
// [range[0], range[1]) as the source has them, updates `state`, sets range[0] = range[1] and calls again,
// even if that is n. The scan is over when it returns range[0] == n. Results do not depend on `ticket`, on
// addresses, or on how a loop is cut into calls at multiples of NarabiStretch.
//
// `state` holds the latest values, newest first. `before` receives `state` as it was before iteration 0.

enum NarabiScanFlags : int64_t {
  NarabiBackward = 1, ///< Iteration 0 is at the highest address of every stream.
  NarabiLastOnly = 2, ///< `out` is not written.
  NarabiInPlace = 4,  ///< `out` may be an input stream, and stretches left to the caller keep their contents.
  NarabiConstant = 8, ///< The coefficients `a` are single values, not streams.
  NarabiNegated = 16, ///< Use -a for a.
  NarabiTwoFactors = 32, ///< Use b[k] * c[k] for b[k]. Without it, `c` is not read.
  NarabiUnshared =
      64, ///< No team runs this loop, however many threads there are, so its bits need match none.
  NarabiStaged = 128, ///< Some inputs are buffers, which the next chunk uses again.
};

enum NarabiOperation : int64_t {
  NarabiSum,
  NarabiProduct,
  NarabiMin,
  NarabiMax,
  NarabiAnd,
  NarabiOr,
  NarabiXor
};

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define NARABI_SCAN_HEAD(T)                                                                                  \
  int64_t *chain, const int64_t *ticket, const int64_t *n, const int64_t *flags, int64_t *range, T *state,   \
      T *before, T *out
// NOLINTEND(bugprone-macro-parentheses)

// narabi_scan:   x[k] = x[k-1] op b[k]. Only a sum takes NarabiTwoFactors. Bitwise operations are for
// integers. narabi_affine: x[k] = a[k] * x[k-distance] + b[k], for a distance of 1 to 8.
#define NARABI_FIRST_ORDER(suffix, T)                                                                        \
  void narabi_scan_##suffix(NARABI_SCAN_HEAD(T), const int64_t* operation, const T* b, const T* c);          \
  void narabi_affine_##suffix(NARABI_SCAN_HEAD(T), const int64_t* distance, const T* a, const T* b,          \
                              const T* c);

// Several streams in one argument are `pitch` elements apart; constant coefficients are adjacent.
// narabi_linear: x[k] = a_0[k] * x[k-1] + ... + a_(order-1)[k] * x[k-order] + b[k], for an order of 2 to 4.
// narabi_pair:   (x, y)[k] = (a_0 * x + a_1 * y + b_0, a_2 * x + a_3 * y + b_1), from (x, y)[k-1].
//                `state` is (x, y), and `out` is two streams.
// Neither takes NarabiNegated or NarabiTwoFactors.
#define NARABI_HIGHER_ORDER(suffix, T)                                                                       \
  void narabi_linear_##suffix(NARABI_SCAN_HEAD(T), const int64_t* order, const int64_t* pitch, const T* a,   \
                              const T* b);                                                                   \
  void narabi_pair_##suffix(NARABI_SCAN_HEAD(T), const int64_t* pitch, const T* a, const T* b);

// Integers wrap, and their scans never return early.
NARABI_FIRST_ORDER(i4, int32_t)
NARABI_FIRST_ORDER(i8, int64_t)
NARABI_FIRST_ORDER(r4, float)
NARABI_FIRST_ORDER(r8, double)
NARABI_HIGHER_ORDER(r4, float)
NARABI_HIGHER_ORDER(r8, double)

/// Copies, in order, those of n `values` whose `keep` is 1 (not 0) to `out`, and writes nothing past the
/// last. `out` may start at or before `values` in the same array.
void narabi_compress_4(const int64_t* n, const int32_t* keep, const void* values, void* out);
void narabi_compress_8(const int64_t* n, const int32_t* keep, const void* values, void* out);
}
