! Conjugate gradients on a sparse matrix in compressed rows. Usage: cg ROWS STEPS [scattered]
program cg
  use meshes
  implicit none
  real(8), parameter :: shift = 0.01d0
  real(8), allocatable :: b(:), x(:), r(:), p(:), q(:), values(:)
  integer, allocatable :: row_start(:), columns(:)
!HPF$ DISTRIBUTE (BLOCK) :: x, row_start, values
!HPF$ ALIGN (i) WITH x(i) :: b, r, p, q
!HPF$ ALIGN columns(k) WITH values(k)
  real(8) :: alpha, rho, previous
  integer :: n, steps, step, entries, i, k, row(longest_row)
  integer(8) :: start, after_first, finish, rate
  logical :: scattered
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  call get_command_argument(3, word)
  scattered = word == 'scattered'
  allocate (b(n), x(n), r(n), p(n), q(n), row_start(n+1))
  row_start(1) = 1
!HPF$ INDEPENDENT
  do i = 1, n
    row_start(i+1) = row_length(i, n, scattered)
  end do
  do i = 1, n
    row_start(i+1) = row_start(i+1) + row_start(i)
  end do
  entries = row_start(n+1) - 1
  allocate (values(entries), columns(entries))
!HPF$ INDEPENDENT, NEW(row, k)
  do i = 1, n
    call matrix_row(i, n, scattered, row)
    do k = row_start(i), row_start(i+1) - 1
      columns(k) = row(k - row_start(i) + 1)
      values(k) = merge(row_start(i+1) - row_start(i) - 1 + shift, -1d0, k == row_start(i))
    end do
  end do
  do i = 1, n
    b(i) = mod(7*i, 17) / 17d0
  end do
  x = 0
  r = b
  p = r
  q = 0

  ! This reduction also brings the ranks together before the clock starts.
  rho = dot_product(r, r)
  call system_clock(start, rate)
  do step = 1, steps
    call multiply(n, entries, row_start, columns, values, p, q)
    alpha = rho / dot_product(p, q)
    x = x + alpha * p
    r = r - alpha * q
    previous = rho
    rho = dot_product(r, r)
    p = r + (rho / previous) * p
    if (step == 2) call system_clock(after_first)
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', dot_product(b, x)
  print *, 'seconds', real(finish - start, 8) / rate
  print *, 'first', real(after_first - start, 8) / rate
end program cg

subroutine multiply(n, entries, row_start, columns, values, p, q)
  implicit none
  integer, intent(in) :: n, entries, row_start(n+1), columns(entries)
  real(8), intent(in) :: values(entries), p(n)
  real(8), intent(out) :: q(n)
!HPF$ DISTRIBUTE (BLOCK) :: q, row_start, values
!HPF$ ALIGN p(i) WITH q(i)
!HPF$ ALIGN columns(k) WITH values(k)
  real(8) :: total
  integer :: i, k

!HPF$ INDEPENDENT, NEW(total, k)
  do i = 1, n
    total = 0
    do k = row_start(i), row_start(i+1) - 1
      total = total + values(k) * p(columns(k))
    end do
    q(i) = total
  end do
end subroutine multiply
