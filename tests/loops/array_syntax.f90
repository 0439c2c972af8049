! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Array assignment, WHERE and FORALL mean the same as loops only where nothing is read after it is written.
module cases
  implicit none
contains
  subroutine statements(a, b, k)
    real(8), intent(inout) :: a(:), b(:)
    integer, intent(in) :: k(:)
    real(8), allocatable :: c(:)
    integer :: i, n
    n = size(a)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads{{.*}}array assignment
    c = a + b(k)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads{{.*}}array assignment
    c = c*2
    c = c(:n/2) + 1
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    a = a/a(2)
    ! CHECK: :[[@LINE+1]]: vector
    a(:n - 1) = a(2:) + 1
    ! CHECK: :[[@LINE+1]]: unchanged
    a(2:) = a(:n - 1) + 1
    ! CHECK: may need a temporary copy of `a`
    ! CHECK: :[[@LINE+1]]: unchanged
    b = b(k)
    print *, sum(a), sum(b), size(c), sum(c)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads{{.*}}where
    where (a > 3.2d0)
      a = a - b
      b = a*a
    elsewhere (b > 1.5d0)
      b = 0.5d0
    elsewhere
      a = 7
    end where
    ! CHECK: :[[@LINE+1]]: {{.*}}threads{{.*}}forall
    forall (i=1:n, k(i) > 5) a(i) = b(i) + i
    ! CHECK: :[[@LINE+1]]: unchanged
    forall (i=2:n) a(i) = a(i - 1)
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    if (n > 3) b(1::2) = 4
    print *, sum(a), sum(b)
  end subroutine
end module

program array_syntax
  use cases
  implicit none
  integer, parameter :: n = 90001
  real(8) :: a(n), b(n), p(300, 200), q(200, 300)
  integer :: k(n), i
  a = [(1 + mod(i*37, 101)/101d0, i=1, n)]
  b = [(1 + mod(i*11, 17)/17d0, i=1, n)]
  k = [(1 + mod(i*7, 13), i=1, n)]
  call statements(a, b, k)
  call statements(a(n:1:-2), b(::2), k(::2))
  p = reshape(a, shape(p))
  ! CHECK: :[[@LINE+1]]: {{.*}}threads
  q = transpose(p) + spread(b(:200), 2, 300)
  print *, sum(q*q)
end program
