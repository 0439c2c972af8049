! Hand-threaded loops that do next to nothing but move memory, one for each mix of reads and writes.

!> stream: reads 8
subroutine read_one(n, a, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  real(8), intent(out) :: s
  s = 0
  !$omp parallel do simd simdlen(32) reduction(+:s)
  do i = 1, n
    s = s + a(i)
  end do
end subroutine

!> stream: reads 16
subroutine read_two(n, a, b, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n), b(n)
  real(8), intent(out) :: s
  s = 0
  !$omp parallel do simd simdlen(32) reduction(+:s)
  do i = 1, n
    s = s + a(i) * b(i)
  end do
end subroutine

!> stream: reads 8, writes 8
subroutine read_one_write_one(n, x, a)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: a(n)
  !$omp parallel do simd
  do i = 1, n
    x(i) = 2 * a(i)
  end do
end subroutine

!> stream: reads 16, writes 8
subroutine read_two_write_one(n, x, a, b)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: a(n), b(n)
  !$omp parallel do simd
  do i = 1, n
    x(i) = a(i) + b(i)
  end do
end subroutine

!> stream: reads 24, writes 8
subroutine read_three_write_one(n, x, a, b, c)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: a(n), b(n), c(n)
  !$omp parallel do simd
  do i = 1, n
    x(i) = a(i) + b(i) * c(i)
  end do
end subroutine

!> stream: reads 8, updates 8
subroutine read_one_update_one(n, x, a)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n)
  !$omp parallel do simd
  do i = 1, n
    x(i) = a(i) - x(i)
  end do
end subroutine
