! Livermore fortran kernels 5, 6, 11, 19 and 24, written from their formulas, and a tridiagonal solve.
! catalogue.py describes the comment that heads each kernel.

!> livermore: reads 16, writes 8; z in -0.9..0.9
subroutine livermore5(n, x, y, z)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: y(n), z(n)
  do i = 2, n
    x(i) = z(i) * (y(i) - x(i-1))
  end do
end subroutine

!> livermore: reads 4; square; b in -0.001..0.001
subroutine livermore6(n, w, b)
  integer, intent(in) :: n
  real(8), intent(inout) :: w(n)
  real(8), intent(in) :: b(n, n)
  do i = 2, n
    w(i) = 0.01d0
    do k = 1, i - 1
      w(i) = w(i) + b(i, k) * w(i-k)
    end do
  end do
end subroutine

!> livermore: reads 8, writes 8
subroutine livermore11(n, x, y)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: y(n)
  x(1) = y(1)
  do k = 2, n
    x(k) = x(k-1) + y(k)
  end do
end subroutine

!> livermore: reads 32, writes 16; sb in 0.1..1.9
subroutine livermore19(n, b5, sa, sb, last)
  integer, intent(in) :: n
  real(8), intent(out) :: b5(n), last
  real(8), intent(in) :: sa(n), sb(n)
  real(8) :: stb5
  stb5 = 0.5d0
  do k = 1, n
    b5(k) = sa(k) + stb5 * sb(k)
    stb5 = b5(k) - stb5
  end do
  do i = 1, n
    k = n - i + 1
    b5(k) = sa(k) + stb5 * sb(k)
    stb5 = b5(k) - stb5
  end do
  last = stb5
end subroutine

!> livermore: reads 8
subroutine livermore24(n, x, place)
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  integer, intent(out) :: place
  m = 1
  do k = 2, n
    if (x(k) < x(m)) m = k
  end do
  place = m
end subroutine

! Forward and back substitution with the factors of a diagonally dominant matrix.
!> livermore: reads 32, writes 8, updates 8; lower in -0.5..0.5; diagonal in 2..3
subroutine tridiagonal(n, x, lower, diagonal, upper, rhs)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: lower(n), diagonal(n), upper(n), rhs(n)
  x(1) = rhs(1)
  do i = 2, n
    x(i) = rhs(i) - lower(i) * x(i-1)
  end do
  x(n) = x(n) / diagonal(n)
  do i = n - 1, 1, -1
    x(i) = (x(i) - upper(i) * x(i+1)) / diagonal(i)
  end do
end subroutine
