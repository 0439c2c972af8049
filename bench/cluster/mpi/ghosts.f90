! Ghost lists for the hand-written irregular programs. A rank numbers its own elements from 1, and then its
! ghosts, in the order of their owners, so that each owner's values arrive in place.
module ghosts
  use slabs
  implicit none
  private
  public :: owned, held, renumber, start_gather, start_return, finish_transfer, add_returned

  ! The part of a list that belongs to each rank that has any.
  type :: parts
    integer, allocatable :: peer(:), before(:), length(:)
  end type

  integer, protected :: owned, held
  type(parts) :: imports, exports
  integer, allocatable :: exported(:), requests(:)
  real(8), allocatable, asynchronous :: buffer(:)
contains
  ! Turns global indices into local ones, and tells each owner what to send.
  subroutine renumber(indices)
    integer, intent(inout) :: indices(:)
    integer, allocatable :: local(:), imported(:)
    integer, dimension(0:ranks-1) :: wanted, asked
    integer :: i, error
    owned = last - first + 1
    allocate (local(n), source=0)
    do i = 1, size(indices)
      local(indices(i)) = 1
    end do
    local(first:last) = 0
    wanted = [(sum(local(first_of(i):first_of(i+1)-1)), i = 0, ranks - 1)]
    imported = pack([(i, i = 1, n)], local /= 0)
    held = owned + size(imported)
    local(first:last) = [(i, i = 1, owned)]
    local(imported) = [(i, i = owned + 1, held)]
    indices = local(indices)

    call MPI_Alltoall(wanted, 1, MPI_INTEGER, asked, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
    allocate (exported(sum(asked)), buffer(sum(asked)))
    call MPI_Alltoallv(imported, wanted, offsets(wanted), MPI_INTEGER, exported, asked, offsets(asked), &
      MPI_INTEGER, MPI_COMM_WORLD, error)
    exported = local(exported)
    imports = parts_of(wanted)
    exports = parts_of(asked)
    allocate (requests(size(imports%peer) + size(exports%peer)))
  end subroutine

  function offsets(lengths)
    integer, intent(in) :: lengths(ranks)
    integer :: offsets(ranks), i
    offsets = [(sum(lengths(:i-1)), i = 1, ranks)]
  end function

  type(parts) function parts_of(lengths)
    integer, intent(in) :: lengths(ranks)
    integer :: i
    parts_of = parts(pack([(i, i = 0, ranks - 1)], lengths > 0), pack(offsets(lengths), lengths > 0), &
      pack(lengths, lengths > 0))
  end function

  subroutine start_gather(a)
    real(8), intent(inout), asynchronous :: a(held)
    integer :: i
    call receive(imports, a(owned+1:))
    do i = 1, size(exported)
      buffer(i) = a(exported(i))
    end do
    call send(exports, buffer)
  end subroutine

  ! Starts to send what has been added to the ghosts to their owners.
  subroutine start_return(a)
    real(8), intent(inout), asynchronous :: a(held)
    call receive(exports, buffer)
    call send(imports, a(owned+1:))
  end subroutine

  subroutine finish_transfer()
    call wait_for(requests)
  end subroutine

  subroutine add_returned(a)
    real(8), intent(inout) :: a(held)
    integer :: i
    do i = 1, size(exported)
      a(exported(i)) = a(exported(i)) + buffer(i)
    end do
    a(owned+1:) = 0
  end subroutine

  subroutine receive(from, values)
    type(parts), intent(in) :: from
    real(8), intent(inout), asynchronous :: values(*)
    integer :: i, error
    do i = 1, size(from%peer)
      call MPI_Irecv(values(from%before(i)+1), from%length(i), MPI_DOUBLE_PRECISION, from%peer(i), 0, &
        MPI_COMM_WORLD, requests(i), error)
    end do
  end subroutine

  subroutine send(to, values)
    type(parts), intent(in) :: to
    real(8), intent(in), asynchronous :: values(*)
    integer :: i, error
    do i = 1, size(to%peer)
      call MPI_Isend(values(to%before(i)+1), to%length(i), MPI_DOUBLE_PRECISION, to%peer(i), 0, &
        MPI_COMM_WORLD, requests(size(requests)+1-i), error)
    end do
  end subroutine
end module ghosts
