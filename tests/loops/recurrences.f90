! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Each kind of recurrence becomes a scan; those that are not linear do not.
module cases
  implicit none
contains
  subroutine show(x)
    real(8), intent(in) :: x(:)
    if (size(x) > 0) print *, x(1), x((size(x) + 1)/2), x(size(x))
  end subroutine

  subroutine first_order(n, x, y, z)
    integer, intent(in) :: n
    real(8), intent(out) :: x(n)
    real(8), intent(in) :: y(n), z(n)
    real(8) :: s, w(n)
    integer :: i
    x = 1
    ! CHECK: :[[@LINE+1]]: scan{{.*}}threads
    do i = 2, n
      x(i) = x(i - 1) + y(i)
    end do
    ! CHECK: The running sum in `x(i-1)` runs as a blocked SIMD scan
    call show(x)
    ! CHECK: :[[@LINE+1]]: scan
    do i = 2, n
      x(i) = z(i)*(y(i) - x(i - 1))
    end do
    call show(x)
    ! CHECK: :[[@LINE+1]]: scan
    do i = n - 1, 1, -1
      x(i) = (x(i) + z(i)*x(i + 1))/y(i)
    end do
    call show(x)
    s = 0.5d0
    ! CHECK: :[[@LINE+1]]: scan
    do i = 1, n
      w(i) = y(i) + s*z(i)
      s = w(i) - s
    end do
    call show(w)
    ! CHECK: :[[@LINE+1]]: scan
    do i = 4, n
      x(i) = 0.5d0*x(i - 3) + y(i)
    end do
    ! CHECK: of distance 3
    call show(x)
    ! CHECK: :[[@LINE+1]]: scan
    do i = 3, n, 2
      x(i) = x(i - 2) + y(i)*z(i)
    end do
    call show(x)
    s = 0
    ! CHECK: :[[@LINE+1]]: scan
    do i = n, 1, -1
      s = s*0.75d0 + y(i)
    end do
    print *, s, i
    s = 0
    ! CHECK: :[[@LINE+1]]: scan
    do i = 1, n
      s = max(s, y(i)*z(i))
      x(i) = s
    end do
    call show(x)
  end subroutine

  subroutine higher_order(n, x, y, z)
    integer, intent(in) :: n
    real(8), intent(out) :: x(n)
    real(8), intent(in) :: y(n), z(n)
    real(8) :: a, b, t
    complex(8) :: c
    integer :: i
    x = 1
    ! CHECK: :[[@LINE+1]]: scan
    do i = 3, n
      x(i) = 0.5d0*x(i - 1) - 0.25d0*z(i)*x(i - 2) + y(i)
    end do
    ! CHECK: of order 2
    call show(x)
    a = 1; b = 2
    ! CHECK: :[[@LINE+1]]: scan
    do i = 1, n
      t = 0.5d0*a + 0.25d0*b + y(i)
      b = 0.125d0*a - 0.5d0*b + z(i)
      a = t
    end do
    ! CHECK: coupled
    print *, a, b
    c = 0
    ! CHECK: :[[@LINE+1]]: scan
    do i = 1, n
      c = c*(0.5d0, 0.25d0) + y(i)
      x(i) = real(c) + aimag(c)
    end do
    call show(x)
  end subroutine

  subroutine among_others(n, x, y, z)
    integer, intent(in) :: n
    real(8), intent(out) :: x(n)
    real(8), intent(in) :: y(n), z(n)
    real(8) :: w(n), previous, s
    integer :: i, kept
    x = 1; w = 0; previous = 3
    ! CHECK: :[[@LINE+1]]: {{.*}}scan
    do i = 2, n
      w(i) = sqrt(y(i)) + previous
      x(i) = x(i - 1)*z(i) + w(i)
      previous = y(i)
    end do
    call show(x)
    print *, previous
    s = 0.5d0
    ! CHECK: :[[@LINE+1]]: split
    do i = 1, n
      s = s*(1 - s)*2.5d0
      w(i) = s + exp(z(i))*log(y(i))
    end do
    call show(w)
    kept = 0
    ! CHECK: :[[@LINE+1]]: compaction
    do i = 1, n
      if (y(i) > 2.5d0) then
        kept = kept + 1
        x(kept) = y(i) + z(i)
      end if
    end do
    call show(x(:kept))
    w = y; kept = 0
    ! CHECK: :[[@LINE+1]]: compaction
    do i = 1, n
      if (w(i) < 2.5d0) cycle
      kept = kept + 1
      w(kept) = w(i)
    end do
    call show(w(:kept))
    print *, kept
  end subroutine

  subroutine near_misses(n, x, y, k)
    integer, intent(in) :: n, k(n)
    real(8), intent(out) :: x(n)
    real(8), intent(in) :: y(n)
    integer :: i
    x = 1
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 2, n
      x(i) = y(i) - 0.5d0/x(i - 1)
    end do
    ! CHECK: `x(i-1)` on line [[@LINE-2]] reads what line [[@LINE-2]] wrote one iteration earlier
    call show(x)
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 2, n
      x(i) = 0.5d0*x(k(i)) + y(i)
    end do
    ! CHECK: `x(k(i))` on line [[@LINE-2]] may read what
    call show(x)
  end subroutine
end module

program recurrences
  use cases
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 5, 50, 257, 1000, 8193, 100003]
  integer :: i, j, n
  do j = 1, size(sizes)
    n = sizes(j)
    block
      real(8) :: x(n), y(n), z(n)
      integer :: k(n)
      do i = 1, n
        k(i) = (i + 1)/2
        y(i) = 2 + mod(i*11, 17)/17d0
        z(i) = 0.1d0 + mod(i*37, 101)/202d0
      end do
      call first_order(n, x, y, z)
      call higher_order(n, x, y, z)
      call among_others(n, x, y, z)
      call near_misses(n, x, y, k)
    end block
  end do
end program
