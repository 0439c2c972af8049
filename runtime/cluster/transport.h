// All that the runtime needs from MPI. MPI libraries differ in their binary interface, so transport.c is
// compiled with the user's mpicc when a program is linked.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Joins the job, and initialises MPI unless the program has.
void narabi_mpi_start(int* rank, int* size);
/// Whether all ranks are simulated in one process, where exit handlers run too late to call MPI.
int narabi_mpi_is_simulated(void);
/// Whether the program has finalised MPI itself.
int narabi_mpi_is_finalized(void);
void narabi_mpi_finish(void);
void narabi_mpi_abort(int status);

/// Lists the ranks on this node, this one too, in rising order, and returns how many they are.
int narabi_mpi_find_neighbours(int* ranks);
/// Gives each neighbour `bytes` that all of them can address, at `windows`. Returns 0 if that fails.
int narabi_mpi_open_windows(size_t bytes, char** windows);
void narabi_mpi_wait_for_neighbours(void);

/// One direction between two ranks. Only one message at a time may be under way in it.
typedef struct {
  int peer, isSend;
  /// Set to 1 when a message starts. narabi_mpi_poll clears it when its place is free, or full.
  int busy;
  /// Whether a message may be shorter than its place. If so, its length is stored in `bytes`.
  int mayBeShort;
  int bytes;
} NarabiLink;

/// Starts a message.
void narabi_mpi_transfer(NarabiLink* link, void* place, int bytes);

/// Persistent requests have numbered slots. Those that are left are freed before MPI is finalised, by anyone.
enum { NarabiKeptTransfers = 512 };
void narabi_mpi_keep(int slot, const NarabiLink* link, void* place, int bytes);
/// Starts the message that is kept in a slot.
void narabi_mpi_fire(int slot, NarabiLink* link);
/// The slot's message must not be under way.
void narabi_mpi_drop(int slot);

/// Lets MPI make progress. In a simulation, waits until a message is complete.
void narabi_mpi_poll(void);

#ifdef __cplusplus
}
#endif
