! The unstructured mesh by hand. Wherever an edge is listed, it goes to the owner of its left node. Half of the
! inner edges run while the ghosts travel, and half while their sums go back.
program mesh
  use slabs
  use ghosts
  use meshes
  implicit none
  real(8), parameter :: dt = 0.05d0
  real(8), allocatable :: u(:), change(:), weight(:)
  integer, allocatable :: left(:), right(:)
  integer :: step, i, inner

  call begin(periodic=.false.)
  call take_edges(variant == 'disordered')
  allocate (u(held), change(held), source=0d0)
  u(:owned) = [(mod(7*i, 17) / 17d0 + real(i, 8) / n, i = first, last)]

  call start_clock()
  do step = 1, steps
    call start_gather(u)
    call flow(1, inner / 2, left, right, weight, u, change)
    call finish_transfer()
    call flow(inner + 1, size(weight), left, right, weight, u, change)
    call start_return(change)
    call flow(inner / 2 + 1, inner, left, right, weight, u, change)
    call finish_transfer()
    call add_returned(change)
    call update(u, change)
    if (step == 2) call note_first_steps()
  end do
  call stop_clock()

  call report(steps, combined(sum(u(:owned)**2), MPI_SUM))
contains
  ! Keeps this rank's edges in their order, but with those that have a ghost last.
  subroutine take_edges(disordered)
    logical, intent(in) :: disordered
    logical, allocatable :: is_own(:), is_inner(:)
    integer, allocatable :: order(:)
    integer :: e
    allocate (left(3*n), right(3*n), weight(3*n))
    do e = 1, 3 * n
      call mesh_edge(e, n, disordered, left(e), right(e), weight(e))
    end do
    is_own = left >= first .and. left <= last
    is_inner = is_own .and. right >= first .and. right <= last
    inner = count(is_inner)
    order = [(e, e = 1, 3 * n)]
    order = [pack(order, is_inner), pack(order, is_own .neqv. is_inner)]
    left = left(order) - first + 1
    right = right(order)
    weight = weight(order)
    call renumber(right)
  end subroutine

  subroutine flow(from, to, left, right, weight, u, change)
    integer, intent(in) :: from, to, left(*), right(*)
    real(8), intent(in) :: weight(*), u(*)
    real(8), intent(inout) :: change(*)
    real(8) :: flux
    integer :: e
    do e = from, to
      flux = weight(e) * (u(right(e)) - u(left(e)))
      change(left(e)) = change(left(e)) + flux
      change(right(e)) = change(right(e)) - flux
    end do
  end subroutine

  subroutine update(u, change)
    real(8), intent(inout) :: u(owned), change(owned)
    integer :: i
    do i = 1, owned
      u(i) = u(i) + dt * change(i)
      change(i) = 0
    end do
  end subroutine
end program mesh
