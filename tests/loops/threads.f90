! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Independent loops get threads, with private scalars and induction variables that end as they would serially.
module cases
  implicit none
contains
  subroutine privates(n, m, a, x)
    integer, intent(in) :: n, m
    real(8), intent(inout) :: a(m, n), x(3*n + 1)
    real(8) :: t, sometimes
    integer :: i, j, k
    t = -1; sometimes = -2; i = -3; k = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do j = 1, n
      do i = 1, m
        t = i + j
        if (mod(j, 7) == 0 .and. i == 2) sometimes = t
        a(i, j) = t*0.5d0
      end do
    end do
    ! CHECK: each with its own
    print *, i, j, t, sometimes, sum(a)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do j = 1, n
      k = k + 3
      x(k) = j
    end do
    print *, k, sum(x)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do concurrent(j=1:n, i=1:m, i /= j)
      a(i, j) = a(i, j) + 1
    end do
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do j = 1, n
      select case (mod(j, 5))
      case (0, 3:)
        x(j) = 1
      case default
        x(j) = x(j) + 2
      end select
    end do
    print *, sum(a), sum(x)
  end subroutine

  subroutine offsets(n, m, ld, from, to, w)
    integer, intent(in) :: n, m, ld, from, to
    real(8), intent(inout) :: w(*)
    integer :: i, j
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do i = 1, n
      w(to + i) = w(from + i) + 1
    end do
    ! CHECK: guard: `{{.*}}from{{.*}}` holds
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do j = 1, n/m
      do i = 1, m
        w(i + (j - 1)*ld) = w(i + (j - 1)*ld)*0.5d0 + j
      end do
    end do
  end subroutine

  subroutine near_misses(n, x, k)
    integer, intent(in) :: n, k(n)
    real(8), intent(inout) :: x(n)
    integer :: i
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      x(k(i)) = x(k(i)) + 1
    end do
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      if (x(i) < 0) exit
      x(i) = x(i) + 1
    end do
    ! CHECK: can end the loop early
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 1, n
      call random_number(x(i))
    end do
    ! CHECK: it calls `random_number`
  end subroutine
end module

program threads
  use cases
  implicit none
  real(8) :: a(50*3000), x(200000)
  integer :: k(100), i
  a = 0; x = 0
  call privates(3000, 50, a, x)
  call privates(3000, 0, a, x)
  call privates(0, 50, a, x)
  call offsets(90000, 30, 30, 0, 100000, x)
  call offsets(90000, 30, 20, 0, 1, x)
  call offsets(90000, 30, 0, 5, 5, x)
  print *, sum(x)
  k = [(mod(i, 7) + 1, i=1, 100)]
  call near_misses(100, x, k)
end program
