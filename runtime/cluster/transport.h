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

/// Each starts a message, and sets `busy` to 1. narabi_mpi_poll clears it when the buffer is free, or full.
/// Only one message at a time may be under way in each direction between two ranks.
void narabi_mpi_send(const void* buffer, int bytes, int peer, int* busy);
void narabi_mpi_receive(void* buffer, int bytes, int peer, int* busy);
/// Lets MPI make progress. In a simulation, waits until a message is complete.
void narabi_mpi_poll(void);

#ifdef __cplusplus
}
#endif
