! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! A search in two passes finds the winner that the serial loop does, wherever it lies and however it ties.
module cases
  implicit none
contains
  subroutine search(n, x, k)
    integer, intent(in) :: n, k(n)
    real(8), intent(in) :: x(n)
    integer :: i, m, last, least
    real(8) :: best
    m = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 2, n
      if (x(i) < x(m)) m = i
    end do
    least = huge(least)
    last = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (k(i) <= least) then
        least = k(i)
        last = i
      end if
    end do
    print *, m, last, maxloc(x, mask=k > 1), minloc(k, back=.true.)
    best = -1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (abs(x(i)) <= best) cycle
      best = abs(x(i))
      m = i
    end do
    print *, m
  end subroutine
end module

program searches
  use cases
  implicit none
  integer, parameter :: n = 3001
  real(8) :: x(n), zero
  integer :: k(n), at, i
  zero = command_argument_count()
  do at = 1, n, 127
    x = [(mod(7*i, 5), i=1, n)]
    k = nint(x)
    call search(n, x, k)
    x([at, min(at + 300, n)]) = -9
    k([at, min(at + 300, n)]) = -9
    call search(n, x, k)
    x(max(at - 2, 1)) = zero/zero
    call search(n, x, k)
  end do
end program
