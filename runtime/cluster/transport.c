#include "transport.h"

#include <mpi.h>
#include <stdlib.h>

// SimGrid's ranks take turns in one process, so one that spins would never let another run.
#ifdef SMPI_H
enum { Simulated = 1 };
#else
enum { Simulated = 0 };
#endif

static MPI_Comm world, node;
static MPI_Win window;
static int initializedHere, hasNode, hasWindow;

// The messages under way.
static int pending;
static MPI_Request* requests;
static NarabiLink** links;
static int* completed;
static MPI_Status* statuses;

static MPI_Request kept[NarabiKeptTransfers];
static int keptKey, hasKept;

void narabi_mpi_start(int* rank, int* size) {
  int initialized, provided;
  MPI_Initialized(&initialized);
  initializedHere = !initialized;
  if (initializedHere)
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_dup(MPI_COMM_WORLD, &world);
  MPI_Comm_set_errhandler(world, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(world, rank);
  MPI_Comm_size(world, size);

  const size_t most = 2 * (size_t)*size;
  requests = calloc(most, sizeof(MPI_Request));
  links = calloc(most, sizeof(NarabiLink*));
  completed = calloc(most, sizeof(int));
  statuses = calloc(most, sizeof(MPI_Status));
  if (!requests || !links || !completed || !statuses)
    narabi_mpi_abort(1);
}

int narabi_mpi_is_simulated(void) {
  return Simulated;
}

int narabi_mpi_is_finalized(void) {
  int finalized;
  MPI_Finalized(&finalized);
  return finalized;
}

void narabi_mpi_finish(void) {
  if (hasKept) {
    MPI_Comm_delete_attr(MPI_COMM_SELF, keptKey);
    MPI_Comm_free_keyval(&keptKey);
  }
  if (hasWindow)
    MPI_Win_free(&window);
  if (hasNode)
    MPI_Comm_free(&node);
  MPI_Comm_free(&world);
  if (initializedHere)
    MPI_Finalize();
}

void narabi_mpi_abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
}

int narabi_mpi_find_neighbours(int* ranks) {
  int rank, count;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  hasNode = 1;
  MPI_Comm_size(node, &count);
  MPI_Allgather(&rank, 1, MPI_INT, ranks, 1, MPI_INT, node);
  return count;
}

int narabi_mpi_open_windows(size_t bytes, char** windows) {
  // Separate pages let each window lie in the memory nearest to its rank.
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", "true");
  char* own;
  MPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
  int opened = MPI_Win_allocate_shared((MPI_Aint)bytes, 1, info, node, &own, &window) == MPI_SUCCESS;
  MPI_Comm_set_errhandler(node, MPI_ERRORS_ARE_FATAL);
  MPI_Info_free(&info);
  MPI_Allreduce(&opened, &hasWindow, 1, MPI_INT, MPI_MIN, node);

  int count, unit;
  MPI_Aint size;
  MPI_Comm_size(node, &count);
  for (int neighbour = 0; hasWindow && neighbour < count; ++neighbour)
    MPI_Win_shared_query(window, neighbour, &size, &unit, &windows[neighbour]);
  return hasWindow;
}

void narabi_mpi_wait_for_neighbours(void) {
  MPI_Barrier(node);
}

static MPI_Request* newRequest(NarabiLink* link) {
  link->busy = 1;
  links[pending] = link;
  return &requests[pending++];
}

void narabi_mpi_transfer(NarabiLink* link, void* place, int bytes) {
  if (link->isSend)
    MPI_Isend(place, bytes, MPI_BYTE, link->peer, 0, world, newRequest(link));
  else
    MPI_Irecv(place, bytes, MPI_BYTE, link->peer, 0, world, newRequest(link));
}

static int dropAll(MPI_Comm self, int key, void* value, void* state) {
  (void)self, (void)key, (void)value, (void)state;
  for (int slot = 0; slot < NarabiKeptTransfers; ++slot)
    narabi_mpi_drop(slot);
  return MPI_SUCCESS;
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, also when the program calls it itself.
static void prepareSlots(void) {
  for (int slot = 0; slot < NarabiKeptTransfers; ++slot)
    kept[slot] = MPI_REQUEST_NULL;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dropAll, &keptKey, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keptKey, NULL);
  hasKept = 1;
}

void narabi_mpi_keep(int slot, const NarabiLink* link, void* place, int bytes) {
  if (!hasKept)
    prepareSlots();
  if (link->isSend)
    MPI_Send_init(place, bytes, MPI_BYTE, link->peer, 0, world, &kept[slot]);
  else
    MPI_Recv_init(place, bytes, MPI_BYTE, link->peer, 0, world, &kept[slot]);
}

// A start may change the handle. Completion leaves it as it is, so a copy may be tested.
void narabi_mpi_fire(int slot, NarabiLink* link) {
  MPI_Start(&kept[slot]);
  *newRequest(link) = kept[slot];
}

void narabi_mpi_drop(int slot) {
  if (kept[slot] != MPI_REQUEST_NULL)
    MPI_Request_free(&kept[slot]);
}

void narabi_mpi_poll(void) {
  int count = 1;
  if (pending == 0) {
    // Another rank may be waiting for this one's library to finish a message.
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, &count, statuses);
    return;
  }
  if (Simulated)
    MPI_Waitany(pending, requests, completed, statuses);
  else
    MPI_Testsome(pending, requests, &count, completed, statuses);
  if (count == 0)
    return;

  for (int i = 0; i < count; ++i) {
    NarabiLink* link = links[completed[i]];
    link->busy = 0;
    if (link->mayBeShort)
      MPI_Get_count(&statuses[i], MPI_BYTE, &link->bytes);
  }
  int left = 0;
  for (int i = 0; i < pending; ++i) {
    if (links[i]->busy) {
      requests[left] = requests[i];
      links[left++] = links[i];
    }
  }
  pending = left;
}
