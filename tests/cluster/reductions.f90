! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! RUN: %ranks %s --quick --fp=strict
! The data are whole numbers, so the order of a sum does not show.
program reductions
  implicit none
  integer, parameter :: n = 23
  real(8) :: a(n, n), rows(n, n), x(n), y(n), z(n), s, top
  !HPF$ DISTRIBUTE a(*, BLOCK)
  !HPF$ DISTRIBUTE rows(BLOCK, *)
  !HPF$ DISTRIBUTE (BLOCK) :: x, y
  !HPF$ DISTRIBUTE z(BLOCK(12))
  integer :: i, j, at, seed
  seed = 1
  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
  ! CHECK: its scalars go from rank to rank
  do j = 1, n
    do i = 1, n
      seed = mod(seed*75 + 74, 65537)
      a(i, j) = mod(seed, 9) - 4
    end do
  end do
  rows = a
  x = a(2, :)
  z = a(:, 3)

  s = 1; top = -9; at = 0
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK: one collective merges its scalars
  do i = n, 1, -1
    s = s + x(i)
    if (x(i) > top) then
      top = x(i)
      at = i
    end if
  end do
  print *, s, top, at, i

  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK-NEXT: split into one loop for each mapping
  do i = 1, n
    s = s + x(i)**2 - 3*z(i)
  end do
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK-NOT: split
  do i = 1, n
    s = s + x(i)*z(i)
  end do
  print *, s

  y = 0
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do j
  ! CHECK: partial sums in one vector
  do j = 1, n
    do i = 1, n
      y(i) = y(i) + a(i, j)*x(j)
    end do
  end do
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK: partial sums in one vector
  do i = 1, n
    s = y(i)
    do j = 1, n
      s = s + a(i, j)*x(j)
    end do
    z(i) = s
  end do
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do i
  ! CHECK-NOT: partial sums
  do i = 1, n
    y(i) = dot_product(rows(i, :), z)
  end do
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: do i
  do i = 2, n
    y(i) = y(i - 1) + y(i)
  end do
  print *, y, s
  x = sum(a, dim=2) + maxval(a, dim=1)
  print *, x, maxloc(rows), minloc(x, back=.true.)
end program
