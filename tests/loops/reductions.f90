! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Reductions are found by data flow, however they are written.
module cases
  implicit none
contains
  subroutine sums(n, x, y, k)
    integer, intent(in) :: n, k(n)
    real(8), intent(in) :: x(n), y(n)
    real(8) :: s, t, p, q
    real(4) :: single
    complex(8) :: z
    integer :: i, c, bits
    logical :: some, odd
    s = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}threads{{.*}}inline
    do i = 1, n
      t = x(i)*y(i)
      s = t + s
    end do
    print *, s, i
    s = 0; q = 0; c = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = n, 1, -2
      if (x(i) > 1.5d0) then
        s = s - y(i)
        c = c + 1
      else
        q = q + x(i)**2
      end if
    end do
    print *, s, q, c, i
    p = 1; single = 0; z = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      p = p*(1 + x(i)*1d-6)
      single = single + k(i)
      z = z + cmplx(x(i), y(i), 8)*(0.5d0, 0.25d0)
    end do
    print *, p, single, z
    some = .false.; odd = .false.; bits = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (k(i) == 12) some = .true.
      odd = odd .neqv. k(i) > 3
      bits = ieor(bits, k(i))
    end do
    print *, some, odd, bits
  end subroutine

  subroutine extremes(n, x, k)
    integer, intent(in) :: n, k(n)
    real(8), intent(in) :: x(n)
    real(8) :: low, high
    integer :: i, at, m, top
    low = huge(low); high = -1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      low = min(low, x(i))
      if (x(i) > high) high = x(i)
    end do
    print *, low, high
    top = -5; at = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (k(i) >= top) then
        top = k(i)
        at = i
      end if
    end do
    ! CHECK: The maximum in `top`, with `at`, runs in vector lanes
    print *, top, at
    m = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 2, n
      if (x(i) < x(m)) m = i
    end do
    at = -1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (k(i) == 3) at = i
    end do
    print *, m, at
  end subroutine

  subroutine near_misses(n, x)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8) :: s, c, y, t
    integer :: i
    s = 0; c = 0
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      y = x(i) - c
      t = s + y
      c = (t - s) - y
      s = t
    end do
    ! CHECK: cannot be regrouped
    print *, s, c == 0
    s = 0
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      s = (s + 1d9) + (x(i) - 1d9)
    end do
    ! CHECK: parentheses fix the order
    print *, s
    s = 0
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      if (s < 100) s = s + x(i)
    end do
    ! CHECK: not linear
    print *, s
  end subroutine
end module

program reductions
  use cases
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 9, 13, 31, 32, 100, 257, 100003]
  integer :: i, j, n
  do j = 1, size(sizes)
    n = sizes(j)
    block
      real(8) :: x(n), y(n)
      integer :: k(n)
      do i = 1, n
        k(i) = mod(i*7, 13)
        x(i) = 1 + mod(i*37, 101)/101d0
        y(i) = 2 + mod(i*11, 17)/17d0
      end do
      call sums(n, x, y, k)
      call extremes(n, x, k)
      call near_misses(n, x)
    end block
  end do
end program
