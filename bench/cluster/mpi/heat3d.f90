! The seven-point stencil by hand. The edge planes travel while the interior is updated.
program heat3d
  use slabs
  implicit none
  real(8), parameter :: r = 0.125d0
  real(8), allocatable :: u(:,:,:), v(:,:,:)
  real(8) :: checksum
  integer :: step, i, j, k

  call begin(periodic=.false.)
  allocate (u(0:n+1,0:n+1,first-1:last+1))
  do k = first - 1, last + 1
    do j = 0, n + 1
      do i = 0, n + 1
        u(i,j,k) = mod(7*i + 13*j + 5*k, 17) / 17d0
      end do
    end do
  end do
  v = u

  call start_clock()
  do step = 1, steps
    call advance(u, v)
    call advance(v, u)
  end do
  call stop_clock()

  checksum = combined(sum(u(1:n,1:n,first:last)**2), MPI_SUM)
  call report(steps, checksum)
contains
  subroutine advance(u, v)
    real(8), intent(inout), dimension(0:n+1,0:n+1,first-1:last+1) :: u, v
    integer :: requests(4)
    call start_exchange(u, (n + 2)**2, requests)
    call diffuse(u, v, first + 1, last - 1)
    call wait_for(requests)
    call diffuse(u, v, first, min(first, last))
    call diffuse(u, v, max(first + 1, last), last)
  end subroutine

  subroutine diffuse(u, v, from, to)
    real(8), intent(in) :: u(0:n+1,0:n+1,first-1:last+1)
    real(8), intent(inout) :: v(0:n+1,0:n+1,first-1:last+1)
    integer, intent(in) :: from, to
    integer :: i, j, k
    do k = from, to
      do j = 1, n
        do i = 1, n
          v(i,j,k) = (1 - 6*r) * u(i,j,k) &
            + r * (u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
        end do
      end do
    end do
  end subroutine
end program heat3d
