! What the hand-written versions share: the indices 1 to n, cut into one slab for each rank.
module slabs
  use mpi
  implicit none
  integer, protected :: n, steps, rank, ranks
  ! With more ranks than indices, the last ranks have empty slabs and no neighbours.
  integer, protected :: first, last, below, above
  character(20), protected :: variant
  integer(8), private :: start, after_first = 0, finish, rate
contains
  subroutine begin(periodic)
    logical, intent(in) :: periodic
    character(20) :: word
    integer :: busy, error
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call get_command_argument(1, word)
    read (word, *) n
    call get_command_argument(2, word)
    read (word, *) steps
    call get_command_argument(3, variant)
    first = first_of(rank)
    last = first_of(rank + 1) - 1
    busy = min(ranks, n)
    below = modulo(rank - 1, busy)
    above = modulo(rank + 1, busy)
    if (rank >= busy .or. (rank == 0 .and. .not. periodic)) below = MPI_PROC_NULL
    if (rank >= busy .or. (rank == busy - 1 .and. .not. periodic)) above = MPI_PROC_NULL
  end subroutine

  integer function first_of(owner)
    integer, intent(in) :: owner
    first_of = 1 + owner * (n / ranks) + min(owner, mod(n, ranks))
  end function

  ! Starts to fill the layers on either side of the slab. A layer is contiguous, so nothing is packed.
  subroutine start_exchange(a, layer, requests)
    integer, intent(in) :: layer
    real(8), intent(inout), asynchronous :: a(layer, first-1:last+1)
    integer, intent(out) :: requests(4)
    integer :: error
    call MPI_Irecv(a(1,first-1), layer, MPI_DOUBLE_PRECISION, below, 1, MPI_COMM_WORLD, requests(1), error)
    call MPI_Irecv(a(1,last+1), layer, MPI_DOUBLE_PRECISION, above, 2, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(a(1,last), layer, MPI_DOUBLE_PRECISION, above, 1, MPI_COMM_WORLD, requests(3), error)
    call MPI_Isend(a(1,first), layer, MPI_DOUBLE_PRECISION, below, 2, MPI_COMM_WORLD, requests(4), error)
  end subroutine

  subroutine wait_for(requests)
    integer, intent(inout), contiguous :: requests(:)
    integer :: statuses(MPI_STATUS_SIZE, size(requests)), error
    call MPI_Waitall(size(requests), requests, statuses, error)
  end subroutine

  real(8) function combined(part, operation)
    real(8), value :: part
    integer, intent(in) :: operation
    integer :: error
    call MPI_Allreduce(part, combined, 1, MPI_DOUBLE_PRECISION, operation, MPI_COMM_WORLD, error)
  end function

  subroutine start_clock()
    integer :: error
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call system_clock(start, rate)
  end subroutine

  subroutine note_first_steps()
    call system_clock(after_first)
  end subroutine

  ! With no barrier, because the HPF versions also print rank 0's time.
  subroutine stop_clock()
    call system_clock(finish)
  end subroutine

  subroutine report(steps_taken, checksum)
    integer, intent(in) :: steps_taken
    real(8), intent(in) :: checksum
    integer :: error
    if (rank == 0) then
      print *, 'steps', steps_taken
      print *, 'checksum', checksum
      print *, 'seconds', real(finish - start, 8) / rate
      if (after_first /= 0) print *, 'first', real(after_first - start, 8) / rate
    end if
    call MPI_Finalize(error)
  end subroutine
end module slabs
