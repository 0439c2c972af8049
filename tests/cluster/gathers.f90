! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! Subscripts that only an inspector can follow, where the loop reads.
program gathers
  implicit none
  integer, parameter :: n = 211, width = 4
  real(8) :: x(n), y(n), z(3, n), values(n*width), total
  integer :: near(n), far(n), starts(n + 1), columns(n*width), links(width, n), ends(width)
  !HPF$ DISTRIBUTE (BLOCK) :: x, y, near, values, columns
  !HPF$ DISTRIBUTE (*, BLOCK) :: z, links
  integer :: i, j, k, next
  do i = 1, n
    x(i) = mod(i*i, 17)
    z(:, i) = [i, 2*i, 3*i]
    near(i) = mod(7*i, n) + 1
    far(i) = mod(i*i, n) + 1
    links(:, i) = [mod(i, n) + 1, mod(5*i, n) + 1, 0, n + 1 - i]
  end do
  starts(1) = 1
  do i = 1, n
    starts(i + 1) = starts(i) + mod(i, width + 1)
  end do
  do k = 1, n*width
    values(k) = mod(k, 5) - 2
    columns(k) = mod(k*13, n) + 1
  end do

  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do i
  ! CHECK: inspector finds that it reads of `x`, `z`.
  do i = 1, n
    y(i) = x(near(i)) + z(2, far(i))
  end do
  print *, y

  ! The middle index array is itself distributed.
  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do i
  ! CHECK: reads of `near`, `x`.
  do i = 1, n
    y(i) = x(near(far(near(i))))
  end do
  print *, y

  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do i
  ! CHECK: reads of `values`, `columns`, `x`.
  do i = 1, n
    total = 0
    do k = starts(i), starts(i + 1) - 1
      total = total + values(k)*x(columns(k))
    end do
    y(i) = total
  end do
  print *, y
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do i
  do i = 1, n
    do k = starts(i), starts(i + 1) - 1
      y(i) = y(i) - values(k)*x(columns(k))/2
    end do
  end do
  print *, y

  ! A subscript of 0 is never used, and neither condition makes it an error.
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do i
  do i = 1, n
    ends = links(:, i)
    do k = 1, width
      if (ends(k) > 0) y(i) = y(i) + x(ends(k))
      if (real(links(k, i))*x(i) > 0.5) y(i) = y(i) + z(1, links(k, i))
    end do
  end do
  print *, y

  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: array assignment
  y = x(near) - x(far)
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: array assignment
  x = x(near) + y
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: forall
  forall (i=1:n) y(i) = y(mod(i, n) + 1) + z(3, near(i))
  print *, x, y

  ! Nothing here has a regular subscript in a mapped array.
  total = 0
  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do i
  ! CHECK-NEXT: Each rank runs a block of its iterations.
  do i = 1, 50
    total = total + x(mod(31*i, n) + 1)
  end do
  print *, total

  ! A subscript that leads to itself needs all of `near`, but then `x` can be followed.
  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do i
  ! CHECK: inspector finds that it reads of `x`.
  do i = 1, n
    next = i
    do j = 1, 3
      next = near(next)
    end do
    y(i) = x(next)
  end do
  print *, y

  ! Near miss: it reads what earlier iterations write.
  ! CHECK: :[[@LINE+1]]: ranks, pipeline: do i
  do i = 1, n
    x(i) = x(near(i)) + 1
  end do
  print *, x
end program
