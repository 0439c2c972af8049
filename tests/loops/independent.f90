! RUN: %narabi explain %s 2>&1 | FileCheck %s
! RUN: %compare %s
! What INDEPENDENT gives to threads, and a directive that is false.
! CHECK: independent.f90:[[#]]:3: warning: this loop is not INDEPENDENT, {{.*}}`b(i-1,1)`
! CHECK-NOT: warning
program independent
  implicit none
  integer, parameter :: n = 300
  integer :: a(n, n), b(n, n), order(n), i, j
  integer, allocatable :: work(:)
  allocate (work(0:n))
  forall (i=1:n, j=1:n) a(i, j) = mod(i*j, 17)
  forall (i=1:n) order(i) = mod(7*i, n) + 1
  work(0) = 5
  ! CHECK: :[[@LINE+3]]: threads{{.*}}: do j
  ! CHECK: each with its own {{.*}}`work`
  !HPF$ INDEPENDENT, NEW(work, i)
  do j = 1, n
    do i = 1, n
      work(i) = work(i - 1) + a(i, j)
    end do
    b(:, order(j)) = work(n:1:-1)
  end do
  print *, sum(b), b(7, 9)
  ! CHECK: :[[@LINE+2]]: unchanged: do j
  !HPF$ INDEPENDENT
  do j = 1, n
    work(1:n) = a(:, j)
    b(:, j) = b(:, j) + work(n:1:-1)
  end do
  !HPF$ INDEPENDENT
  do i = 2, n
    b(i, 1) = mod(b(i - 1, 1) + i, 1000)
  end do
  print *, sum(b), work(3)
end program
