! Red-black relaxation by hand. The edge planes travel while the interior is relaxed.
program poisson
  use slabs
  implicit none
  real(8), parameter :: sixth = 1d0 / 6
  real(8), allocatable :: u(:,:,:), f(:,:,:)
  integer :: step, colour, i, j, k, requests(4)

  call begin(periodic=.false.)
  allocate (u(0:n+1,0:n+1,first-1:last+1), f(0:n+1,0:n+1,first:last), source=0d0)
  do k = first, last
    do j = 0, n + 1
      do i = 0, n + 1
        f(i,j,k) = mod(7*i + 13*j + 5*k, 17) / 17d0
      end do
    end do
  end do

  call start_clock()
  do step = 1, steps
    do colour = 0, 1
      call start_exchange(u, (n + 2)**2, requests)
      call relax(u, f, first + 1, last - 1)
      call wait_for(requests)
      call relax(u, f, first, min(first, last))
      call relax(u, f, max(first + 1, last), last)
    end do
    if (step == 2) call note_first_steps()
  end do
  call stop_clock()

  call report(steps, combined(sum(u(1:n,1:n,first:last)**2), MPI_SUM))
contains
  subroutine relax(u, f, from, to)
    real(8), intent(inout) :: u(0:n+1,0:n+1,first-1:last+1)
    real(8), intent(in) :: f(0:n+1,0:n+1,first:last)
    integer, intent(in) :: from, to
    integer :: i, j, k
    do k = from, to
      do j = 1, n
        do i = 1 + mod(j + k + colour, 2), n, 2
          u(i,j,k) = sixth * (f(i,j,k) &
            + u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
        end do
      end do
    end do
  end subroutine
end program poisson
