! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --tolerance=1e-11
! RUN: %ranks %s --quick --fp=strict
! Recurrences along a distributed dimension.
program scans
  implicit none
  integer, parameter :: n = 1003
  real(8) :: a(n), b(n), x(0:n), s, top
  integer :: k(n), running, i
  !HPF$ DISTRIBUTE (BLOCK) :: a, b, x, k
  do i = 1, n
    a(i) = 0.999d0 + sin(1d0*i)/1000
    b(i) = 1 + cos(3d0*i)
  end do
  x = 2

  ! CHECK: :[[@LINE+2]]: ranks, scan{{.*}}: do i
  ! CHECK: all parts run at once
  do i = 1, n
    x(i) = x(i - 1) + b(i)
  end do
  print *, x(1::167), i
  ! CHECK: :[[@LINE+2]]: ranks, scan{{.*}}: do i
  ! CHECK: all parts run at once
  do i = n - 1, 0, -1
    x(i) = a(i + 1)*x(i + 1) + b(i + 1)
  end do
  print *, x(0::167)
  running = 7; top = 0; s = 0
  ! CHECK: :[[@LINE+2]]: ranks, scan{{.*}}: do i
  ! CHECK: all parts run at once
  do i = 2, n, 3
    if (b(i) > 1) running = running + i
    if (b(i) > top) top = b(i)
    k(i) = running
    x(i) = top
    s = s + running
  end do
  print *, k(2::150), x(2::150), running, top, s
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: do i
  do i = 1, n
    s = s*a(i) + b(i)
  end do
  print *, s

  ! These predictions are not trusted: one overflows, one cancels, one decays past what is resolved, and one grows.
  b(3:6) = [1, 1, -1, -1]*1d308
  s = 0
  do i = 1, n
    s = s + b(i)
    x(i) = s
  end do
  print *, x(1::167)
  b(3:6) = 1
  b(600) = -1d20
  s = 1d20
  do i = 1, n
    s = s + b(i)
    x(i) = s
  end do
  print *, x(601::50)
  b = 0
  x(0) = 1d300
  do i = 1, n
    x(i) = a(i)*x(i - 1)/3 + b(i)
  end do
  print *, x(1::167)
  b = -2
  x(0) = 1
  do i = 1, n
    x(i) = 3*x(i - 1) + b(i)
  end do
  print *, x(1::167)

  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do i
  ! CHECK-NOT: all parts run at once
  do i = 1, n
    x(i) = sqrt(x(i - 1) + i)
  end do
  print *, x(1::167)
end program
