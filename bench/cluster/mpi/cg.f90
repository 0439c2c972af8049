! Conjugate gradients by hand. The longest stretch of rows that needs no ghost is multiplied while they travel.
program cg
  use slabs
  use ghosts
  use meshes
  implicit none
  real(8), parameter :: shift = 0.01d0
  real(8), allocatable :: b(:), x(:), r(:), p(:), q(:), values(:)
  integer, allocatable :: row_start(:), columns(:)
  real(8) :: alpha, rho, previous, part
  integer :: step, i, inner_first, inner_last

  call begin(periodic=.false.)
  call make_matrix(variant == 'scattered')
  call renumber(columns)
  call find_inner_rows()
  b = [(mod(7*i, 17) / 17d0, i = first, last)]
  allocate (x(owned), q(owned), p(held), source=0d0)
  r = b
  p(:owned) = r
  rho = combined(dot_product(r, r), MPI_SUM)

  call start_clock()
  do step = 1, steps
    part = 0
    call start_gather(p)
    call multiply(inner_first, inner_last, row_start, columns, values, p, q, part)
    call finish_transfer()
    call multiply(1, inner_first - 1, row_start, columns, values, p, q, part)
    call multiply(inner_last + 1, owned, row_start, columns, values, p, q, part)
    alpha = rho / combined(part, MPI_SUM)
    previous = rho
    rho = combined(advanced(alpha, p, q, x, r), MPI_SUM)
    p(:owned) = r + (rho / previous) * p(:owned)
    if (step == 2) call note_first_steps()
  end do
  call stop_clock()

  call report(steps, combined(dot_product(b, x), MPI_SUM))
contains
  subroutine make_matrix(scattered)
    logical, intent(in) :: scattered
    integer :: i, rows, length, row(longest_row)
    rows = last - first + 1
    allocate (row_start(rows+1))
    row_start(1) = 1
    do i = 1, rows
      row_start(i+1) = row_start(i) + row_length(first + i - 1, n, scattered)
    end do
    allocate (columns(row_start(rows+1)-1))
    allocate (values(size(columns)), source=-1d0)
    do i = 1, rows
      call matrix_row(first + i - 1, n, scattered, row)
      length = row_start(i+1) - row_start(i)
      columns(row_start(i):row_start(i+1)-1) = row(:length)
      values(row_start(i)) = length - 1 + shift
    end do
  end subroutine

  subroutine find_inner_rows()
    integer :: i, from
    inner_first = 1
    inner_last = 0
    from = 1
    do i = 1, owned
      if (any(columns(row_start(i):row_start(i+1)-1) > owned)) then
        from = i + 1
      else if (i - from > inner_last - inner_first) then
        inner_first = from
        inner_last = i
      end if
    end do
  end subroutine

  ! Also adds these rows' terms of the product of p and q to `part`.
  subroutine multiply(from, to, row_start, columns, values, p, q, part)
    integer, intent(in) :: from, to, row_start(*), columns(*)
    real(8), intent(in) :: values(*), p(*)
    real(8), intent(inout) :: q(*), part
    real(8) :: total
    integer :: i, k
    do i = from, to
      total = 0
      do k = row_start(i), row_start(i+1) - 1
        total = total + values(k) * p(columns(k))
      end do
      q(i) = total
      part = part + p(i) * total
    end do
  end subroutine

  ! Updates x and r, and returns this rank's part of the square of r.
  real(8) function advanced(alpha, p, q, x, r)
    real(8), intent(in) :: alpha, p(owned), q(owned)
    real(8), intent(inout) :: x(owned), r(owned)
    integer :: i
    advanced = 0
    do i = 1, owned
      x(i) = x(i) + alpha * p(i)
      r(i) = r(i) - alpha * q(i)
      advanced = advanced + r(i)**2
    end do
  end function
end program cg
