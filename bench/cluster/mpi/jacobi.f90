! Jacobi iteration by hand. The edge columns travel while the interior is relaxed.
program jacobi
  use slabs
  implicit none
  real(8), parameter :: tolerance = 1d-10
  real(8), allocatable :: u(:,:), unew(:,:)
  real(8) :: change, checksum
  integer :: step, i, j, requests(4)

  call begin(periodic=.false.)
  allocate (u(0:n+1,first-1:last+1))
  do j = first - 1, last + 1
    do i = 0, n + 1
      u(i,j) = mod(7*i + 13*j, 17) / 17d0
    end do
  end do
  unew = u

  call start_clock()
  do step = 1, steps
    change = 0
    call start_exchange(u, n + 2, requests)
    call relax(u, unew, first + 1, last - 1, change)
    call wait_for(requests)
    call relax(u, unew, first, min(first, last), change)
    call relax(u, unew, max(first + 1, last), last, change)
    u(1:n,first:last) = unew(1:n,first:last)
    if (combined(change, MPI_MAX) < tolerance) exit
  end do
  call stop_clock()

  checksum = combined(sum(u(1:n,first:last)**2), MPI_SUM)
  call report(min(step, steps), checksum)
contains
  subroutine relax(u, unew, from, to, change)
    real(8), intent(in) :: u(0:n+1,first-1:last+1)
    real(8), intent(inout) :: unew(0:n+1,first-1:last+1), change
    integer, intent(in) :: from, to
    integer :: i, j
    do j = from, to
      do i = 1, n
        unew(i,j) = 0.25d0 * (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))
        change = max(change, abs(unew(i,j) - u(i,j)))
      end do
    end do
  end subroutine
end program jacobi
