! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --messages=0,8
! Neighbouring reductions share a collective, unless one needs another's result.
program collectives
  implicit none
  integer, parameter :: n = 37
  real(8) :: x(n), y(n), total, top, scaled, spread, pair(2)
  !HPF$ DISTRIBUTE x(BLOCK)
  !HPF$ DISTRIBUTE y(BLOCK(20))
  integer :: i, positive, none
  x = 0
  y = 0
  forall (i=1:n) x(i) = mod(7*i, 11) - 4
  forall (i=1:n) y(i) = mod(5*i, 13)
  none = command_argument_count()

  total = sum(x)
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: maxval
  ! CHECK: same collective as those of line [[@LINE-2]].
  top = maxval(y) + total
  spread = 5
  do i = 1, none
    spread = spread + x(i)
  end do
  positive = 0
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK: same collective as those of line [[@LINE-5]].
  do i = 1, n
    if (x(i) > 0) positive = positive + 1
  end do
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: sum
  ! CHECK-NOT: same collective
  scaled = sum(x*top)
  print *, total, top, positive, scaled, spread, i

  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: do i
  do i = 1, n
    total = total + x(i) - 2*y(i)
  end do
  print *, total
  total = minval(x(1:none)) + dot_product(x, x)/count(y > 3)
  print *, total
  pair(1) = sum(x)
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: sum
  ! CHECK: same collective
  pair(2) = sum(y)
  print *, pair
end program
