! The power method by hand. Every rank takes the norm of the gathered product, so a step needs one collective.
program matvec
  use slabs
  implicit none
  real(8), allocatable :: a(:,:), x(:), y(:)
  integer, allocatable :: counts(:), offsets(:)
  real(8) :: norm
  integer :: step, i, j, error

  call begin(periodic=.false.)
  allocate (a(first:last,n), x(n), y(first:last))
  offsets = [(first_of(i) - 1, i = 0, ranks - 1)]
  counts = [(first_of(i + 1) - first_of(i), i = 0, ranks - 1)]
  do j = 1, n
    do i = first, last
      a(i,j) = (1 + mod(7*i + 13*j, 17)) / (1d0 + abs(i - j))
    end do
  end do
  x = 1
  norm = 0

  call start_clock()
  do step = 1, steps
    call multiply(a, x, y)
    call MPI_Allgatherv(y, size(y), MPI_DOUBLE_PRECISION, x, counts, offsets, MPI_DOUBLE_PRECISION, &
      MPI_COMM_WORLD, error)
    norm = sqrt(sum(x**2))
    x = x / norm
  end do
  call stop_clock()

  call report(steps, norm * sum(x))
contains
  subroutine multiply(a, x, y)
    real(8), intent(in) :: a(first:last,n), x(n)
    real(8), intent(out) :: y(first:last)
    integer :: i, j
    y = 0
    do j = 1, n
      do i = first, last
        y(i) = y(i) + a(i,j) * x(j)
      end do
    end do
  end subroutine
end program matvec
