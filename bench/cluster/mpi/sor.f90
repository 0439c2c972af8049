! SOR by hand, as a pipeline: a rank sweeps a strip of rows as soon as the rank below has finished it.
program sor
  use slabs
  implicit none
  real(8), parameter :: omega = 1.5d0, tolerance = 1d-10
  ! About this many points are relaxed in the time that a message takes.
  real(8), parameter :: points_per_message = 200
  real(8), allocatable :: u(:,:)
  integer, allocatable :: receives(:), others(:)
  real(8) :: largest, checksum
  integer :: step, i, j, strip, strips, height, top, rows, error

  call begin(periodic=.false.)
  allocate (u(0:n+1,first-1:last+1))
  do j = first - 1, last + 1
    do i = 0, n + 1
      u(i,j) = mod(7*i + 13*j, 17) / 17d0
    end do
  end do
  ! This balances the time to fill the pipeline against the cost of the messages.
  strips = max(1, nint(n * sqrt((ranks - 1) / (ranks * points_per_message))))
  height = (n + strips - 1) / strips
  strips = (n + height - 1) / height
  allocate (receives(strips), others(strips + 2))

  call start_clock()
  do step = 1, steps
    largest = 0
    do strip = 1, strips
      top = 1 + (strip - 1) * height
      rows = min(height, n + 1 - top)
      call MPI_Irecv(u(top,first-1), rows, MPI_DOUBLE_PRECISION, below, 1, MPI_COMM_WORLD, receives(strip), error)
    end do
    do strip = 1, strips
      top = 1 + (strip - 1) * height
      rows = min(height, n + 1 - top)
      call wait_for(receives(strip:strip))
      call relax(u, top, top + rows - 1, largest)
      call MPI_Isend(u(top,last), rows, MPI_DOUBLE_PRECISION, above, 1, MPI_COMM_WORLD, others(strip), error)
    end do
    ! The column that the next sweep needs travels during the convergence test.
    call MPI_Irecv(u(1,last+1), n, MPI_DOUBLE_PRECISION, above, 2, MPI_COMM_WORLD, others(strips+1), error)
    call MPI_Isend(u(1,first), n, MPI_DOUBLE_PRECISION, below, 2, MPI_COMM_WORLD, others(strips+2), error)
    largest = combined(largest, MPI_MAX)
    call wait_for(others)
    if (largest < tolerance) exit
  end do
  call stop_clock()

  checksum = combined(sum(u(1:n,first:last)**2), MPI_SUM)
  call report(min(step, steps), checksum)
contains
  subroutine relax(u, top, bottom, largest)
    real(8), intent(inout) :: u(0:n+1,first-1:last+1), largest
    integer, intent(in) :: top, bottom
    real(8) :: residual
    integer :: i, j
    do j = first, last
      do i = top, bottom
        residual = 0.25d0 * (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1)) - u(i,j)
        u(i,j) = u(i,j) + omega * residual
        largest = max(largest, abs(residual))
      end do
    end do
  end subroutine
end program sor
