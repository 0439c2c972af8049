! Relaxing lists of red and black points by hand. The edge planes travel while the interior's points are relaxed.
program poisson_lists
  use slabs
  implicit none
  real(8), parameter :: sixth = 1d0 / 6
  real(8), allocatable :: u(:,:,:), f(:,:,:)
  integer, allocatable :: points(:,:,:), plane_start(:,:)
  integer :: step, colour, p, i, j, k, requests(4)

  call begin(periodic=.false.)
  allocate (u(0:n+1,0:n+1,first-1:last+1), f(0:n+1,0:n+1,first:last), source=0d0)
  do k = first, last
    do j = 0, n + 1
      do i = 0, n + 1
        f(i,j,k) = mod(7*i + 13*j + 5*k, 17) / 17d0
      end do
    end do
  end do
  allocate (points(3,(n**2*(last-first+1)+1)/2,0:1), plane_start(first:last+1,0:1))
  do colour = 0, 1
    p = 1
    do k = first, last
      plane_start(k,colour) = p
      do j = 1, n
        do i = 1 + mod(j + k + colour, 2), n, 2
          points(:,p,colour) = [i, j, k]
          p = p + 1
        end do
      end do
    end do
    plane_start(last+1,colour) = p
  end do

  call start_clock()
  do step = 1, steps
    do colour = 0, 1
      call start_exchange(u, (n + 2)**2, requests)
      call relax(u, f, points(:,:,colour), first + 1, last - 1)
      call wait_for(requests)
      call relax(u, f, points(:,:,colour), first, min(first, last))
      call relax(u, f, points(:,:,colour), max(first + 1, last), last)
    end do
    if (step == 2) call note_first_steps()
  end do
  call stop_clock()

  call report(steps, combined(sum(u(1:n,1:n,first:last)**2), MPI_SUM))
contains
  ! Relaxes the listed points of these planes.
  subroutine relax(u, f, list, from, to)
    real(8), intent(inout) :: u(0:n+1,0:n+1,first-1:last+1)
    real(8), intent(in) :: f(0:n+1,0:n+1,first:last)
    integer, intent(in) :: list(3,*), from, to
    integer :: p, i, j, k
    if (from > to) return
    do p = plane_start(from,colour), plane_start(to+1,colour) - 1
      i = list(1,p)
      j = list(2,p)
      k = list(3,p)
      u(i,j,k) = sixth * (f(i,j,k) &
        + u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
    end do
  end subroutine
end program poisson_lists
