! Loops that gfortran already vectorises. narabi must not slow them down.

!> plain: reads 16, writes 8
subroutine triad(n, x, a, b, scale)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: a(n), b(n), scale
  do i = 1, n
    x(i) = a(i) + scale * b(i)
  end do
end subroutine

!> plain: reads 4, writes 4
subroutine clip_where(n, x, a)
  integer, intent(in) :: n
  real, intent(out) :: x(n)
  real, intent(in) :: a(n)
  where (a > 0)
    x = sqrt(a)
  elsewhere
    x = 0
  end where
end subroutine

!> plain: reads 8, writes 8
subroutine three_point(n, x, a)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n)
  x(2:n-1) = 0.25d0 * (a(1:n-2) + a(3:n)) + 0.5d0 * a(2:n-1)
end subroutine

!> plain: reads 4, writes 8; pick in 1..10
subroutine table_lookup(n, x, table, pick)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: table(10)
  integer, intent(in) :: pick(n)
  do i = 1, n
    x(i) = table(pick(i))
  end do
end subroutine

!> plain: reads 8, writes 8; square
subroutine five_point(n, x, a)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n, n)
  real(8), intent(in) :: a(n, n)
  do j = 2, n - 1
    do i = 2, n - 1
      x(i, j) = 0.25d0 * (a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))
    end do
  end do
end subroutine

!> plain: reads 8; square
subroutine matrix_vector(n, y, a, x)
  integer, intent(in) :: n
  real(8), intent(out) :: y(n)
  real(8), intent(in) :: a(n, n), x(n)
  y = 0
  do j = 1, n
    do i = 1, n
      y(i) = y(i) + a(i, j) * x(j)
    end do
  end do
end subroutine
